"""Draw pen paths, in anything from faint pencil to marker."""

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng

_INKS = np.array(
    [(20, 20, 25), (70, 70, 75), (25, 35, 130), (45, 70, 190), (190, 35, 45), (15, 140, 110)]
)


def draw(points: Array, width: float | Array, shape: tuple[int, int]) -> Array:
    """How much of each pixel a round pen covers along `points`, which are (x, y) in pixels."""
    radius = np.broadcast_to(np.asarray(width, np.float32) / 2, len(points))[:, None, None]
    reach = int(radius.max() + 1)
    offsets = np.arange(-reach, reach + 1)
    columns, rows = (np.floor(axis).astype(int)[:, None] + offsets for axis in points.T)
    across = (columns + 0.5 - points[:, :1]).astype(np.float32)[:, None, :]
    down = (rows + 0.5 - points[:, 1:]).astype(np.float32)[:, :, None]
    cover = np.clip(radius + 0.5 - np.sqrt(across * across + down * down), 0, 1)
    # Whatever leaves the canvas lands on a border that is cut off.
    height, length = shape[0] + 2, shape[1] + 2
    rows, columns = np.clip(rows + 1, 0, height - 1), np.clip(columns + 1, 0, length - 1)
    canvas = np.zeros(height * length, np.float32)
    np.maximum.at(canvas, (rows[:, :, None] * length + columns[:, None, :]).ravel(), cover.ravel())
    return canvas.reshape(height, length)[1:-1, 1:-1]


def uneven_width(points: Array, width: float, size: float, rng: Rng) -> Array:
    """A width for each point, swelling and thinning with the writer's pressure."""
    wave = np.sin(points @ rng.normal(0, 4 / size, 2) + rng.uniform(0, 6.3))
    widths: Array = width * (1 + rng.uniform(0, 0.3) * wave)
    return widths


def draw_alone(glyph: Array, rng: Rng, size: int | None = None) -> Array:
    """A glyph as clean ink on its own square, in a pen of random width, coarse or fine."""
    size = size or int(rng.integers(24, 48))
    points = glyph * size * 0.75 + size / 2
    width = size * log_uniform(rng, 0.035, 0.125)
    return draw(points, uneven_width(points, width, size, rng), (size, size))


def ink_colour(rng: Rng) -> Array:
    """Mostly the usual pens, sometimes any colour; RGB in 0..1."""
    if rng.random() < 0.15:
        return rng.permutation([rng.uniform(0, 0.3), rng.uniform(0, 0.9), rng.uniform(0, 0.9)])
    colour: Array = np.clip(_INKS[rng.integers(len(_INKS))] + rng.normal(0, 10, 3), 0, 255) / 255
    return colour


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
