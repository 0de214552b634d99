"""Run the page network, which marks the lines of writing in any script, at every scale.

It knows lines from `SMALLEST` to `TALLEST` pixels high, so it sees the picture at several sizes.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.runtime.interpreter import Network
from edge.runtime.presets import MODELS

PAGE_FILE = MODELS / "page.tflite"
MAPS = ("core", "above", "below", "printed", "struck", "sideways", "body", "covered")
CELL = 4  # pixels to a map's cell
BLOCK = 2 * CELL  # the network gives the four cells of each block as channels
SMALLEST, TALLEST = 7, 64
PAPER = 128  # the input value of bare paper
_SURROUNDINGS = 16  # pixels
_LARGEST_AREA = 1_500_000
_STEP = 3  # from one size to the next
BEST = (13, 48)  # line heights that no other size sees better


@dataclass(frozen=True)
class Maps:
    """For each cell of `view`: chances from 0 to 1, and the reach of a line from its middle.

    `core` runs along the middle of each line, and `body` covers any writing, however it lies.
    `covered` is where a line meets a finger. `above` and `below` are in pixels of `view`.
    """

    view: Picture
    core: Array
    above: Array
    below: Array
    printed: Array
    struck: Array
    sideways: Array
    body: Array
    covered: Array


def encoded(reach: Array) -> Array:
    """A reach in pixels, in the range of the logits, with which it shares its int8 scale."""
    return np.asarray(4 * np.log(reach / 12))


def contrasts(grey: Image.Image) -> Array:
    """The network's input: each pixel against its surroundings, in whole blocks."""
    around = grey.reduce(_SURROUNDINGS)
    covered = (0, 0, grey.width / _SURROUNDINGS, grey.height / _SURROUNDINGS)
    around = around.resize(grey.size, Image.Resampling.BILINEAR, covered)
    pairs = np.asarray(around).astype(np.uint16) << 8 | np.asarray(grey)
    levels = np.full([side + -side % BLOCK for side in pairs.shape], PAPER, np.uint8)
    levels[: grey.height, : grey.width] = _contrast_table().take(pairs)
    return levels[..., None]


def page_maps(picture: Picture, factor: int = 0) -> list[Maps]:
    """From the finest size on, for which the picture is reduced by `factor`, or as it needs."""
    factor = factor or math.ceil(math.sqrt(math.prod(picture.image.size) / _LARGEST_AREA))
    views = [Picture(picture.image.convert("L"), picture.scale, picture.origin).reduced(factor)]
    while min(views[-1].image.size) > BEST[1]:
        views.append(views[-1].reduced(_STEP))
    return [_maps_of(view) for view in views]


def _maps_of(view: Picture) -> Maps:
    rows, columns = -(-view.image.height // CELL), -(-view.image.width // CELL)
    blocks = _network().quantised(contrasts(view.image))
    levels = blocks.reshape(*blocks.shape[:2], 2, 2, -1).transpose(4, 0, 2, 1, 3)
    levels = levels.reshape(len(MAPS), 2 * len(blocks), -1)[:, :rows, :columns]
    chances, reaches = _tables()
    tables = (reaches if name in ("above", "below") else chances for name in MAPS)
    return Maps(view, *map(np.take, tables, levels))


@cache
def _contrast_table() -> Array:
    """Compressive, so that faint pencil stays visible beside black print."""
    around, grey = np.ogrid[:256, :256]
    contrast = ((grey - around) / (np.maximum(around, grey) + 40)).astype(np.float32)
    curve = contrast / (np.abs(contrast) + 0.12)
    return np.asarray(curve * 140 + PAPER + 0.5).astype(np.uint8).ravel()


@cache
def _tables() -> tuple[Array, Array]:
    values = np.clip(_network().values, -30, 30)
    return 1 / (1 + np.exp(-values)), 12 * np.exp(values / 4)


@cache
def _network() -> Network:
    return Network(PAGE_FILE.read_bytes(), str(PAGE_FILE))
