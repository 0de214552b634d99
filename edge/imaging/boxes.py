"""Rectangles of pixels."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from edge.imaging.arrays import Array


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

    def within(self, limits: "Box") -> "Box":
        left, right = (min(max(x, limits.left), limits.right) for x in (self.left, self.right))
        top, bottom = (min(max(y, limits.top), limits.bottom) for y in (self.top, self.bottom))
        return Box(left, top, right, bottom)

    def grown(self, margin: float, size: tuple[int, int]) -> "Box":
        """This box with a margin, kept inside an image of `size` (width, height)."""
        by = math.ceil(margin)
        return Box(
            max(self.left - by, 0),
            max(self.top - by, 0),
            min(self.right + by, size[0]),
            min(self.bottom + by, size[1]),
        )


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def bounds(mask: Array) -> Box | None:
    """The box around all true pixels."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
