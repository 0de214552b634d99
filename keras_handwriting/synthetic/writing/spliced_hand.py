"""New words in real hands: lines are cut between their letters, and the pieces joined anew."""

from collections import defaultdict
from itertools import pairwise

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.written import (
    CAPITAL,
    Written,
    in_a_row,
    pick,
    resized,
    trimmed,
)

_SMALL = 0.48 * CAPITAL  # pieces are scaled so that an n is this high
_SMALL_LETTERS = frozenset("acemnorsuvwx")
_UNTAILED = _SMALL_LETTERS | frozenset("bdhikltABCDEHKLMNORTUVW")  # these stand on the baseline
_SMALLEST = 8  # pixels of that height, below which the cuts are too coarse
_INKED = 70
_LONGEST_PIECE = 4
_SLANTS = np.arange(-0.3, 1.0, 0.13)

Pieces = dict[str, list[Written]]


def cut_up(ink: Array, text: str, columns: Array, sure: Array) -> Pieces:
    """The runs of up to four letters in a real line, upright and at one size.

    `columns` has the middle of each character, and `sure` whether a model could read it there.
    """
    ink, columns = _upright(np.where(ink > 30, ink, 0), columns)
    if ink.max() <= _INKED:
        return {}
    edges = _edges(ink, text, columns)
    extents = np.array([_extent(ink[:, left:right]) for left, right in pairwise(edges)])
    is_small = sure & [symbol in _SMALL_LETTERS for symbol in text]
    stands = sure & [symbol in _UNTAILED for symbol in text]
    if not is_small.any():
        return {}
    small = float(np.median(np.diff(extents[is_small])))
    if small < _SMALLEST:
        return {}
    # A small letter that is far too tall has been cut with a part of its neighbour.
    usable = sure & ~(is_small & (np.diff(extents)[:, 0] > 1.6 * small)) & (np.diff(edges) > 2)
    zoom, pieces = _SMALL / small, defaultdict(list)
    scaled = resized(ink, zoom, zoom)
    for start in range(len(text)):
        nearest = np.argsort(np.abs(np.flatnonzero(stands) - start))[:5]
        baseline = zoom * float(np.median(extents[stands][nearest, 1]))
        for end in range(start + 1, min(start + _LONGEST_PIECE, len(text)) + 1):
            if text[end - 1] == " " or not usable[end - 1]:
                break
            area = scaled[:, round(zoom * edges[start]) : round(zoom * edges[end])]
            pieces[text[start:end]].append(Written(area, round(baseline)))
    return pieces


class SplicedHand:
    """Writes with one writer's `pieces`. What they never wrote comes from `others`, or a pen."""

    def __init__(self, pieces: Pieces, others: Pieces, rng: Rng) -> None:
        self._pieces, self._others, self._rng = pieces, others, rng
        self._pen, self._space = PenHand(rng), rng.uniform(0.25, 0.8) * CAPITAL
        self._slant = pick(rng, (0, rng.uniform(0, 0.5)))

    def __call__(self, text: str) -> Written:
        rng, parts, gaps = self._rng, [], []
        for word in text.split():
            gap = self._space * rng.uniform(0.7, 1.3)
            while word:
                runs = [word[:count] for count in range(1, _LONGEST_PIECE + 1)]
                run = pick(rng, [one for one in runs if one in self._pieces][-2:] or [word[0]])
                found = self._pieces.get(run) or self._others.get(run)
                parts.append(pick(rng, found) if found else self._pen(run))
                gaps.append(gap)
                word = word[len(run) :]
                gap = pick(rng, (0, 0, -1)) if (run + word[:1]).isalpha() else rng.uniform(0, 6)
        line = trimmed(*in_a_row(parts, gaps))
        return Written(_slanted(line.ink, self._slant, len(line.ink) / 2), line.baseline)


def _slanted(ink: Array, slant: float, middle: float) -> Array:
    """Leaning to the right about the row `middle`, with half the height added at each side."""
    matrix = np.array([[1, -slant, len(ink) // 2 + slant * middle], [0, 1, 0]])
    return np.asarray(cv2.warpAffine(ink, matrix, (ink.shape[1] + len(ink), len(ink))))


def _upright(ink: Array, columns: Array) -> tuple[Array, Array]:
    """Without slant, stems fall into few columns, and letters can be cut apart straight."""
    middle = float(ink.sum(axis=1).argmax())
    trials = (_slanted(ink, -slant, middle) for slant in _SLANTS)
    best = max(trials, key=lambda one: np.square(one.sum(axis=0, dtype=np.float32)).sum())
    return best, np.clip(columns + len(ink) // 2, 1, best.shape[1] - 2)


def _edges(ink: Array, text: str, columns: Array) -> Array:
    """The thinnest column between each two characters. A word ends where its ink does."""
    weights = ink.sum(axis=0) / 255
    inked = np.flatnonzero(ink.max(axis=0) > _INKED)
    reach = len(ink) * 0.6
    ends = [columns[0] - 2 * reach, *columns, columns[-1] + 2 * reach]
    edges = []
    for (left, right), (before, after) in zip(pairwise(ends), pairwise(f" {text} "), strict=True):
        if before == " ":
            left = max(left, right - 2 * reach)
        elif after == " ":
            right = min(right, left + 2 * reach)
        span = np.arange(int(0.8 * left + 0.2 * right), int(0.2 * left + 0.8 * right) + 1)
        span = span.clip(inked[0], inked[-1])
        aim = right if before == " " else left if after == " " else (left + right) / 2
        pull = 0.02 if " " in (before, after) else 0.2
        edges.append(span[np.argmin(weights[span] + pull * np.abs(span - aim))])
    return np.maximum.accumulate(edges)


def _extent(ink: Array) -> tuple[int, int]:
    rows = np.flatnonzero(ink.max(axis=1, initial=0) > 90)
    return (int(rows[0]), int(rows[-1]) + 1) if len(rows) else (0, 0)
