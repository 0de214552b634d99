"""Cut a line out along its slope or curve, with a margin that leaves its neighbours out."""

import math

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.layout.regions import Region

# A crop's margins, in line heights. A sign or a point may stand well apart from the rest.
_LEAST_BESIDE, _BESIDE, AROUND = 0.3, 0.9, 0.08
_AROUND_BODY = 0.2  # of writing in no line, of which only the middle is known
_SHORT, _BEFORE_SHORT = 5, 2.2  # a line no longer than this may be a number, with a minus sign
_ABREAST = 0.4  # of the lower one; lines that overlap by less lie above each other
_LEVEL = 0.1  # a line that rises by less of its height is cut straight


def with_margins(region: Region, boxes: Array, extent: Box) -> Region:
    """`boxes` are those of all the writing and print."""
    xs, (before, after) = region.xs.copy(), _rooms_beside(region, boxes) * region.height
    around = (AROUND if region.sureness else _AROUND_BODY) * region.height
    xs[0], xs[-1] = max(xs[0] - before, extent.left), min(xs[-1] + after, extent.right)
    slopes = np.diff(region.ys) / np.diff(region.xs)
    ys = region.ys + (xs - region.xs) * np.append(slopes, slopes[-1])
    above, below = region.above + around, region.below + around
    if np.ptp(ys) < _LEVEL * region.height:
        level = Box(int(xs[0]), round(ys.min() - above), math.ceil(xs[-1]), round(ys.max() + below))
        return Region.of(level.within(extent))
    return Region(xs, ys, above, below)


def cut_out(picture: Picture, crop: Region, detail: int) -> Image.Image:
    is_level = not np.ptp(crop.ys)
    box = picture.from_original(crop.box)
    box = box.grown(0 if is_level else crop.height / picture.scale / 3, picture.image.size)
    box = box._replace(right=max(box.right, box.left + 1), bottom=max(box.bottom, box.top + 1))
    part = picture.cropped(box).reduced(int(crop.height / picture.scale / detail))
    if is_level:
        return part.image
    points = (crop.xs + 1j * crop.ys - complex(*part.origin)) / part.scale
    steps = np.diff(points)
    directions = np.append(steps, steps[-1]) + np.append(steps[0], steps)
    downs = 1j * directions / np.abs(directions) / part.scale
    tops, bottoms = points - crop.above * downs, points + crop.below * downs
    columns = np.append(0, np.cumsum(np.ceil(np.abs(steps)))).astype(int).tolist()
    height, mesh = max(round(crop.height / part.scale), 1), []
    for index in range(len(steps)):
        corners = np.array([tops[index], bottoms[index], bottoms[index + 1], tops[index + 1]])
        mesh.append(((columns[index], 0, columns[index + 1], height), corners.view(float).tolist()))
    paper = part.image.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0))
    size, method = (columns[-1], height), Image.Transform.MESH
    return part.image.transform(size, method, mesh, Image.Resampling.BILINEAR, fillcolor=paper)


def _rooms_beside(region: Region, boxes: Array) -> Array:
    """Left and right: half of the way to the next writing or print, in line heights."""
    box = region.box
    shared = np.minimum(boxes[:, 3], box.bottom) - np.maximum(boxes[:, 1], box.top)
    level = boxes[shared > _ABREAST * np.minimum(boxes[:, 3] - boxes[:, 1], region.height)]
    gaps = (
        (box.left - level[level[:, 0] < box.left, 2]).min(initial=np.inf),
        (level[level[:, 2] > box.right, 0] - box.right).min(initial=np.inf),
    )
    most = (_BEFORE_SHORT if region.width < _SHORT * region.height else _BESIDE, _BESIDE)
    return np.asarray(np.clip(np.divide(gaps, 2 * region.height), _LEAST_BESIDE, most))
