"""Frames that are no character, so that a model learns to say "none of these"."""

from functools import partial

import numpy as np
from scipy.ndimage import gaussian_filter

from edge.imaging.arrays import Array
from edge.imaging.boxes import bounds
from edge.recognition.frames import frame_character
from edge.runtime.card import Frame
from keras_handwriting.data.parallel import mapped
from keras_handwriting.synthetic import glyphs, pen
from keras_handwriting.synthetic.glyphs import Rng

_PART = 100


def noncharacters(characters: Array, frame: Frame, count: int, rng: Rng) -> Array:
    """Dashes, scribbles, invented letters, and rows and heaps of the given framed characters."""
    parts = [(min(count - start, _PART), rng.integers(2**32)) for start in range(0, count, _PART)]
    frames = np.concatenate(list(mapped(partial(_frames, characters, frame), parts)))
    kept: Array = frames[~resembling(frames, characters, rng)]
    return kept


def _frames(characters: Array, frame: Frame, part: tuple[int, np.int64]) -> Array:
    """Each part has its own seed, so that it is the same on any number of cores."""
    count, rng = part[0], np.random.default_rng(part[1])
    return np.stack([frame_character(_ink(characters, rng), frame) for _ in range(count)])[
        ..., None
    ]


def resembling(frames: Array, characters: Array, rng: Rng, typical: float = 0.8) -> Array:
    """Which frames are as near to some character as `typical` of the characters are to another."""
    known = _features(characters[rng.permutation(len(characters))[:6000]])
    among = known[:1000] @ known.T
    among[among > 0.9999] = 0  # itself, or a copy
    limit = max(float(np.quantile(among.max(axis=1), 1 - typical)), 0.85)
    features = _features(frames)
    nearest = [
        (features[start : start + 2000] @ known.T).max(axis=1)
        for start in range(0, len(frames), 2000)
    ]
    return np.concatenate(nearest) > limit


def _features(frames: Array) -> Array:
    """Coarse maps of stroke direction, which compare shapes better than pixels do."""
    down, across = np.gradient(
        gaussian_filter(frames[..., 0].astype(np.float32), (0, 0.7, 0.7)), axis=(1, 2)
    )
    maps = np.abs(np.stack([down, across, (down + across) * 0.7, (down - across) * 0.7], axis=1))
    maps = np.maximum(maps - 0.5 * maps.max(axis=1, keepdims=True), 0)
    size = frames.shape[1]
    pooling = np.exp(
        -(((np.arange(size) - np.linspace(3, size - 4, 7)[:, None]) / (size / 10)) ** 2)
    )
    pooling = pooling.astype(np.float32)
    flat = (pooling @ maps @ pooling.T).reshape(len(frames), -1)
    unit: Array = flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6)
    return unit


def _ink(characters: Array, rng: Rng) -> Array:
    draw = rng.random()
    if draw < 0.16:
        return _row(
            characters[rng.integers(len(characters), size=rng.choice([2, 2, 2, 3, 4, 7]))], rng
        )
    if draw < 0.22:
        one, other = characters[rng.integers(len(characters), size=2), ..., 0]
        heap: Array = np.maximum(one, np.rot90(other)) / np.float32(255)
        return heap
    if draw < 0.26:  # a dot or a blot
        points = glyphs.scribble(rng) * rng.uniform(0.5, 7) + 12
        return pen.draw(points[::4], rng.uniform(3, 8), (24, 24))
    if draw < 0.33:
        return pen.draw(glyphs.dash(rng) * rng.uniform(8, 34) + 20, rng.uniform(1.2, 4), (40, 40))
    if draw < 0.53:
        return pen.draw_alone(glyphs.scribble(rng), rng)
    return pen.draw_alone(
        glyphs.straight_strokes(rng) if draw < 0.6 else glyphs.invented_letter(rng), rng
    )


def _row(frames: Array, rng: Rng) -> Array:
    parts = []
    for frame in frames[..., 0]:
        box = bounds(frame > 32)
        parts += [
            frame[:, box.slices[1]] if box else frame,
            np.zeros((len(frame), rng.integers(1, 9))),
        ]
    return (np.hstack(parts) / 255).astype(np.float32)
