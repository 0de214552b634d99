"""Augmentation for uint8 batches of shape (count, height, width, channels).

    batch = kh.augmentation.handwriting(frames[:64], np.random.default_rng(0))

It is plain NumPy, outside the model, so saved models hold built-in layers only.
"""

from functools import cache

import numpy as np

from edge.imaging.arrays import Array, dilate, erode


def handwriting(frames: Array, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Framed ink as other hands and pens would write it, as float32 in 0..255. Never mirrored."""
    count, height, width, _ = frames.shape

    def spread(amount: float) -> Array:
        return rng.uniform(-1, 1, (count, 1, 1)).astype(np.float32) * (amount * strength)

    y = (np.arange(height, dtype=np.float32) - (height - 1) / 2)[:, None]
    x = np.arange(width, dtype=np.float32) - (width - 1) / 2
    turn, zoom = spread(0.2), 1.02 + spread(0.08)
    columns = (zoom + spread(0.14)) * x + (spread(0.2) - turn) * y + spread(1.5)
    rows = (zoom + spread(0.08)) * y + turn * x + spread(1.5)
    bends = _smooth_field(count, height, width, rng) * (1.0 * strength)
    ink = _sample(
        frames[..., 0], rows + bends[0] + (height - 1) / 2, columns + bends[1] + (width - 1) / 2
    )
    return _vary_pen(ink, rng, strength)[..., None]


def lines(strips: Array, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Framed lines slanted, bent and in other pens, as float32 in 0..255."""
    count, height, width, _ = strips.shape
    slant, zoom, shift = rng.uniform(-1, 1, (3, count, 1, 1)).astype(np.float32) * strength
    y = (np.arange(height, dtype=np.float32) - (height - 1) / 2)[:, None]
    x = np.arange(width, dtype=np.float32)
    bends = _smooth_field(count, height, width, rng) * (1.1 * strength)
    wave = np.sin(x / 40 + 9 * shift) * strength
    rows = (1.08 + 0.16 * zoom) * y + shift + wave + bends[0] + (height - 1) / 2
    ink = _sample(strips[..., 0], rows, x + 0.3 * slant * y + bends[1])
    return _vary_pen(ink, rng, strength)[..., None]


def pictures(images: Array, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Ordinary pictures shifted a little and relit, as float32 in 0..255."""
    count, height, width, _ = images.shape
    reach = round(min(height, width) / 12 * strength)
    padded = np.pad(images, ((0, 0), (reach, reach), (reach, reach), (0, 0)), "reflect")
    corners = rng.integers(0, 2 * reach + 1, (count, 2))
    shifted = np.stack(
        [
            one[top : top + height, left : left + width]
            for one, (top, left) in zip(padded, corners, strict=True)
        ]
    )
    gain = 1 + rng.uniform(-0.12, 0.12, (count, 1, 1, 1)).astype(np.float32) * strength
    relit: Array = np.minimum(shifted * gain, 255)
    return relit


def _vary_pen(ink: Array, rng: np.random.Generator, strength: float) -> Array:
    """Move float images of shape (count, height, width) towards random pens.

    Widths are aimed at, not just jittered: if a data set's pen stayed recognisable, the model
    would learn that any other pen means "no character".
    """

    def each(low: float, high: float) -> Array:
        return rng.uniform(low, high, (len(ink), 1, 1)).astype(np.float32)

    down, across = np.diff(ink, axis=1)[:, :, 1:], np.diff(ink, axis=2)[:, 1:]
    outline = np.sqrt(down * down + across * across).sum((1, 2), keepdims=True)
    width = 2 * ink.sum((1, 2), keepdims=True) / (outline + 1)
    change = np.clip((each(1.7, 3.7) - width) / 2, -0.55, 0.6) * min(strength, 1)
    ink = ink + np.abs(change) * (np.where(change > 0, dilate(ink, False), erode(ink, False)) - ink)
    ink /= np.maximum(ink.max((1, 2), keepdims=True), 64)
    crispness = np.maximum(each(-0.15, 0.3), 0)
    varied: Array = np.clip((ink - crispness) * (each(225, 300) / (1 - crispness)), 0, 255)
    return varied


def _smooth_field(count: int, height: int, width: int, rng: np.random.Generator) -> Array:
    """Two random displacements per pixel, of about one pixel, that change over eight."""
    down, across = _interpolation(height), _interpolation(width)
    coarse = rng.standard_normal((2, count, down.shape[1], across.shape[1]), np.float32)
    field: Array = down @ coarse @ across.T
    return field


def _sample(images: Array, rows: Array, columns: Array) -> Array:
    """Bilinear samples of each image at its own fractional positions; outside is black."""
    count, height, width = images.shape
    stride = width + 3
    flat = np.pad(images, ((0, 0), (1, 2), (1, 2))).astype(np.float32).ravel()
    rows, columns = np.clip(rows + 1, 0, height + 1), np.clip(columns + 1, 0, width + 1)
    top, left = np.floor(rows), np.floor(columns)
    index = (top * stride + left).astype(np.intp)
    index += np.arange(count)[:, None, None] * (stride * (height + 3))
    right = columns - left
    upper, lower = flat.take(index), flat[stride:].take(index)
    upper += (flat[1:].take(index) - upper) * right
    lower += (flat[stride + 1 :].take(index) - lower) * right
    sampled: Array = upper + (lower - upper) * (rows - top)
    return sampled


@cache
def _interpolation(length: int) -> Array:
    knots = np.linspace(0, length - 1, length // 8 + 1)
    weights = np.exp(-(((np.arange(length)[:, None] - knots) / 6) ** 2))
    normalised: Array = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised
