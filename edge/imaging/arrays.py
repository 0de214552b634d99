"""The array type, and the small filters that would otherwise need SciPy or OpenCV."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def dilate(image: Array, square: bool = True) -> Array:
    """Grow bright areas by one pixel along the last two axes, with a 3x3 square or a plus."""
    grown = image.copy()
    np.maximum(grown[..., 1:, :], image[..., :-1, :], out=grown[..., 1:, :])
    np.maximum(grown[..., :-1, :], image[..., 1:, :], out=grown[..., :-1, :])
    source = grown.copy() if square else image
    np.maximum(grown[..., 1:], source[..., :-1], out=grown[..., 1:])
    np.maximum(grown[..., :-1], source[..., 1:], out=grown[..., :-1])
    return grown


def erode(image: Array, square: bool = True) -> Array:
    """Shrink the bright areas of a float image by one pixel."""
    return -dilate(-image, square)


def max_pool(image: Array, factor: int) -> Array:
    """Shrink by a whole factor without fading thin lines."""
    height, width = image.shape
    padded = np.zeros((height + -height % factor, width + -width % factor), image.dtype)
    padded[:height, :width] = image
    rows = padded.reshape(-1, factor, padded.shape[1]).max(axis=1)
    return np.asarray(np.maximum.reduce([rows[:, offset::factor] for offset in range(factor)]))


def softmax(logits: Array) -> Array:
    powers: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
