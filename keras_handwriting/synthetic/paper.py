"""What is printed on paper before anyone writes: rules, squares, dots, boxes and patterns.

Each function gives the print's strength in every pixel, from 0 to 1.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform

Axes = tuple[Array, Array]


def sheet_axes(shape: tuple[int, int], rng: Rng) -> Axes:
    """Each pixel's place on a sheet that is slightly turned, tilted and curled."""
    y, x = np.mgrid[: shape[0], : shape[1]].astype(np.float32)
    x, y = x - shape[1] / 2, y - shape[0] / 2
    angle = rng.normal(0, rng.choice([0.01, 0.04, 0.15]))
    tilt_x, tilt_y, curl = (rng.normal(0, 0.04, 3) * rng.random() / max(shape)).tolist()
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    depth = 1 + 2 * (tilt_x * x + tilt_y * y)
    across, down = (cos * x + sin * y) / depth, (cos * y - sin * x + curl * x * x) / depth
    return across + shape[1] / 2, down + shape[0] / 2


def smooth_noise(shape: tuple[int, int], cell: float, rng: Rng) -> Array:
    """Noise of about unit strength that changes over `cell` pixels."""
    coarse = rng.standard_normal((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize(shape[::-1], Image.Resampling.BICUBIC))


def line(distance: Array, width: float) -> Array:
    cover: Array = np.clip(max(width, 1) / 2 + 0.5 - np.abs(distance), 0, 1) * min(width, 1)
    return cover


def _repeated(axis: Array, period: float, phase: float, width: float) -> Array:
    turns = (axis - phase) / period
    return line((turns - np.rint(turns)) * period, width)


def ruled(axes: Axes, rng: Rng) -> Array:
    across, down = axes if rng.random() < 0.85 else axes[::-1]
    period, width = log_uniform(rng, 6, 70), log_uniform(rng, 0.5, 1.8)
    rules = _repeated(down, period, rng.uniform(0, period), width)
    if rng.random() < 0.2:
        rules *= _repeated(across, rng.uniform(2, 6), 0, 1.5)
    if rng.random() < 0.35:  # a margin
        rules = np.maximum(rules, line(across - rng.uniform(0, across.max()), width * 1.3))
    return rules


def squared(axes: Axes, rng: Rng) -> Array:
    """Squares, or school paper with heavy lines and lighter, sometimes dashed, ones between."""
    period, width = log_uniform(rng, 4.5, 30), log_uniform(rng, 0.5, 1.6)
    every, light = int(rng.choice([1, 4, 4, 5])), rng.uniform(0.25, 0.8)
    dashes, only_level = rng.random() < 0.3, rng.random() < 0.35
    squares = np.zeros_like(axes[0])
    for index, (axis, other) in enumerate([axes, axes[::-1]]):
        phase = rng.uniform(0, period * every)
        heavy = _repeated(axis, period * every, phase, width * rng.uniform(1, 1.4))
        fine = _repeated(axis, period, phase, width * 0.8) * light * (index or not only_level)
        if dashes:
            fine = fine * (0.3 + 0.7 * _repeated(other, max(period / 4, 2.2), 0, 1.4))
        squares = np.maximum(squares, np.maximum(heavy, fine))
    return squares


def dotted(axes: Axes, rng: Rng) -> Array:
    period, width = log_uniform(rng, 7, 30), rng.uniform(1, 2.4)
    across, down = (_repeated(axis, period, rng.uniform(0, period), width) for axis in axes)
    dots: Array = across * down
    return dots


def boxed(axes: Axes, around: Box, rng: Rng) -> Array:
    """A form's box around the writing, alone or as one cell of a table."""
    across, down = axes
    width = log_uniform(rng, 0.8, 5)
    margins = rng.uniform(-0.03, 0.6, 4) * min(around.side, max(around.height, 30)) + width + 1
    left, top = around.left - margins[0], around.top - margins[1]
    right, bottom = around.right + margins[2], around.bottom + margins[3]
    uprights = [left, right]
    if rng.random() < 0.5:  # the next boxes stand apart
        uprights += [left - rng.uniform(4, 16), right + rng.uniform(4, 16)]
    sides = np.maximum.reduce([line(across - x, width * rng.uniform(0.6, 1.3)) for x in uprights])
    ends = np.maximum.reduce([line(down - y, width * rng.uniform(0.7, 1.8)) for y in (top, bottom)])
    if rng.random() < 0.65:
        sides *= line(down - (top + bottom) / 2, bottom - top + width)
    if rng.random() < 0.4:
        ends *= line(across - (left + right) / 2, right - left + width)
    box: Array = np.maximum(sides, ends)
    if rng.random() < 0.25:  # a rule of the table that ends at the box
        box = np.maximum(box, line(down - rng.uniform(top, bottom), width) * (across < left))
    if rng.random() < 0.4:  # a caption
        caption = printed_text(across.shape, rng) * (down < top) * (down > top - 18)
        box = np.maximum(box, caption)
    return box


def comb(axes: Axes, around: Box, rng: Rng) -> Array:
    """An underline, often with a tooth between the places for characters."""
    across, down = axes
    width, pitch = log_uniform(rng, 0.7, 2.2), max(around.height, 10) * rng.uniform(0.7, 1.3)
    base = around.bottom + around.height * rng.uniform(-0.15, 0.25)
    tooth = around.height * rng.choice([0, 0, 0.3, 1.4])
    teeth = _repeated(across, pitch, around.left - 2, width) * line(down - base + tooth / 2, tooth)
    lid = line(down - base + tooth, width) * (tooth > around.height)
    return np.asarray(np.maximum.reduce([line(down - base, width), teeth, lid]))


def patterned(axes: Axes, rng: Rng) -> Array:
    """Fine crossing waves, as on cheques and certificates."""
    across, down = axes
    pattern = np.zeros_like(across)
    for _ in range(rng.integers(1, 4)):
        angle = rng.uniform(0, np.pi)
        axis = across * float(np.cos(angle)) + down * float(np.sin(angle))
        axis = axis + smooth_noise(across.shape, rng.uniform(25, 90), rng) * rng.uniform(0, 7)
        pattern += _repeated(axis, log_uniform(rng, 2.6, 12), 0, rng.uniform(0.6, 1.4)) * 0.55
    return np.minimum(pattern, 1)


def printed_text(shape: tuple[int, ...], rng: Rng) -> Array:
    page = _page(int(rng.choice([9, 12, 16, 24])))
    top, left = rng.integers(0, len(page), 2)
    return page.take(range(top, top + shape[0]), 0, mode="wrap").take(
        range(left, left + shape[1]), 1, mode="wrap"
    )


@cache
def _page(size: int) -> Array:
    letters = np.random.default_rng(size).choice(list("aabcdeeghilmnnoprstu    (ABT"), (40, 90))
    page = Image.new("L", (320, 320))
    text = "\n".join("".join(row) for row in letters)
    ImageDraw.Draw(page).text((0, 0), text, 255, ImageFont.load_default(size), spacing=size // 4)
    return np.asarray(page, np.float32) / 255
