"""A part of a photo as it would look lying flat, which remembers where each pixel came from."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture

_STEP = 8  # pixels between the points whose source is worked out
_DIM = 25  # grey levels; in a darker area, noise would pass for ink
_GRAIN = 8  # grey levels; what is no lighter than its surroundings by this is no seam
_QUIETEST = 2.5  # the grain of a scan whose paper is pure white

Mapping = Callable[[Array], Array]  # from points (x, y) to points


@dataclass(frozen=True)
class Flat:
    """`sources` has the place in the original of every `_STEP`th pixel of `grey`."""

    grey: Array
    sources: Array
    extent: Box  # of the photo

    @classmethod
    def of(cls, picture: Picture, to_original: Mapping, width: float, height: float) -> "Flat":
        xs, ys = ((np.arange(math.ceil(side / _STEP)) + 0.5) * _STEP for side in (width, height))
        points = np.stack(np.meshgrid(xs, ys), axis=-1)
        sources = to_original(points.reshape(-1, 2)).reshape(points.shape).astype(np.float32)
        scale = float(np.median(np.linalg.norm(np.diff(sources, axis=1), axis=2))) / _STEP
        if scale < 0.85 * picture.scale:
            picture = picture.at_full_size()
        view = in_grey(picture).reduced(int(scale / picture.scale + 0.3))
        coarse = (sources - np.array(view.origin, np.float32)) / np.float32(view.scale) - 0.5
        fine = cv2.resize(coarse, None, fx=_STEP, fy=_STEP, interpolation=cv2.INTER_LINEAR)
        grey = cv2.remap(
            view.pixels, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        return cls(grey, sources, picture.extent)

    def turned(self, degrees: int) -> "Flat":
        return Flat(turned(self.grey, degrees), turned(self.sources, degrees), self.extent)

    def corners(self, box: Box) -> Array:
        """Where a box's corners lie in the original."""
        xs, ys = np.meshgrid(*(np.array(ends, np.float32) for ends in (box[::2], box[1::2])))
        places = xs / _STEP - 0.5, ys / _STEP - 0.5
        found = cv2.remap(self.sources, *places, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return np.asarray(found).reshape(4, 2)

    def in_original(self, box: Box) -> Box:
        xs, ys = self.corners(box).T.tolist()
        whole = Box(round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys)))
        return whole.within(self.extent)

    def shows(self, box: Box) -> bool:
        """Whether the photo holds all of a box, but for its rim."""
        rim = min(box.width, box.height) // 8
        corners = self.corners(
            Box(box.left + rim, box.top + rim, box.right - rim, box.bottom - rim)
        )
        return bool(((corners >= self.extent[:2]) & (corners <= self.extent[2:])).all())


def in_grey(picture: Picture) -> Picture:
    return Picture(picture.image.convert("L"), picture.scale, picture.origin)


def at_area(picture: Picture, area: float, most: float) -> tuple[Array, Array]:
    """Grey pixels, about `area` many but enlarged `most` times at most, and the way back."""
    grey = in_grey(picture).pixels
    zoom = min(math.sqrt(area / grey.size), most)
    size = [max(round(side * zoom), 1) for side in grey.shape[::-1]]
    method = cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR
    back = np.diag([*(picture.scale * np.divide(grey.shape[::-1], size)), 1])
    back[:2, 2] = picture.origin
    return cv2.resize(grey, size, interpolation=method), back


def turned(image: Array, degrees: int) -> Array:
    """Clockwise."""
    return np.ascontiguousarray(np.rot90(image, -degrees // 90))


def projected(points: Array, homography: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(points[None].astype(float), homography)[0])


def kernel(width: float, height: float) -> Array:
    """Its sides are odd, so that it shifts nothing."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def darkness(grey: Array, window: float, seam: int = 0) -> Array:
    """From 0 to 255: how much darker than the paper is whatever is thinner than `window`.

    A camera's sharpening leaves a light `seam` beside each stroke, which is not the paper's level.
    """
    dulled = (
        cv2.min(grey, cv2.convertScaleAbs(cv2.blur(grey, (seam, seam)), beta=_GRAIN))
        if seam
        else grey
    )
    paper = cv2.morphologyEx(dulled, cv2.MORPH_CLOSE, kernel(window + seam, window + seam))
    lit = cv2.addWeighted(paper, 1 - _DIM / 255, paper, 0, _DIM)
    return np.asarray(cv2.divide(cv2.subtract(paper, grey), lit, scale=255))


def above_paper(dark: Array, area: Box | None = None) -> tuple[Array, float]:
    """The darkness beyond that of bare paper, and the level that the paper's grain stays under."""
    so_far = np.bincount(
        (dark[area.slices] if area else dark[::3, ::3]).ravel(), minlength=256
    ).cumsum()
    usual, high = np.interp(np.multiply((0.35, 0.6), so_far[-1]), so_far, np.arange(256) + 0.5)
    return cv2.addWeighted(dark, 1, dark, 0, 0.5 - usual), float(5 * (high - usual) + _QUIETEST)
