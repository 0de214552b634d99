"""The maps that the page network should give for a photo, and where each of them counts."""

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.layout.maps import CELL, MAPS, SMALLEST, TALLEST, encoded
from keras_handwriting.synthetic.pages.photos import Photo
from keras_handwriting.synthetic.pages.sheets import Place

IGNORED = -99.0
_CORE = 0.17  # of a line's height, on either side of its middle
_BODY = 0.36
_COVERED = (0.45, 0.8)  # from something that hides the sheet: too near, and far enough
_ELONGATED = 1.6  # a line this many heights wide shows which way it runs


def true_maps(photo: Photo, places: list[Place]) -> Array:
    """(rows, columns, maps) in cells, with `IGNORED` where any answer will do."""
    cells = (slice(CELL // 2, None, CELL),) * 2
    across, down = photo.across[cells] - 0.5, photo.down[cells] - 0.5
    maps = np.zeros((*across.shape, len(MAPS)), np.float32)
    core, above, below, printed, struck, sideways, body, covered = np.moveaxis(maps, -1, 0)
    above[:] = below[:] = printed[:] = struck[:] = covered[:] = IGNORED
    is_shown = photo.hidden[cells] == 0
    body[:] = is_stray = is_shown & (photo.staples[cells] > 0)  # no line, but not to be left out
    if not places:
        return maps
    table = np.array(places, np.float32)
    heights = table[:, 3] - table[:, 1]
    # A lone 1 is narrower than a cell, so every line is a little wider than its ink.
    spare = np.maximum(0.3 * heights - (table[:, 2] - table[:, 0]) / 2, 1)
    beside = np.maximum(table[:, 0] - across[..., None], across[..., None] - table[:, 2]) - spare
    away = np.abs(down[..., None] - table[:, 4]) / heights + 9 * (beside > 0)
    nearest, away = away.argmin(axis=-1), away.min(axis=-1)
    left, top, right, bottom, middle, is_print, struck_left, struck_right = np.moveaxis(
        table[nearest], -1, 0
    )
    height = bottom - top

    is_written = is_shown & (away < _BODY + 1 / height) & (height < TALLEST) & (height > 2.5)
    body[:] = is_written | is_stray
    in_core = np.clip(0.5 + (_CORE - away) * height / CELL + 0.15, 0, 1) * is_shown
    is_sized = (height >= SMALLEST) & (height < TALLEST)
    is_marked = (in_core > 0.2) & is_sized
    if photo.is_sideways:
        is_long = right - left > _ELONGATED * height
        sideways[:] = is_written & is_long
        core[(away < 0.7) & ~is_long] = sideways[(away < 0.7) & ~is_long] = IGNORED
    else:
        core[:] = in_core * is_sized
        is_turned = photo.down[-1, 0] < photo.down[0, 0]
        reaches = (middle - top, bottom - middle)[:: -1 if is_turned else 1]
        above[is_marked], below[is_marked] = (
            encoded(np.maximum(one, 1))[is_marked] for one in reaches
        )
        printed[is_marked] = is_print[is_marked]
        struck[is_marked] = ((across > struck_left) & (across < struck_right))[is_marked]
        clear = cv2.distanceTransform(1 - photo.hidden, cv2.DIST_L2, 3)[cells] / height
        is_plain = is_marked & ((clear < _COVERED[0]) | (clear > _COVERED[1]))
        covered[is_plain] = (clear < _COVERED[0])[is_plain]
    is_borderline = (np.abs(np.log(height / TALLEST)) < 0.15) | (np.abs(height - SMALLEST) < 1)
    core[is_borderline & (away < 0.5)] = IGNORED
    body[(np.abs(np.log(height / TALLEST)) < 0.15) & (away < 0.5)] = IGNORED
    return maps
