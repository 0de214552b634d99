"""A character's path with something added, so that it must not be read as that character."""

from collections.abc import Callable

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic import glyphs
from keras_handwriting.synthetic.glyphs import Rng, normalised, stroke


def after_a_point(path: Array, rng: Rng) -> Array:
    place = np.array([path[:, 0].min() - rng.uniform(0.08, 0.5), rng.uniform(0.3, 0.56)])
    return normalised(np.concatenate([path, _blot(place, rng.uniform(0.005, 0.04), rng)]))


def after_a_minus(path: Array, rng: Rng) -> Array:
    length = rng.uniform(0.25, 0.75)
    place = path[:, 0].min() - length / 2 - rng.uniform(0.03, 0.3), rng.normal(0, 0.08)
    return normalised(np.concatenate([path, glyphs.dash(rng) * length + place]))


def crossed_out(path: Array, rng: Rng) -> Array:
    """By a cross, a zigzag, or two or three lines."""
    half = np.maximum(np.ptp(path, axis=0) / 2, (0.14, 0.3)) * rng.uniform(0.9, 1.35, 2)
    turns, kind = np.arange(rng.integers(5, 14)), rng.random()
    if kind < 0.45:
        knots = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], float)
    elif kind < 0.8:
        zigzag = np.column_stack([turns / turns[-1] * 2 - 1, turns % 2 * 2 - 1])
        knots = zigzag[None, :, :: rng.choice([1, -1])] * 0.9
    else:
        slope, rows = rng.choice([0, -0.7, 0.7]), np.linspace(-0.3, 0.3, rng.integers(2, 4))
        knots = np.array([[(-1.3, row - slope), (1.3, row + slope)] for row in rows])
    strokes = (stroke(one * half, smooth=False) for one in knots + rng.normal(0, 0.1, knots.shape))
    return normalised(np.concatenate([path, *strokes]))


def circled(path: Array, rng: Rng) -> Array:
    turns = rng.uniform(0, 6.3) + np.linspace(0, rng.uniform(6, 6.8), 12)
    ring = stroke(
        np.column_stack([np.cos(turns), np.sin(turns)])
        * rng.uniform(0.7, 1.2)
        * rng.uniform(0.9, 1.1, 2)
    )
    return normalised(np.concatenate([path, ring + rng.normal(0, 0.05, 2)]))


def beside_a_smaller(path: Array, other: Array, rng: Rng) -> Array:
    other, side = other * rng.uniform(0.35, 0.8), rng.choice([1, 1, -1])
    across = side * ((np.ptp(path[:, 0]) + np.ptp(other[:, 0])) / 2 + rng.uniform(0.03, 0.35))
    down = rng.choice([1, 1, 0, -1]) * (1 - np.ptp(other[:, 1])) / 2
    return normalised(np.concatenate([path, other + np.array([across, down])]))


def box(rng: Rng, least_shake: float = 0.02) -> Array:
    """An empty one, drawn by hand."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (rng.uniform(0.75, 1.4), 1)
    return normalised(
        stroke(corners + rng.normal(0, rng.uniform(least_shake, 0.04), (5, 2)), smooth=False)
    )


def any_way(character: Callable[[Rng], Array], rng: Rng) -> Array:
    draw, path = rng.random(), character(rng)
    if draw < 0.2:
        return beside_a_smaller(path, character(rng), rng)
    ways = (
        after_a_point,
        after_a_point,
        after_a_minus,
        crossed_out,
        crossed_out,
        crossed_out,
        circled,
    )
    return box(rng) if draw < 0.26 else ways[rng.integers(len(ways))](path, rng)


def _blot(place: Array, radius: float, rng: Rng) -> Array:
    return np.asarray(place + radius * rng.uniform(-1, 1, (14, 2)))
