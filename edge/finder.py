"""The ink finder: a small network that tells pen ink from paper, rules, boxes and shadows."""

import itertools
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from edge.arrays import Array
from edge.interpreter import Network

MODELS = Path(__file__).parent / "models"
TILE = 128
PAPER = 128  # the input value of bare paper
_OVERLAP = 32
_PAPER_BLOCK = 8
_FAINTEST_INK = 14  # grey levels; contrast is not stretched beyond this

_DIFFERENCES = np.arange(-255, 256, dtype=np.float32)


def against_paper(image: Image.Image) -> Array:
    """The finder's input: each colour's difference from the paper around it, at full contrast."""
    image = image.convert("RGB")
    paper = image.reduce(_PAPER_BLOCK).filter(ImageFilter.MedianFilter(5))
    paper = paper.resize(image.size, Image.Resampling.BILINEAR)
    difference = np.asarray(image).astype(np.int16) - np.asarray(paper)
    strongest = max(int(difference.max()), -int(difference.min()), _FAINTEST_INK)
    # A compressive curve keeps faint pencil visible beside a black table edge.
    curve = np.sign(_DIFFERENCES) * np.minimum(np.abs(_DIFFERENCES) / strongest, 1) ** 0.7
    levels: Array = (curve * 127 + PAPER + 0.5).astype(np.uint8).take(difference + 255)
    return levels


def find_ink(image: Image.Image) -> Array:
    """For each pixel, the probability that it is pen ink. Large images are run in tiles."""
    levels = against_paper(image)
    ink = np.empty(levels.shape[:2], np.float32)
    for top, first_row in _tiles(image.height):
        for left, first_column in _tiles(image.width):
            found = _run(levels[top : top + TILE, left : left + TILE])
            ink[top + first_row : top + TILE, left + first_column : left + TILE] = found[
                first_row:, first_column:
            ]
    return ink


def _tiles(length: int) -> list[tuple[int, int]]:
    """Each tile's start, and how much of it is better seen by the tile before."""
    count = -(-max(length - TILE, 0) // (TILE - _OVERLAP)) + 1
    starts = [round(index * (length - TILE) / max(count - 1, 1)) for index in range(count)]
    return [(0, 0)] + [
        (start, (before + TILE - start) // 2) for before, start in itertools.pairwise(starts)
    ]


def _run(levels: Array) -> Array:
    height, width = levels.shape[:2]
    tile = np.full((TILE, TILE, 3), PAPER, np.uint8)
    tile[:height, :width] = levels
    # The network works at half resolution and gives four pixels as channels.
    logits = _network()(tile).reshape(TILE // 2, TILE // 2, 2, 2).swapaxes(1, 2).reshape(TILE, TILE)
    probabilities: Array = 1 / (1 + np.exp(-np.maximum(logits[:height, :width], -30)))
    return probabilities


@cache
def _network() -> Network:
    path = MODELS / "finder.tflite"
    return Network(path.read_bytes(), str(path))
