"""Turn the grey crop of a line into the tensor that a text model sees, with the paper divided out.

This frame is a stored format too: models in the field were trained on exactly this arithmetic.
"""

import numpy as np
from PIL import Image, ImageOps

from edge.imaging.arrays import Array
from edge.runtime.card import TextFormat

PIXELS_PER_STEP = 4  # of a network's output
_WIDTH_BLOCK = 8
_POLARITY_BLOCK = 24
_DOUBLINGS = (1, 2, 4, 7)  # steps that make a window of 15 pixels, wider than any pen
_FAINTEST_INK = 20  # of 255; contrast is not stretched beyond this
_DARKEST_SHARE = 0.004  # this share of the pixels becomes full ink
_BARE_SHARE = 0.6  # pixels lighter than this share are bare paper, whose grain is not ink


def dark_on_light(crop: Image.Image) -> Image.Image:
    """Writing is the few pixels that stand far from the others of their block, either way."""
    grey = crop.convert("L")
    pixels = np.asarray(grey)[:: max(grey.height // 24, 1)]
    side = min(_POLARITY_BLOCK, grey.width)
    blocks = pixels[:, : grey.width // side * side].T.astype(np.float32, order="C")
    away = blocks.reshape(grey.width // side, -1)
    away -= away.mean(axis=1, keepdims=True)
    skews = np.einsum("ij,ij,ij->i", away, away, away)
    # The root keeps one block with a shadow's edge from outvoting the writing.
    return ImageOps.invert(grey) if np.cbrt(skews).sum() > 0 else grey


def frame_crop(crop: Image.Image, format: TextFormat) -> Array:
    """The darkness of a crop, between blank margins that make it a whole number of blocks wide."""
    return with_margins(darkness(crop, format.height), format)


def with_margins(ink: Array, format: TextFormat) -> Array:
    width = ink.shape[1] + 2 * format.margin
    tensor = np.zeros((format.height, width + -width % _WIDTH_BLOCK, 1), np.uint8)
    tensor[:, format.margin : format.margin + ink.shape[1], 0] = ink
    return tensor


def darkness(crop: Image.Image, height: int) -> Array:
    """An L image of dark writing as uint8 ink on black, `height` high and in proportion."""
    size = (max(round(crop.width * height / crop.height), 1), height)
    grey = np.asarray(crop.resize(size, Image.Resampling.BILINEAR, reducing_gap=2))
    ratios = (grey + np.float32(1)) / (_paper(grey) + np.float32(1))
    lightness = (ratios * 255).astype(np.uint8)
    counts = np.bincount(lightness.ravel()).cumsum()
    darkest = int(counts.searchsorted(_DARKEST_SHARE * grey.size))
    bare = int(counts.searchsorted(_BARE_SHARE * grey.size))
    levels = (bare - np.arange(256)) * (255 / max(bare - darkest, _FAINTEST_INK))
    ink: Array = levels.clip(0, 255).astype(np.uint8).take(lightness)
    return ink


def _paper(grey: Array) -> Array:
    """The paper's own level: a closing fills in strokes, and leaves a shadow's edge in place."""
    height, width = grey.shape
    reach = sum(_DOUBLINGS)
    padded = np.full((height + 2 * reach + 2, width + reach), 255, np.uint8)
    padded[reach : reach + height, reach:] = grey
    flat, stride = padded.ravel(), padded.shape[1]
    for extreme in (np.maximum, np.minimum):
        for step in (*_DOUBLINGS, *(stride * one for one in _DOUBLINGS)):
            flat = extreme(flat[:-step], flat[step:])
    return flat[: height * stride].reshape(height, stride)[:, :width]
