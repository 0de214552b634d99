"""Writers made from fonts: handwriting fonts made uneven, and print as it is."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.written import (
    CAPITAL,
    Written,
    in_a_row,
    in_one_pen,
    pick,
    trimmed,
)


class Font:
    """With `capitals_only`, the font draws capitals for small letters too, so it lacks those."""

    def __init__(self, path: Path, capitals_only: bool = False) -> None:
        self._path, self._capitals_only = path, capitals_only
        self._letters: dict[str, Written] = {}

    @cached_property
    def symbols(self) -> frozenset[str]:
        with TTFont(self._path, lazy=True) as font:
            symbols = map(chr, font.getBestCmap())
        return frozenset(one for one in symbols if not (self._capitals_only and one.islower()))

    @cached_property
    def _sized(self) -> ImageFont.FreeTypeFont:
        _, top, _, bottom = ImageFont.truetype(self._path, 100).getbbox("HEhl")
        size = 100 * CAPITAL / max(bottom - top, 40) if "H" in self.symbols else 1.3 * CAPITAL
        return ImageFont.truetype(self._path, round(size))

    def draw(self, text: str) -> Written:
        if text in self._letters:
            return self._letters[text]
        if not self.symbols.issuperset(text.replace(" ", "")):
            raise LookupError(text)
        image = Image.new("L", (2 * CAPITAL * (len(text) + 2), 4 * CAPITAL))
        origin = (CAPITAL, 5 * CAPITAL // 2)
        ImageDraw.Draw(image).text(origin, text, 255, self._sized, anchor="ls")
        drawn = trimmed(np.asarray(image), origin[1])
        if len(text) == 1:
            self._letters[text] = drawn
        return drawn


class FontHand:
    """Writes whole words in one font, which keeps their joins, or single letters from several."""

    def __init__(self, fonts: Sequence[Font], rng: Rng, by_letter: bool) -> None:
        self._rng, self._by_letter = rng, by_letter
        self._fonts = [pick(rng, fonts) for _ in range(pick(rng, (1, 2, 4)) if by_letter else 1)]
        self._font_of: dict[str, Font] = {}
        self._unsteady, self._gap = rng.uniform(0.3, 1.3), rng.uniform(-4, 3)
        self._space = rng.uniform(0.3, 1.1) * CAPITAL
        self._softness = rng.uniform(0.8, 1.4) if rng.random() < 0.65 else 0
        # The signs of most fonts are far neater than their letters.
        self._pen = PenHand(rng) if self._softness and rng.random() < 0.7 else None

    def __call__(self, text: str) -> Written:
        rng, pieces, gaps = self._rng, [], []
        for word in text.split():
            parts = list(word) if self._by_letter else re.findall(r"[^\W_]+|.", word)
            for index, part in enumerate(parts):
                pieces.append(self._piece(part))
                gap = self._gap + rng.normal(0, 1) if index else self._space * rng.uniform(0.7, 1.3)
                is_in_word = (parts[max(index - 1, 0)] + part).isalpha()
                gaps.append(gap if is_in_word else max(gap, rng.uniform(1, 4)))
        line = in_a_row(pieces, gaps)
        if not self._softness:
            return line
        return trimmed(in_one_pen(np.pad(line.ink, 2), self._softness), line.baseline + 2)

    def _piece(self, part: str) -> Written:
        if self._pen and not part.isalnum():
            return self._pen(part)
        font = self._font_of.setdefault(
            part if self._by_letter else "", pick(self._rng, self._fonts)
        )
        return unsteady(font.draw(part), self._unsteady / len(part) ** 0.3, self._rng)


def unsteady(piece: Written, amount: float, rng: Rng) -> Written:
    """The piece a little larger or smaller, leaning, and off the baseline."""
    size, stretch, lean, tilt, rise = (rng.standard_normal(5) * amount).tolist()
    height, width = piece.ink.shape
    down, across = np.exp(0.07 * size), np.exp(0.07 * size + 0.08 * stretch)
    lean, tilt = 0.07 * lean, tilt / max(width, 20)
    shift = (max(-lean * height, 0), max(-tilt * width, 0))
    shape = (
        int(across * width + abs(lean) * height) + 1,
        int(down * height + abs(tilt) * width) + 1,
    )
    matrix = np.array([[across, lean, shift[0]], [tilt, down, shift[1]]])
    baseline = down * piece.baseline + shift[1] + tilt * width / 2 + rise
    return Written(cv2.warpAffine(piece.ink, matrix, shape), round(baseline))
