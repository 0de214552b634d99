"""A writer made from real single characters, set side by side."""

from collections.abc import Mapping, Sequence

import numpy as np

from edge.imaging.arrays import Array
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
    trimmed,
)

Glyphs = Mapping[str, Sequence[Array]]  # tight bitmaps as tall as a capital, bright on black


class GlyphHand:
    """Signs that `glyphs` lacks come from pen paths."""

    def __init__(self, glyphs: Glyphs, rng: Rng) -> None:
        self._glyphs, self._rng, self._signs = glyphs, rng, PenHand(rng, cursive=0)
        self._gap = pick(rng, (rng.uniform(-5, 3), rng.uniform(-2, 6), rng.uniform(2, 13)))
        self._stretch, self._unsteady = rng.uniform(0.7, 1.15), rng.uniform(0.4, 1.5)
        self._softness = rng.uniform(0.7, 1.5) if rng.random() < 0.6 else 0
        self._raises_points = rng.random() < 0.12

    def __call__(self, text: str) -> Written:
        rng, pieces, gaps = self._rng, [], []
        for before, symbol in zip(" " + text, text, strict=False):
            if symbol == " ":
                continue
            gap = self._gap + rng.normal(0, 1.5)
            if before == " ":
                gap = rng.uniform(0.5, 1.1) * CAPITAL + 1.6 * max(self._gap, 0)
            elif {before, symbol} & set(".,:-'1I"):  # these would vanish into a neighbour
                gap = max(gap / 1.5, -3 if "," in (before, symbol) else -1)
            pieces.append(unsteady(self._piece(symbol), self._unsteady, rng))
            gaps.append(gap - 4 * ("/" in (before, symbol) and before != " "))
        line = in_a_row(pieces, gaps)
        if not self._softness:
            return line
        return trimmed(in_one_pen(np.pad(line.ink, 2), self._softness), line.baseline + 2)

    def _piece(self, symbol: str) -> Written:
        if symbol not in self._glyphs:
            ink, baseline = self._signs(symbol)
            raised = self._rng.uniform(0.2, 0.55) * (symbol == "." and self._raises_points)
            return Written(ink, baseline + round(raised * CAPITAL))
        glyph = pick(self._rng, self._glyphs[symbol])
        zoom = CAPITAL / len(glyph)
        if symbol == "0" and self._rng.random() < 0.2:  # quick writers shrink their zeros
            zoom *= self._rng.uniform(0.6, 0.9)
        ink = resized(glyph, min(zoom * self._stretch, 1.5 * CAPITAL / glyph.shape[1]), zoom)
        return Written(ink, len(ink) + round((CAPITAL - len(ink)) * self._rng.uniform(0, 0.6)))
