"""What lies on a sheet and only looks like writing. Each gives how much of a pixel it covers."""

from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.paper import Axes, line
from keras_handwriting.synthetic.pen import log_uniform

_FONTS = (
    "DejaVuSans.ttf",
    "DejaVuSerif.ttf",
    "DejaVuSans-Bold.ttf",
    "STIXGeneral.ttf",
    "cmss10.ttf",
)


def fold(axes: Axes, rng: Rng) -> Array:
    """A crease across the sheet, with a shade on one side."""
    _, aside = _through_somewhere(axes, rng)
    shade = (aside > 0) * np.exp(-np.abs(aside) / log_uniform(rng, 2, 60)) * rng.uniform(0, 0.3)
    crease = line(aside, log_uniform(rng, 0.5, 3)) * rng.uniform(0.15, 0.9)
    return np.asarray(np.maximum(crease, shade))


def pen_beside(axes: Axes, around: Box, rng: Rng) -> Array:
    """A pen or a finger, far thicker than a stroke, left or right of the writing."""
    across, down = axes
    width, side = rng.uniform(5, 16), rng.choice([-1, 1])
    middle = (around.left if side < 0 else around.right) + side * (width + rng.uniform(3, 25))
    aside = across - middle + rng.normal(0, 0.08) * (down - around.top)
    tip, end = around.top - rng.uniform(-10, 25), around.bottom + log_uniform(rng, 5, 200)
    body = np.minimum(width / 2, (down - tip) * rng.uniform(0.25, 1)) - np.abs(aside)
    return np.asarray(np.clip(np.minimum(body, end - down) + 0.5, 0, 1), np.float32)


def numbered_box(axes: Axes, around: Box, rng: Rng) -> Array:
    """A box around the writing, with its number printed small in a corner, as in a crossword."""
    across, down = axes
    height = int(log_uniform(rng, 5, 30))
    left, top = (
        around.left - rng.uniform(0.8, 1.7) * height,
        around.top - rng.uniform(0.9, 1.7) * height,
    )
    left, top = max(left, rng.uniform(1, 9)), max(top, rng.uniform(1, 9))
    right, bottom = (
        max(end + rng.uniform(4, 25), start + 4 * height)
        for start, end in ((left, around.right), (top, around.bottom))
    )
    beyond = np.maximum.reduce([left - across, across - right, top - down, down - bottom])
    text = f"{rng.integers(rng.choice([10, 10, 40]))}{rng.choice(['', '', '', '.', ')'])}"
    number = Image.new("L", (4 * across.shape[1], 4 * len(across)))
    corner = 4 * (np.array([left, top]) + rng.uniform(0.12, 0.5, 2) * height)
    ImageDraw.Draw(number).text(
        corner.tolist(), text, 255, _font(int(rng.integers(len(_FONTS) + 1)), 4 * height), "lt"
    )
    return np.maximum(
        line(beyond, log_uniform(rng, 0.5, 2.5)), np.asarray(number.reduce(4), np.float32) / 255
    )


def _through_somewhere(axes: Axes, rng: Rng) -> Axes:
    """Along and aside of a random line, which is most often level or upright."""
    x, y = (axis - rng.uniform(0.1, 0.9) * float(axis.max()) for axis in axes)
    angle = rng.choice([0, np.pi / 2, np.pi / 2, rng.uniform(0, np.pi)]) + rng.normal(0, 0.05)
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    return cos * x + sin * y, cos * y - sin * x


@cache
def _font(number: int, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if number == len(_FONTS):
        return ImageFont.load_default(size)
    return ImageFont.truetype(
        Path(matplotlib.get_data_path(), "fonts", "ttf", _FONTS[number]), size
    )
