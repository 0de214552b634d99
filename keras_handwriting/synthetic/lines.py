"""Lines of numbers in one writer's slant and pen, and lines that are no numbers."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box, bounds
from edge.imaging.picture import Picture
from edge.imaging.pieces import find_pieces
from edge.layout.ink_lines import find_ink_lines
from edge.recognition.beam import UNKNOWN
from edge.recognition.frames import frame_line
from edge.runtime.card import Frame
from keras_handwriting.synthetic import digit_shapes, glyphs, pen, scenes
from keras_handwriting.synthetic.glyphs import Rng

_DIGITS = "0123456789"


def number_text(rng: Rng, longest: int = 9) -> str:
    """Digits with runs and leading zeros, often with separators or a sign."""
    digits: list[str] = []
    for _ in range(rng.integers(1, longest + 1)):
        repeats = digits and rng.random() < 0.15
        digits.append(digits[-1] if repeats else _DIGITS[max(int(rng.integers(-1, 10)), 0)])
    for symbol, chance in ((".", 0.35), (".", 0.06), ("-", 0.04)):
        place = int(rng.integers(1, len(digits) + 1))
        if rng.random() < chance and all(map(str.isdigit, digits[place - 1 : place + 1])):
            digits.insert(place, symbol)
    start = "-" if rng.random() < 0.12 else "." if rng.random() < 0.02 else ""
    return start + "".join(digits)


class LineWriter:
    """Writes with real digits, given as bright-on-black bitmaps, and with generated shapes.

    `letters` are pen paths of other scripts, for the characters that a number must not hold.
    """

    def __init__(
        self, bitmaps: Array, labels: Sequence[str], letters: Sequence[Array] = ()
    ) -> None:
        self._bitmaps, self._letters = bitmaps, letters
        self._members = {digit: np.flatnonzero(np.array(labels) == digit) for digit in _DIGITS}
        self._traced: dict[int, Array] = {}

    def framed(self, frame: Frame, rng: Rng, photographed: float = 0.2) -> tuple[Array, str]:
        """A model's input with its label. Some lines are photographed, and pass the ink finder."""
        text = self._any_text(rng)
        draw = rng.random()
        if draw < photographed and (ink := _found_whole(self.scene(text, rng))) is not None:
            return frame_line(ink, frame)[..., None], text
        if draw > 0.55 and UNKNOWN not in text:
            return frame_line(self.pasted(text, rng), frame)[..., None], text
        points, shape = _placed(self.path(text, rng), 28, 3)
        width = pen.uneven_width(points, 28 * pen.log_uniform(rng, 0.04, 0.13), 28, rng)
        return frame_line(pen.draw(points, width, shape), frame)[..., None], text

    def scene(self, text: str, rng: Rng) -> scenes.Scene:
        size = rng.uniform(24, 46)
        points, shape = _placed(self.path(text, rng), size, size * rng.uniform(0.1, 0.6))
        around = Box(*points.min(axis=0).astype(int), *points.max(axis=0).astype(int) + 1)
        return scenes.written(points, size, rng, shape, around, widths=(0.03, 0.12))

    def path(self, text: str, rng: Rng) -> Array:
        """The pen's path along `text`, whose digits are about 1 high."""
        slant, stretch = rng.normal(0.1, 0.17), np.exp(rng.normal(0, 0.15))
        gap = rng.choice(
            [rng.uniform(-0.05, 0.2), rng.uniform(0.12, 0.45), rng.uniform(0.3, 1.1)],
            p=[0.35, 0.45, 0.2],
        )
        generated, wobble = rng.choice([0.1, 0.5, 1]), rng.uniform(0.02, 0.11)
        sideways = UNKNOWN in text and rng.random() < 0.2
        parts, x, level = [], 0.0, 0.0
        for symbol, before in zip(text, " " + text, strict=False):
            if symbol in ".-":
                glyph = _separator(rng) if symbol == "." else _minus(rng)
            else:
                glyph = (
                    self._letter(rng, sideways)
                    if symbol == UNKNOWN
                    else self._digit(symbol, generated, rng)
                )
                glyph = glyph * (stretch, 1) * np.exp(rng.normal(0, 1.3 * wobble))
                if symbol == "0" and rng.random() < 0.15:  # quick writers shrink their zeros
                    glyph = glyph * rng.uniform(0.6, 0.9) + (0, rng.uniform(0, 0.15))
                level = 0.6 * level + rng.normal(0, 0.6 * wobble)
            # Round digits may touch and overlap; a stem or a point would vanish into its neighbour.
            pair = {symbol, before}
            nearest = 0.16 if pair & set(".-") or pair == {"1"} else 0.08 if "1" in pair else -0.1
            x += max(rng.normal(gap, 0.04 + 0.2 * gap), nearest) + (
                rng.random() < 0.02
            ) * rng.uniform(0.7, 2)
            parts.append(glyph + np.array([x - glyph[:, 0].min(), level]))
            x += float(np.ptp(glyph[:, 0]))
        line: Array = np.concatenate(parts) @ np.array([[1, rng.normal(0, 0.03)], [-slant, 1]])
        return line

    def pasted(self, text: str, rng: Rng) -> Array:
        """`text` from the bitmaps as they are, with their own pens."""
        canvas = np.zeros((44, 60 * len(text) + 20), np.float32)
        gap, x = rng.choice([rng.uniform(-1, 4), rng.uniform(2, 14)]), 6
        for symbol, before in zip(text, " " + text, strict=False):
            if symbol in ".-":
                points = (_separator(rng) if symbol == "." else _minus(rng)) * 20 + 16
                ink = pen.draw(points, rng.uniform(1.8, 4), (36, 32))
            else:
                side = round(rng.normal(28, 1.5))
                bitmap = Image.fromarray(self._bitmaps[rng.choice(self._members[symbol])])
                ink = np.pad(
                    np.asarray(bitmap.resize((side, side))) / np.float32(255),
                    ((max(16 - side // 2, 0), 0), (0, 0)),
                )
            box = bounds(ink > 0.25)
            ink = ink[:38, box.slices[1]] if box else ink[:38]
            pair = {symbol, before}
            nearest = 2 if pair & set(".-") else 1 if pair == {"1"} else 0 if "1" in pair else -2
            x += round(max(rng.normal(gap, 1.5), nearest))
            top = int(np.clip(rng.normal(3, 1), 0, 6))
            area = canvas[top : top + len(ink), x : x + ink.shape[1]]
            np.maximum(area, ink, out=area)
            x += ink.shape[1]
        return canvas

    def _any_text(self, rng: Rng) -> str:
        draw, text = rng.random(), number_text(rng)
        if draw < 0.07:
            return UNKNOWN * int(rng.integers(1, 7))
        if draw < 0.11:
            place = int(rng.integers(len(text) + 1))
            return text[:place] + UNKNOWN + text[place:]
        return text

    def _digit(self, digit: str, generated: float, rng: Rng) -> Array:
        if rng.random() < generated:
            return digit_shapes.digit(digit, rng, slant=rng.normal(0, 0.05))
        index = int(rng.choice(self._members[digit][:1500]))
        if index not in self._traced:
            self._traced[index] = _upright(glyphs.traced(self._bitmaps[index]))
        return self._traced[index]

    def _letter(self, rng: Rng, sideways: bool) -> Array:
        if sideways:
            upright = self._digit(rng.choice(list("23456789")), 0.5, rng)
            return np.asarray(upright[:, ::-1] * rng.permutation([1, -1]))
        if self._letters and rng.random() < 0.75:
            return glyphs.distorted(
                self._letters[int(rng.integers(len(self._letters)))], rng, 0, 0.6
            )
        return glyphs.scribble(rng) if rng.random() < 0.3 else glyphs.invented_letter(rng)


def _found_whole(scene: scenes.Scene) -> Array | None:
    """The line as the device finds it, unless it lost a piece: the label would then be untrue."""
    page, whole = find_ink_lines(Picture(scene.photo)), bounds(scene.ink > 0.5)
    if len(page.lines) != 1 or whole is None:
        return None
    seen = np.asarray(Image.fromarray(page.seen).resize(scene.photo.size))
    is_kept = find_pieces(scene.ink > 0.25).holding(seen > 0.3)
    ends_agree = np.abs(np.subtract(page.lines[0].box, whole)).max() < 0.15 * whole.height
    return page.lines[0].ink if ends_agree and is_kept.all() else None


def _upright(points: Array) -> Array:
    """Take out most of a glyph's own slant, so that the line's writer can put in theirs."""
    (_, lean), (_, spread) = np.cov(points.T, ddof=0)
    return glyphs.normalised(points @ np.array([[1, 0], [-0.8 * lean / max(spread, 0.03), 1]]))


def _separator(rng: Rng) -> Array:
    """A point or a comma."""
    start = np.array([0, rng.uniform(0.25, 0.52)])
    if rng.random() < 0.6:
        return glyphs.stroke([start, start + rng.normal(0, 0.025, 2)])
    tail = np.array([rng.uniform(-0.15, 0.03), rng.uniform(0.12, 0.35)])
    return glyphs.stroke([start, start + tail * (0.1, 0.5), start + tail])


def _minus(rng: Rng) -> Array:
    minus: Array = glyphs.dash(rng) * rng.uniform(0.3, 0.8) + (0, rng.normal(0.02, 0.09))
    return minus


def _placed(path: Array, size: float, margin: float) -> tuple[Array, tuple[int, int]]:
    points = (path - path.min(axis=0)) * size + margin
    width, height = (points.max(axis=0) + margin + 1).astype(int).tolist()
    return points, (height, width)
