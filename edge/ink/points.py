"""Bring back the decimal points that the ink finder took for dust or for printed dots."""

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array, dilate
from edge.imaging.pieces import find_pieces
from edge.ink.finder import PAPER

_OUTLINE, _CORE = 45, 75  # per cent of the pen's own contrast
_SURE, _SUREST = 0.85, 0.9  # the finder's ink, and the part that gives the pen's colour
_LARGEST_POINT = 0.25  # in character heights


def with_points(ink: Array, levels: Array, size: float, count: int) -> Array:
    """`ink` with the small, separate spots of `levels` that have the pen's colour and strength.

    The page has `count` characters, `size` pixels high.
    """
    sure = levels.reshape(-1, 3).take(np.flatnonzero(ink > _SUREST), axis=0)
    pen = sure.mean(axis=0) - PAPER if len(sure) else np.zeros(3)
    if not pen.any():
        return ink
    weights = 100 * pen / (pen @ pen)
    matrix = (*weights.tolist(), -PAPER * float(weights.sum()))
    likeness = np.asarray(Image.fromarray(levels).convert("L", matrix))
    cores, found = likeness > _CORE, ink > _SURE
    if not (cores & ~dilate(found)).any():
        return ink
    spots = find_pieces(likeness > _OUTLINE)
    is_point = np.maximum(spots.widths, spots.heights) < _LARGEST_POINT * size
    is_point &= spots.holding(cores) & ~spots.holding(found)
    # More spots than characters are the paper's own pattern.
    if not 0 < np.count_nonzero(is_point) <= count:
        return ink
    return np.where(np.append(False, is_point).take(spots.labels), np.float32(1), ink)
