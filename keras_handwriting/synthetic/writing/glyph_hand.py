"""A writer made from real single characters, set side by side."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.data import Examples
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.font_hand import unsteady
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.written import (
    CAPITAL,
    Written,
    in_a_row,
    in_one_pen,
    pick,
    resized,
    tail_length,
    trimmed,
    weighted,
)

Glyphs = Mapping[str, Sequence[Array]]  # tight bitmaps as tall as a capital, bright on black


def glyphs_of(examples: Examples) -> Glyphs:
    """From bitmaps that are bright on black already, as MNIST's are."""
    glyphs: dict[str, list[Array]] = {}
    for image, label in zip(examples.images, examples.required_labels(), strict=True):
        glyphs.setdefault(label, []).append(trimmed(np.asarray(image)).ink)
    return glyphs


class GlyphHand:
    """Signs that `glyphs` lacks come from pen paths."""

    def __init__(self, glyphs: Glyphs, rng: Rng) -> None:
        self._glyphs, self._rng, self._signs = glyphs, rng, PenHand(rng, cursive=0)
        self._gap = rng.uniform(*weighted(rng, {(-5, 3): 3, (-2, 6): 3, (2, 12): 3, (10, 22): 1}))
        self._stretch, self._unsteady = rng.uniform(0.7, 1.25), rng.uniform(0.4, 1.5)
        self._joins = self._gap < 6 and rng.random() < 0.2
        self._softness = rng.uniform(0.7, 1.5) if rng.random() < 0.6 else 0
        self._aside, self._tail = rng.uniform(0, 0.4) * CAPITAL, tail_length(rng)
        self._raises_points = rng.random() < 0.22 + 0.4 * bool(self._tail)

    def __call__(self, text: str) -> Written:
        rng, pieces, gaps = self._rng, [], []
        for before, symbol in zip(" " + text, text, strict=False):
            if symbol == " ":
                continue
            gap = self._gap + rng.normal(0, 1.5)
            if before == " ":
                gap = rng.uniform(0.4, 1.0) * CAPITAL + 1.7 * max(self._gap, 0)
            elif {before, symbol} & set(".,:-'"):  # these would vanish into a neighbour
                gap = max(gap / 2, 0) + self._aside * rng.uniform(0, 1)
            elif {before, symbol} & set("1I"):
                gap = max(gap, -1)
            pieces.append(unsteady(self._piece(symbol), self._unsteady, rng))
            gaps.append(gap - 4 * ("/" in (before, symbol) and before != " "))
        line = in_a_row(pieces, gaps)
        if self._joins:
            line = _with_ligatures(line, text.replace(" ", ""), pieces, gaps, rng)
        if not self._softness:
            return line
        return trimmed(in_one_pen(np.pad(line.ink, 2), self._softness), line.baseline + 2)

    def _piece(self, symbol: str) -> Written:
        if symbol not in self._glyphs:
            ink, baseline = self._signs(symbol)
            raised = self._rng.uniform(0.15, 0.7) * (symbol == "." and self._raises_points)
            if symbol in ".:" and self._rng.random() < 0.6:  # as bold as the digits' pen
                ink, baseline = cv2.dilate(np.pad(ink, 1), np.ones((2, 2), np.uint8)), baseline + 1
            return Written(ink, baseline + round(raised * CAPITAL))
        glyph = pick(self._rng, self._glyphs[symbol])
        zoom = CAPITAL / len(glyph)
        if symbol == "0" and self._rng.random() < 0.2:  # quick writers shrink their zeros
            zoom *= self._rng.uniform(0.6, 0.9)
        ink = resized(glyph, min(zoom * self._stretch, 1.5 * CAPITAL / glyph.shape[1]), zoom)
        if self._tail and symbol in "79":
            head = round(0.6 * len(ink))
            stretch = 1 + self._tail * self._rng.uniform(0.6, 1.2) / 0.4
            return Written(np.vstack([ink[:head], resized(ink[head:], 1, stretch)]), len(ink))
        return Written(ink, len(ink) + round((CAPITAL - len(ink)) * self._rng.uniform(0, 0.6)))


def _with_ligatures(
    line: Written, text: str, pieces: list[Written], gaps: list[float], rng: Rng
) -> Written:
    """Quick writers leave the pen down from the top of a 0 or a 5 to the next digit."""
    widths = np.array([piece.ink.shape[1] for piece in pieces])
    middles = np.cumsum(widths + np.array(gaps)) - gaps[0] - widths / 2
    tops = [line.baseline - piece.baseline + 4 for piece in pieces]
    for index in range(len(text) - 1):
        if text[index] in "05" and text[index + 1].isdigit() and gaps[index + 1] < 9:
            ends = [
                (round(middles[one]), tops[one] + pick(rng, (0, 1, 3)))
                for one in (index, index + 1)
            ]
            cv2.line(line.ink, ends[0], ends[1], 230, pick(rng, (1, 2)), cv2.LINE_AA)
    return line
