"""A piece of writing as a bitmap, and what every hand does with such pieces."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng

CAPITAL = 30  # every hand's capitals are about this many pixels high
_INKED = 70
Item = TypeVar("Item")


class Written(NamedTuple):
    ink: Array  # uint8, bright on black
    baseline: int  # the row that the letters stand on


# Writes any text in one style, or raises LookupError if it lacks a character.
Hand = Callable[[str], Written]


def pick(rng: Rng, items: Sequence[Item]) -> Item:
    """`rng.choice` without its conversion to an array, which takes most of its time."""
    return items[int(rng.random() * len(items))]


def weighted(rng: Rng, shares: dict[Item, float]) -> Item:
    left = rng.random() * sum(shares.values())
    for item, share in shares.items():
        if (left := left - share) <= 0:
            return item
    return item


def tail_length(rng: Rng) -> float:
    """How far a writer's 7 and 9 hang below the line, in capitals. Most stand on it."""
    return rng.uniform(0.25, 1.3) if rng.random() < 0.16 else 0.0


def trimmed(ink: Array, baseline: float = 0) -> Written:
    left, top, width, height = cv2.boundingRect((ink > _INKED).view(np.uint8))
    if not width:
        raise LookupError("no ink")
    top, left = max(top - 1, 0), max(left - 1, 0)
    return Written(ink[top : top + height + 2, left : left + width + 2], round(baseline) - top)


def placed(pieces: Sequence[Written], lefts: Sequence[float]) -> Written:
    """The pieces on one baseline, each from its own column."""
    columns = [round(left - min(lefts)) for left in lefts]
    above = max(piece.baseline for piece in pieces)
    below = max(len(piece.ink) - piece.baseline for piece in pieces)
    width = max(left + piece.ink.shape[1] for piece, left in zip(pieces, columns, strict=True))
    line = np.zeros((above + below, width), np.uint8)
    for (ink, baseline), left in zip(pieces, columns, strict=True):
        area = line[above - baseline :, left:][: len(ink), : ink.shape[1]]
        np.maximum(area, ink, out=area)
    return Written(line, above)


def in_a_row(pieces: Sequence[Written], gaps: Sequence[float]) -> Written:
    """The pieces on one baseline, each after its gap."""
    lefts, right = [], 0.0
    for piece, gap in zip(pieces, gaps, strict=True):
        lefts.append(right + gap)
        right += gap + piece.ink.shape[1]
    return placed(pieces, lefts)


def resized(ink: Array, across: float, down: float) -> Array:
    size = (max(round(ink.shape[1] * across), 1), max(round(len(ink) * down), 1))
    method = cv2.INTER_AREA if max(across, down) < 0.7 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(ink, size, interpolation=method))


def in_one_pen(ink: Array, softness: float) -> Array:
    """Only the ridge of each stroke, so that bold and fine strokes get about the same width."""
    blurred = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), softness)
    ridge = np.maximum(cv2.dilate(blurred, np.ones((3, 3), np.uint8)), 45)
    return np.asarray(np.clip((blurred / ridge - 0.62) * (255 / 0.3), 0, 255).astype(np.uint8))


def noise_field(shape: tuple[int, int], cell: tuple[float, float], rng: Rng) -> Array:
    """Smooth noise of about unit strength, which changes over `cell` pixels (down, across)."""
    knots = (int(shape[0] / cell[0]) + 1, int(shape[1] / cell[1]) + 2)
    coarse = rng.standard_normal(knots, np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC))
