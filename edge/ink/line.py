"""The ink of one line, from its crop."""

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.ink.finder import against_paper, find_ink
from edge.ink.points import with_points
from edge.ink.seen import Ink

_HEIGHT = 64  # pixels of crop height at which the finder keeps every detail
_FAINT_LEVEL = 0.3  # enough for a piece within a line, such as a faint decimal point
_SURE_LEVEL = 0.8  # what a line needs somewhere
_RULE = 2.5  # in crop heights: no flat stroke is this long


def without_paper(crop: Image.Image) -> Image.Image:
    """Black on white, or the crop itself if no ink is found."""
    ink = _ink_of(crop)
    if ink.strength.max() < _SURE_LEVEL:
        return crop
    return Image.fromarray((255 - 255 * ink.strength).astype(np.uint8))


def line_ink(crop: Image.Image) -> Array | None:
    """Without the tails of its neighbours, which the crop's top or bottom has cut."""
    ink = _ink_of(crop)
    pieces, height = ink.pieces, len(ink.strength)
    tops, bottoms = pieces.boxes[:, 1], pieces.boxes[:, 3]
    is_tail = ((tops == 0) & (bottoms < 0.3 * height)) | (
        (bottoms == height) & (tops > 0.9 * height)
    )
    is_rule = (pieces.widths > _RULE * height) & (pieces.heights < 0.25 * height)
    chosen = pieces.holding(ink.strength > _FAINT_LEVEL) & ~is_tail & ~is_rule
    if not np.any(chosen & (ink.is_clean | pieces.holding(ink.strength > _SURE_LEVEL))):
        return None
    return pieces.cut_out(ink.strength, chosen)


def _ink_of(crop: Image.Image) -> Ink:
    picture = Picture(crop)
    if clean := Ink.if_clean(picture):
        return clean
    view = picture.resized(min(_HEIGHT / crop.height, 1.5))
    levels, (width, height) = against_paper(view), view.image.size
    strength = with_points(find_ink(levels), levels, 0.7 * height, 2 * width // height)
    return Ink(view, strength, is_clean=False)
