"""Connected pieces of ink, found from runs of pixels in plain NumPy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edge.imaging.arrays import Array, dilate
from edge.imaging.boxes import Box, around


@dataclass(frozen=True)
class Pieces:
    """Piece `i` has the edges `boxes[i]` and `masses[i]` pixels, marked `i + 1` in `labels`."""

    labels: Array
    boxes: Array
    masses: Array

    def __len__(self) -> int:
        return len(self.masses)

    @cached_property
    def widths(self) -> Array:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @cached_property
    def heights(self) -> Array:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @cached_property
    def at_edge(self) -> Array:
        """Which pieces the image's border may have cut."""
        height, width = self.labels.shape
        touching: Array = (self.boxes[:, :2] <= 0) | (self.boxes[:, 2:] >= (width, height))
        return touching[:, 0] | touching[:, 1]

    def around(self, chosen: Array) -> Box:
        return around(self.boxes[chosen].tolist())

    def gaps(self, box: Box) -> tuple[Array, Array]:
        """Each piece's distance from `box`, across and down; negative where they overlap."""
        left, top, right, bottom = self.boxes.T
        across = np.maximum(left, box.left) - np.minimum(right, box.right)
        return across, np.maximum(top, box.top) - np.minimum(bottom, box.bottom)

    def holding(self, mask: Array) -> Array:
        """Which pieces have a pixel in `mask`."""
        found = np.zeros(len(self) + 1, bool)
        found[self.labels[mask]] = True
        return found[1:]

    def only(self, chosen: Array) -> "Pieces":
        if chosen.all():
            return self
        numbers = np.append(0, np.cumsum(chosen) * chosen).astype(np.int32)
        return Pieces(numbers.take(self.labels), self.boxes[chosen], self.masses[chosen])

    def cut_out(self, ink: Array, chosen: Array) -> Array:
        """The ink of the chosen pieces alone, with their soft outlines, tightly cropped."""
        area = self.around(chosen).grown(2, (ink.shape[1], ink.shape[0])).slices
        keep = np.zeros(len(self) + 1, bool)
        keep[1:][chosen] = True
        alone: Array = ink[area] * dilate(keep.take(self.labels[area]))
        return alone


def find_pieces(mask: Array) -> Pieces:
    """The 8-connected pieces of a boolean image."""
    height, width = mask.shape
    stride = width + 2
    padded = np.zeros((height, stride), bool)
    padded[:, 1:-1] = mask
    flat = padded.ravel()
    changes = (flat[1:] != flat[:-1]).nonzero()[0]
    starts, ends = changes[0::2], changes[1::2]

    # Each run touches a range of the runs in the row above it.
    first = np.searchsorted(ends, starts - stride)
    counts = np.maximum(np.searchsorted(starts, ends - stride, "right") - first, 0)
    below = np.repeat(np.arange(len(starts)), counts)
    above = np.arange(len(below)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    root = _merged(len(starts), above, below)
    roots = (root == np.arange(len(root))).nonzero()[0]
    piece = roots.searchsorted(root)

    rows, lefts, lengths = starts // stride, starts % stride, ends - starts
    boxes = np.zeros((4, len(roots)), np.intp)
    boxes[0], boxes[1] = width, rows[roots]
    np.minimum.at(boxes[0], piece, lefts)
    np.maximum.at(boxes[2], piece, lefts + lengths)
    np.maximum.at(boxes[3], piece, rows + 1)
    labels = np.zeros(mask.shape, np.int32)
    labels[mask] = np.repeat(piece + 1, lengths)
    return Pieces(labels, boxes.T, np.bincount(piece, lengths, len(roots)))


def _merged(count: int, ones: Array, others: Array) -> Array:
    """For each of `count` nodes, the lowest node that the links join it to."""
    root = np.arange(count)
    while np.count_nonzero((one := root[ones]) != (other := root[others])):
        np.minimum.at(root, np.maximum(one, other), np.minimum(one, other))
        while np.count_nonzero((higher := root[root]) != root):
            root = higher[higher]
    return root
