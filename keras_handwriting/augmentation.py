"""Augmentation for uint8 batches of shape (count, height, width, channels).

    batch = kh.augmentation.handwriting(frames[:64], np.random.default_rng(0))

The arithmetic for handwriting is written against `Tools`, so that `kh.layers.RandomHandwriting`
runs the same on a backend's tensors as the functions here do on NumPy's arrays.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from edge.imaging.arrays import Array

Tensor = Any


class Tools(NamedTuple):
    """An array library, and random numbers for one batch."""

    ops: Any  # has NumPy's names
    cast: Callable[[Tensor, str], Tensor]
    count: Any  # of images
    uniform: Callable[[tuple[Any, ...], float, float], Tensor]
    normal: Callable[[tuple[Any, ...]], Tensor]

    def each(self, low: float, high: float) -> Tensor:
        """A random number for each image."""
        return self.uniform((self.count, 1, 1), low, high)


def handwriting(frames: Array, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Framed ink as other hands and pens would write it, as float32 in 0..255. Never mirrored."""
    return np.asarray(vary_characters(frames, _numpy(len(frames), rng), strength))


def lines(strips: Array, rng: np.random.Generator, strength: float = 1.0) -> Array:
    """Framed lines slanted, bent and in other pens, as float32 in 0..255."""
    return np.asarray(vary_lines(strips, _numpy(len(strips), rng), strength))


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


def vary_characters(frames: Tensor, tools: Tools, strength: float) -> Tensor:
    _, height, width, _ = frames.shape

    def spread(amount: float) -> Tensor:
        return tools.each(-1, 1) * (amount * strength)

    y = (np.arange(height, dtype=np.float32) - (height - 1) / 2)[:, None]
    x = np.arange(width, dtype=np.float32) - (width - 1) / 2
    turn, zoom = spread(0.2), 1.02 + spread(0.08)
    columns = (zoom + spread(0.14)) * x + (spread(0.2) - turn) * y + spread(1.5)
    rows = (zoom + spread(0.08)) * y + turn * x + spread(1.5)
    bends = _smooth_field(height, width, tools) * (1.0 * strength)
    rows, columns = rows + bends[0] + (height - 1) / 2, columns + bends[1] + (width - 1) / 2
    return _vary_pen(_sample(frames[..., 0], rows, columns, tools), tools, strength)[..., None]


def vary_lines(strips: Tensor, tools: Tools, strength: float) -> Tensor:
    _, height, width, _ = strips.shape
    slant, zoom, shift = (tools.each(-1, 1) * strength for _ in range(3))
    y = (np.arange(height, dtype=np.float32) - (height - 1) / 2)[:, None]
    x = np.arange(width, dtype=np.float32)
    bends = _smooth_field(height, width, tools) * (1.1 * strength)
    wave = tools.ops.sin(9 * shift + x / 40) * strength
    rows = (1.08 + 0.16 * zoom) * y + shift + wave + bends[0] + (height - 1) / 2
    ink = _sample(strips[..., 0], rows, 0.3 * slant * y + x + bends[1], tools)
    return _vary_pen(ink, tools, strength)[..., None]


def _numpy(count: int, rng: np.random.Generator) -> Tools:
    return Tools(
        np,
        np.asarray,
        count,
        lambda shape, low, high: rng.uniform(low, high, shape).astype(np.float32),
        lambda shape: rng.standard_normal(shape, np.float32),
    )


def _vary_pen(ink: Tensor, tools: Tools, strength: float) -> Tensor:
    """Move float images of shape (count, height, width) towards random pens.

    Widths are aimed at, not just jittered: if a data set's pen stayed recognisable, the model
    would learn that any other pen means "no character".
    """
    ops, each = tools.ops, tools.each
    down, across = ink[:, 1:, 1:] - ink[:, :-1, 1:], ink[:, 1:, 1:] - ink[:, 1:, :-1]
    outline = ops.sum(ops.sqrt(down * down + across * across), (1, 2), keepdims=True)
    width = 2 * ops.sum(ink, (1, 2), keepdims=True) / (outline + 1)
    change = ops.clip((each(1.7, 3.7) - width) / 2, -0.55, 0.6) * min(strength, 1)
    # To thin the ink is to widen its negative.
    signed = ink * ops.sign(change)
    ink = ink + change * (_widened(signed, ops) - signed)
    ink = ink / ops.maximum(ops.max(ink, (1, 2), keepdims=True), 64)
    crispness = ops.maximum(each(-0.15, 0.3), 0)
    return ops.clip((ink - crispness) * (each(225, 300) / (1 - crispness)), 0, 255)


def _widened(ink: Tensor, ops: Any) -> Tensor:
    tall = ops.concatenate([ink[:, :1], ink, ink[:, -1:]], 1)
    wide = ops.concatenate([ink[:, :, :1], ink, ink[:, :, -1:]], 2)
    beside = ops.maximum(wide[:, :, :-2], wide[:, :, 2:])
    return ops.maximum(ops.maximum(tall[:, :-2], tall[:, 2:]), ops.maximum(beside, ink))


def _smooth_field(height: int, width: int, tools: Tools) -> Tensor:
    """Two random displacements per pixel, of about one pixel, that change over eight."""
    down, across = _interpolation(height), _interpolation(width)
    coarse = tools.normal((2, tools.count, down.shape[1], across.shape[1]))
    return tools.ops.matmul(tools.ops.matmul(down, coarse), across.T)


def _sample(images: Tensor, rows: Tensor, columns: Tensor, tools: Tools) -> Tensor:
    """Bilinear samples of each image at its own fractional positions; outside is black."""
    ops, (_, height, width) = tools.ops, images.shape
    stride = width + 3
    flat = ops.ravel(tools.cast(ops.pad(images, ((0, 0), (1, 2), (1, 2))), "float32"))
    rows, columns = ops.clip(rows + 1, 0, height + 1), ops.clip(columns + 1, 0, width + 1)
    top, left = ops.floor(rows), ops.floor(columns)
    starts = ops.arange(tools.count)[:, None, None] * (stride * (height + 3))
    index = tools.cast(top * stride + left, "int32") + starts
    right = columns - left
    upper, lower = ops.take(flat, index), ops.take(flat[stride:], index)
    upper += (ops.take(flat[1:], index) - upper) * right
    lower += (ops.take(flat[stride + 1 :], index) - lower) * right
    return upper + (lower - upper) * (rows - top)


@cache
def _interpolation(length: int) -> Array:
    knots = np.linspace(0, length - 1, length // 8 + 1)
    weights = np.exp(-(((np.arange(length)[:, None] - knots) / 6) ** 2))
    normalised: Array = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised
