"""Tell handwriting from ordinary pictures by looking at the data."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from edge.imaging.picture import Picture
from edge.ink.clean import clean_ink
from edge.ink.finder import PAPER, VIEW, against_paper, find_ink
from edge.ink.strokes import INK_LEVEL, pen_width
from edge.runtime.card import InputKind
from keras_handwriting.data.examples import Examples

_LOOKED_AT = 60
_GREY = 8  # levels by which the channels of a grey image may differ
_SMALLEST_INPUT, _LARGEST_INPUT = 20, 64  # every recipe's layers fit the first

# What looks like handwriting.
_WIDEST_PEN = 0.24  # of the image's longer side
_PAPER_RANGE = 36  # levels around bare paper
_LEAST_PAPER = 0.55  # of the area, as is the next
_LEAST_INK = 0.002
_SURE_INK = 0.8


def input_kind(examples: Examples) -> InputKind:
    votes = [_is_handwriting(picture) for picture in _spread(examples)]
    return "ink" if np.mean(votes) > 0.5 else "pixels"


def pixel_shape(examples: Examples) -> tuple[int, int, int]:
    """The images' usual size, within limits, and three channels if any has colour."""
    looks = [(one.image.size, _has_colour(one.image)) for one in _spread(examples)]
    size = np.median([size for size, _ in looks], axis=0)
    size = np.maximum(size * min(_LARGEST_INPUT / size.max(), 1), _SMALLEST_INPUT)
    return round(size[1]), round(size[0]), 3 if any(colour for _, colour in looks) else 1


def _spread(examples: Examples) -> Iterator[Picture]:
    """One at a time, since they may be whole pages."""
    chosen = np.random.default_rng(0).permutation(len(examples))[:_LOOKED_AT]
    return map(examples.picture, chosen.tolist())


def _has_colour(image: Image.Image) -> bool:
    return image.mode == "RGB" and bool(np.ptp(np.asarray(image), axis=2).max() > _GREY)


def _is_handwriting(picture: Picture) -> bool:
    """Strokes on a flat background, or mostly bare paper on which the finder sees ink."""
    view = picture.resized(min(VIEW / max(picture.image.size), 1))
    ink = clean_ink(view.pixels)
    if ink is not None:
        return pen_width((ink > INK_LEVEL).astype(np.float32)) < _WIDEST_PEN * max(view.image.size)
    levels = against_paper(view)
    bare = np.abs(levels.astype(int) - PAPER).max(axis=2) < _PAPER_RANGE
    return bool(bare.mean() > _LEAST_PAPER and (find_ink(levels) > _SURE_INK).mean() > _LEAST_INK)
