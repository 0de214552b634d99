"""Array types, and the small filters that would otherwise need SciPy or OpenCV."""

import math
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


class Box(NamedTuple):
    """Pixel edges in Pillow's order; `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def side(self) -> int:
        return max(self.width, self.height)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def scaled(self, factor: float, left: float = 0, top: float = 0) -> "Box":
        """This box in an image `factor` times larger, where its origin lies at (left, top)."""
        return Box(
            round(self.left * factor + left),
            round(self.top * factor + top),
            round(self.right * factor + left),
            round(self.bottom * factor + top),
        )

    def grown(self, margin: float, size: tuple[int, int]) -> "Box":
        """This box with a margin, kept inside an image of `size` (width, height)."""
        by = math.ceil(margin)
        return Box(
            max(self.left - by, 0),
            max(self.top - by, 0),
            min(self.right + by, size[0]),
            min(self.bottom + by, size[1]),
        )


def bounds(mask: Array) -> Box | None:
    """The box around all true pixels."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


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
