"""Tell a box that is struck out from a character, which may be a cross or a tangle itself."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array

# Against the usual for the same label.
_TANGLED = 2.1  # times its length of stroke
_ADDED = 1.3  # times that, beside a long straight stroke
_LONGER, _FAR_LONGER = 1.3, 2.2  # times its longest straight stroke

_ACROSS = 0.7  # of the box's side: a stroke that cancels is this long


class Shape(NamedTuple):
    """In sides of the box."""

    length: float  # of all its strokes
    straight: float  # its longest straight stroke

    @classmethod
    def of(cls, image: Array, size: float) -> "Shape":
        """`size` is the share of the box that the ink's longer side spans."""
        from skimage.morphology import skeletonize  # slow to import, and most data is no sheet

        ink = image < 175
        left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
        side = max(width, height, 1)
        path = skeletonize(ink[top : top + max(height, 1), left : left + max(width, 1)])
        band = cv2.dilate(path.astype(np.uint8), np.ones((3, 3), np.uint8))
        found = cv2.HoughLinesP(band, 1, np.pi / 120, side // 3, None, side // 3, 2)
        ends = np.zeros((1, 4)) if found is None else found.reshape(-1, 4)
        # A blot has much ink and little path.
        length = max(np.count_nonzero(path), np.count_nonzero(ink) * size / (0.06 * side))
        return cls(
            length * size / side,
            float(np.hypot(*(ends[:, :2] - ends[:, 2:]).T).max(initial=0)) * size / side,
        )


def are_cancelled(shapes: Sequence[Shape], labels: Sequence[str], writers: Sequence[str]) -> Array:
    """Each is compared with the others of its label, allowing for how large its writer writes."""
    values = np.log(np.reshape(shapes, (-1, 2)) + 0.05)
    unusual = values - _medians(values, labels)
    length, straight = np.exp(unusual - _medians(unusual, writers)).T
    is_across = (values[:, 1] > np.log(_ACROSS)) & (straight > _LONGER)
    is_added = (length > _ADDED) | (straight > _FAR_LONGER)
    return np.asarray((length > _TANGLED) | (is_across & is_added))


def _medians(values: Array, keys: Sequence[str]) -> Array:
    medians, groups = np.zeros_like(values), np.array(keys)
    for key in set(keys):
        medians[groups == key] = np.median(values[groups == key], axis=0)
    return medians
