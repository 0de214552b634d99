"""Photos of handwriting that were never taken, each with the true place of its ink."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box, bounds
from keras_handwriting.synthetic import paper, pen, things
from keras_handwriting.synthetic.camera import photograph
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform

GlyphSource = Callable[[Rng], Array]
_PAPERS = {
    "plain": 19,
    "ruled": 21,
    "squared": 25,
    "dotted": 4,
    "boxed": 12,
    "numbered": 5,
    "comb": 5,
    "patterned": 9,
}
_PRINT_COLOURS = np.array(
    [(0.1, 0.1, 0.12), (0.15, 0.25, 0.5), (0.2, 0.45, 0.6), (0.3, 0.25, 0.45)]
)


class Scene(NamedTuple):
    photo: Image.Image
    ink: Array  # 0..1; strokes finer than a pixel are marked a full pixel wide


def character_scene(
    glyph: Array, rng: Rng, shape: tuple[int, int], neighbours: GlyphSource | None = None
) -> Scene:
    """One glyph somewhere on a sheet, perhaps with pieces of its neighbours at the edges."""
    room = np.array(shape[::-1])
    span = np.maximum(np.ptp(glyph, axis=0), 0.5)
    size = float((room / span).min()) * rng.choice(
        [log_uniform(rng, 0.15, 0.6), rng.uniform(0.4, 0.95)]
    )
    size = min(size, 0.95 * max(shape))
    centre = room / 2 + (room - span * size) / 2 * np.clip(rng.normal(0, 0.4, 2), -0.95, 0.95)
    points = glyph * size + centre
    around = Box(*points.min(axis=0).astype(int), *points.max(axis=0).astype(int) + 1)
    while neighbours and rng.random() < 0.2:
        axis, end = rng.integers(2), rng.integers(2)
        place = centre + rng.normal(0, 0.15 * size, 2)
        place[axis] = end * room[axis] + (2 * end - 1) * size * rng.uniform(0, 0.3)
        if abs(place[axis] - centre[axis]) > size * (0.6 + span[axis] / 2):
            points = np.concatenate([points, neighbours(rng) * size + place])
    return written(points, size, rng, shape, around)


def page_scene(glyphs: GlyphSource, rng: Rng, shape: tuple[int, int]) -> Scene:
    """Part of a page: rows of glyphs with dots between them, running off the edges."""
    size, slope = log_uniform(rng, 11, 55), rng.normal(0, 0.06)
    parts = []
    y = rng.uniform(0.2, 1) * min(size * 1.5, shape[0] - size / 3)
    around = Box(0, int(y - size / 2), shape[1], int(y + size / 2))
    while y < shape[0] + size / 3:
        x, gap = rng.uniform(-0.5, 1) * size, rng.uniform(-0.03, 0.45)
        while x < shape[1]:
            glyph = glyphs(rng) * size * rng.uniform(0.85, 1.1)
            if rng.random() < 0.12:
                glyph = glyph * rng.uniform(0.02, 0.15) + (0, 0.45 * size)
            parts.append(glyph + np.array([x - glyph[:, 0].min(), y + slope * x]))
            x += np.ptp(glyph[:, 0]) + size * max(rng.normal(gap, 0.1) + 0.08, 0.01)
        y += size * rng.uniform(1.3, 3.5)
    return written(np.concatenate(parts or [np.zeros((1, 2))]), size, rng, shape, around)


def blank_scene(rng: Rng, shape: tuple[int, int]) -> Scene:
    """A sheet or an empty box without any writing."""
    left, top = (rng.uniform(0.2, 0.45, 2) * shape[::-1]).astype(int).tolist()
    around = Box(left, top, shape[1] - left, shape[0] - top)
    paper_kind = "numbered" if rng.random() < 0.5 else None
    return on_paper(np.zeros(shape, np.float32), 1.0, rng, around, paper_kind)


def written(
    points: Array,
    size: float,
    rng: Rng,
    shape: tuple[int, int],
    around: Box,
    widths: tuple[float, float] = (0.012, 0.17),
) -> Scene:
    """The path `points`, of characters `size` pixels high, in a pen of `widths` times that."""
    width = min(max(size * log_uniform(rng, *widths), 0.45), 11)
    along = np.maximum(pen.uneven_width(points, width, size, rng), 1.2)
    return on_paper(pen.draw(points, along, shape), min(width / 1.2, 1), rng, around)


def on_paper(ink: Array, fullness: float, rng: Rng, around: Box, kind: str | None = None) -> Scene:
    """Photograph `ink` on a random sheet. `fullness` is below 1 for a pen finer than a pixel."""
    shape = ink.shape
    opacity = max(fullness * min(rng.uniform(0.35, 1.8), 1), 0.22)
    pressure = 1 - rng.uniform(0, 0.3) * np.abs(
        paper.smooth_noise(shape, log_uniform(rng, 2, 30), rng)
    )
    axes = paper.sheet_axes(shape, rng)
    colour = pen.ink_colour(rng)

    sheet = np.ones((*shape, 3), np.float32)
    sheet *= 1 + paper.smooth_noise(shape, log_uniform(rng, 1.5, 12), rng)[..., None] * (
        opacity * rng.uniform(0, 0.035)
    )
    kind = kind or str(rng.choice(list(_PAPERS), p=np.array(list(_PAPERS.values())) / 100))
    sheet = _printed(sheet, kind, axes, around, opacity, rng)
    if rng.random() < 0.25:  # the other side shows through
        back = paper.printed_text(shape, rng) if rng.random() < 0.6 else np.roll(ink, 30, (0, 1))
        back = gaussian_filter(back[:, ::-1], rng.uniform(0.7, 1.8))
        sheet = _stained(sheet, back * opacity * rng.uniform(0.05, 0.25), pen.ink_colour(rng))
    for _ in range(rng.choice([0, 0, 0, 3])):  # specks of dust
        sheet[rng.integers(shape[0]), rng.integers(shape[1])] *= 1 - opacity * rng.uniform(0.1, 0.5)
    sheet = _stained(sheet, ink * opacity * np.maximum(pressure, 0.4), colour)
    if rng.random() < 0.08:
        sheet = _stained(sheet, things.fold(axes, rng) * opacity, np.zeros(3))
    if rng.random() < 0.04:
        cover = things.pen_beside(axes, bounds(ink > 0.5) or around, rng)
        sheet += (rng.uniform(0, 0.8, 3).astype(np.float32) * rng.random() - sheet) * cover[
            ..., None
        ]

    if rng.random() < 0.1:  # chalk on a board
        board = rng.uniform(0.03, 0.3) + rng.uniform(0, 0.12, 3)
        sheet = (board + (1 - sheet) * (1 - board)).astype(np.float32)
    else:
        tint = rng.normal(0, rng.choice([0.02, 0.03, 0.12]), 3)
        sheet *= (1 - np.abs(tint)).astype(np.float32) * rng.uniform(0.85, 1)
    if rng.random() < 0.15:
        sheet, ink = _on_table(sheet, ink, axes, around, rng)
    return Scene(photograph(sheet, opacity, rng), ink)


def _printed(
    sheet: Array, kind: str, axes: paper.Axes, around: Box, opacity: float, rng: Rng
) -> Array:
    colour = _PRINT_COLOURS[rng.integers(4)] if rng.random() < 0.85 else pen.ink_colour(rng)
    strength = min(log_uniform(rng, 0.15, 1.1), 2.2 * opacity, 1)
    if kind == "plain":
        return sheet
    if kind in ("patterned", "comb") and (kind == "patterned" or rng.random() < 0.4):
        sheet = _stained(
            sheet, paper.patterned(axes, rng) * opacity * rng.uniform(0.15, 0.6), colour
        )
    if kind in ("boxed", "numbered"):
        boxed = paper.boxed if kind == "boxed" else things.numbered_box
        marks, strength = boxed(axes, around, rng), min(rng.uniform(0.4, 1.5), 1)
        colour = colour * rng.choice([0.2, 1])
    elif kind in ("patterned", "comb"):
        marks = paper.comb(axes, around, rng) * (kind == "comb" or rng.random() < 0.4)
    else:
        marks = {"ruled": paper.ruled, "squared": paper.squared, "dotted": paper.dotted}[kind](
            axes, rng
        )
    fading = 1 - rng.uniform(0, 0.25) * np.abs(
        paper.smooth_noise(marks.shape, log_uniform(rng, 3, 50), rng)
    )
    return _stained(sheet, marks * fading * strength, colour)


def _stained(sheet: Array, amount: Array, colour: Array) -> Array:
    stained: Array = sheet * (1 - amount[..., None] * (1 - colour).astype(np.float32))
    return stained


def _on_table(
    sheet: Array, ink: Array, axes: paper.Axes, around: Box, rng: Rng
) -> tuple[Array, Array]:
    """Let the sheet end on one to four sides of the writing."""
    writing = bounds(ink > 0.5) or around
    across, down = axes
    room = (writing.left, writing.top, ink.shape[1] - writing.right, ink.shape[0] - writing.bottom)
    beyond = (
        writing.left - across,
        writing.top - down,
        across - writing.right,
        down - writing.bottom,
    )
    table = np.zeros_like(ink)
    for side in rng.permutation(4)[: rng.choice([1, 1, 2, 4])]:
        table = np.maximum(
            table, np.clip(beyond[side] - 3 - room[side] * rng.uniform(0.3, 0.95), 0, 1)
        )
    grain = 1 + paper.smooth_noise(ink.shape, log_uniform(rng, 2, 20), rng) * rng.uniform(0, 0.15)
    wood = grain[..., None] * (rng.uniform(0.3, 1, 3) * rng.uniform(0, 1)).astype(np.float32)
    return sheet + (wood - sheet) * table[..., None], ink * (1 - table)
