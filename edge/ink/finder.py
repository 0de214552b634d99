"""The ink finder: a small network that tells pen ink from paper, rules, boxes and shadows."""

from functools import cache

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.runtime.interpreter import Network
from edge.runtime.presets import MODELS

VIEW = 128  # pixels; at this size it knows a photo of one character best
PAPER = 128  # the input value of bare paper
_BLOCK = 16  # the network halves its input four times
_PAPER_BLOCK = 8
_FAINTEST_INK = 14  # grey levels; contrast is not stretched beyond this
_CONTRAST_POWER = 0.7


def against_paper(picture: Picture) -> Array:
    """The finder's input: each colour's difference from the paper around it, at full contrast."""
    picture = picture if picture.image.mode == "RGB" else Picture(picture.image.convert("RGB"))
    image = picture.image
    paper = Image.fromarray(_median_5x5(np.asarray(image.reduce(_PAPER_BLOCK))))
    paper = paper.resize(image.size, Image.Resampling.BILINEAR)
    difference = np.subtract(picture.pixels, np.asarray(paper), dtype=np.int16)
    strongest = max(int(difference.max()), -int(difference.min()), _FAINTEST_INK)
    difference += 255
    levels: Array = _curve(strongest).take(difference)
    return levels


def _median_5x5(pixels: Array) -> Array:
    """Pillow's `MedianFilter(5)`, in a third of the time: NumPy sorts int16 with SIMD."""
    height, width, bands = pixels.shape
    rows, columns = np.arange(-2, height + 2), np.arange(-2, width + 2)
    padded = pixels.take(rows, 0, mode="clip").take(columns, 1, mode="clip").astype(np.int16)
    strides = padded.strides + padded.strides[:2]
    windows = np.ndarray((height, width, bands, 5, 5), np.int16, padded, strides=strides)
    return np.sort(windows.reshape(height, width, bands, 25))[..., 12].astype(np.uint8)


@cache
def _curve(strongest: int) -> Array:
    """Compressive, so that faint pencil stays visible beside a black table edge."""
    differences = np.arange(-255, 256, dtype=np.float32)
    curve = np.sign(differences) * np.minimum(np.abs(differences) / strongest, 1) ** _CONTRAST_POWER
    return np.asarray(curve * 127 + PAPER + 0.5).astype(np.uint8)


def find_ink(levels: Array) -> Array:
    """The probability that each pixel from `against_paper` is pen ink."""
    height, width = levels.shape[:2]
    padded = np.full((height + -height % _BLOCK, width + -width % _BLOCK, 3), PAPER, np.uint8)
    padded[:height, :width] = levels
    # The network works at half resolution and gives four pixels as channels.
    # Side-by-side pixels move as one uint16, which makes this copy several times quicker.
    pairs = _network().quantised(padded).view(np.uint16).swapaxes(1, 2).copy()
    logits = pairs.view(np.uint8).reshape(padded.shape[:2])
    probabilities: Array = _sigmoid().take(logits[:height, :width])
    return probabilities


@cache
def _sigmoid() -> Array:
    return np.asarray(1 / (1 + np.exp(-np.maximum(_network().values, -30))))


@cache
def _network() -> Network:
    path = MODELS / "finder.tflite"
    return Network(path.read_bytes(), str(path))
