"""A writer made from pen paths, with their own letter forms, joins, slant and haste."""

import unicodedata
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic import digit_shapes
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing import latin_shapes
from keras_handwriting.synthetic.writing.written import CAPITAL, Written, pick, tail_length, trimmed

_TOP, _SMALL_TOP, _BASELINE, _BOTTOM = 0, 4, 10, 14
_APART, _BRACKETS = frozenset(".,:_()[]"), "()[]{}"
_FINE = 2  # strokes are drawn at this multiple of the resolution
_STEPS = np.linspace(0, 1, 4, endpoint=False)[:, None] ** np.arange(4)
_THROUGH_KNOTS = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
_CUTTING_CORNERS = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6

Knots = list[complex]  # x + iy


class _Form(NamedTuple):
    lead: Knots
    strokes: list[Knots]
    tail: Knots
    later: list[Knots]


class PenHand:
    """`cursive` runs from 0, separate print letters, to 1, joined and looped ones."""

    def __init__(self, rng: Rng, cursive: float | None = None) -> None:
        self._rng = rng
        self._cursive = rng.uniform(-0.1, 1.05) if cursive is None else cursive
        self._joins = np.clip(rng.normal(1.35 * self._cursive - 0.05, 0.2), 0, 0.98)
        small = rng.uniform(0.36, 0.66) * CAPITAL
        self._levels = [-CAPITAL, -small, 0, rng.uniform(0.3, 0.75) * CAPITAL]
        self._unit = small / 6 * log_uniform(rng, 0.7, 1.45)
        self._tall_unit = CAPITAL / 10 * log_uniform(rng, 0.7, 1.2)
        self._gap = rng.uniform(0.6, 2.6 if rng.random() < 0.85 else 4.5) * self._unit
        self._space = rng.uniform(0.25, 0.95) * CAPITAL + self._gap
        self._aside = rng.uniform(0, 0.45) * CAPITAL  # more room beside a point or a sign
        self._slant = rng.normal(0.08 + 0.15 * self._cursive, 0.16)
        self._unsteady = rng.uniform(0.4, 1.3)
        haste = rng.uniform(0, 1.15)
        self._curve = _STEPS @ (_THROUGH_KNOTS + haste * (_CUTTING_CORNERS - _THROUGH_KNOTS))
        self._nib = _nib(min(1.2 * self._unit + 0.3, 0.26 * small, 3.7), rng)
        self._dot = pick(rng, (2, 2, 3, 4))
        self._tail = tail_length(rng)
        self._bracket = log_uniform(rng, 0.75, 1.5)
        self._habits: dict[str, list[_Form]] = {}

    def __call__(self, text: str) -> Written:
        rng, strokes, later = self._rng, list[Knots](), list[Knots]()
        x, level, tail, before = 0.0, 0.0, None, " "
        shakes = (rng.standard_normal((len(text), 4)) * self._unsteady).tolist()
        for symbol, (gap, rise, size, lean) in zip(text, shakes, strict=True):
            if symbol == " ":
                x, tail, before = x + self._space * np.exp(0.2 * gap), None, symbol
                continue
            form = self._form(symbol)
            is_zeros = symbol + before == "00"
            chance = self._joins * (
                symbol.islower() or is_zeros or 0.3 * (symbol + before).isdigit()
            )
            joins = tail is not None and rng.random() < chance
            x += max(self._gap * (1 + 0.3 * gap), 4 * (not (symbol + before).isalnum()))
            if {symbol, before} & _APART and before != " ":
                x += self._aside * rng.uniform(0, 1)
            level = 0.6 * level + 0.55 * rise
            turn = complex(1 + 0.08 * size, 0.05 * lean)
            origin = complex(x, level)
            moved = [[origin + knot * turn for knot in one] for one in form.strokes]
            if joins or (before == " " and rng.random() < 0.5 * self._cursive):
                moved[0] = [origin + knot * turn for knot in form.lead] + moved[0]
            if joins and tail is not None:
                strokes[-1] += tail + moved.pop(0)
            strokes += moved
            later += [[origin + knot * turn for knot in one] for one in form.later]
            is_joined_capital = symbol.isupper() and rng.random() < 0.3
            may_join = symbol.islower() or symbol in "025" or is_joined_capital
            tail = [origin + knot * turn for knot in form.tail] if may_join else None
            x += max(knot.real for one in form.strokes for knot in one) * turn.real
            if symbol.isupper() and form.later:
                x = max(x, later[-1][-1].real - 2)
            before = symbol
        return self._drawn(strokes + later)

    def _form(self, symbol: str) -> _Form:
        """People keep to one form of a letter, and now and then use a second."""
        habits = self._habits.setdefault(symbol, [])
        if not habits or (len(habits) < 2 and self._rng.random() < 0.15):
            habits.append(self._new_form(symbol))
        return habits[-1 if self._rng.random() < 0.4 else 0]

    def _new_form(self, symbol: str) -> _Form:
        rng, (letter, *marks) = self._rng, list(unicodedata.normalize("NFD", symbol))
        forms = _forms(letter)
        place = rng.normal(self._cursive, 0.28) if letter.isalpha() else rng.random()
        place = abs(place) if place < 1 else abs(2 - place)
        form = forms[min(int(place * len(forms)), len(forms) - 1)]
        for mark in marks:
            form = _accented(form, mark, letter, rng)
        unit = (self._unit if letter.islower() else self._tall_unit) * np.exp(rng.normal(0, 0.13))
        levels = np.array(self._levels) * np.exp(rng.normal(0, [0.09, 0.09, 0, 0.15]))
        if letter == "." and rng.random() < 0.2 + 0.4 * bool(self._tail):  # raised, as some do
            levels[2] = rng.uniform(-0.7, -0.1) * CAPITAL
        if letter == "0" and rng.random() < 0.3:  # quick writers shrink their zeros
            levels[0] *= rng.uniform(0.55, 0.9)
        if not letter.islower():
            levels[1] = 0.6 * levels[0]
        if self._tail and letter in "79":
            levels[1:3] = 0.4 * levels[0], self._tail * rng.uniform(0.6, 1.2) * CAPITAL
        elif self._tail and letter in "345" and rng.random() < 0.3:
            levels[2] = 0.4 * self._tail * CAPITAL
        elif self._tail and letter in "68" and rng.random() < 0.5:
            levels[:2] *= 1 + 0.5 * self._tail
        parts = [form.lead, form.tail, *form.strokes, *form.later]
        knots = np.array([knot for part in parts for knot in part])
        waves = rng.normal(0, 0.45, (2, 3))
        bends = np.sin(waves[:, :1] * knots.real + waves[:, 1:2] * knots.imag + 9 * waves[:, 2:])
        knots = knots + rng.normal(0, 0.4) * bends[0] + 1j * rng.normal(0, 0.35) * bends[1]
        heights = np.interp(
            knots.imag,
            [_TOP - 5, _TOP, _SMALL_TOP, _BASELINE, _BOTTOM],
            [1.45 * levels[0], *levels],
        )
        if letter in _BRACKETS:
            heights = (heights + 0.3 * CAPITAL) * self._bracket - 0.3 * CAPITAL
        points = iter((knots.real * unit + 1j * heights).tolist())
        lead, tail, *rest = ([next(points) for _ in part] for part in parts)
        return _Form(lead, rest[: len(form.strokes)], tail, rest[len(form.strokes) :])

    def _drawn(self, strokes: list[Knots]) -> Written:
        if not strokes:
            raise LookupError("nothing to write")
        # Repeating each stroke's ends makes the curve reach them.
        knots = np.array([knot for one in strokes for knot in (one[0], *one, one[-1], one[-1])])
        shake = self._rng.standard_normal(2 * len(knots)).view(complex)
        knots += shake * (0.42 * self._unsteady)
        windows = np.lib.stride_tricks.sliding_window_view(knots, 4)
        path = np.einsum("nk,sk->ns", windows, self._curve).ravel()
        points = np.stack([path.real - self._slant * path.imag, path.imag], axis=1)
        corner = points.min(axis=0) - 5
        pixels = ((points - corner) * _FINE).astype(np.int32)
        width, height = (pixels.max(axis=0) // _FINE + 6).tolist()
        canvas, start, lines = np.zeros((height * _FINE, width * _FINE), np.uint8), 0, []
        for one in strokes:
            lines.append(pixels[4 * start : 4 * (start + len(one)) - 2])
            start += len(one) + 3
        cv2.polylines(canvas, lines, False, 255)
        for line in (line for line in lines if len(line) < 8 and np.ptp(line, 0).max() < 8):
            cv2.circle(canvas, line[0].tolist(), self._dot, 255, cv2.FILLED)
        ink = cv2.resize(cv2.dilate(canvas, self._nib), (width, height), None, 0, 0, cv2.INTER_AREA)
        return trimmed(ink, -corner[1])


def _nib(widest: float, rng: Rng) -> Array:
    """Round as a ballpoint's, or flat as a fountain pen's."""
    y, x = np.mgrid[-4:5, -4:5] + rng.uniform(-0.5, 0.5, (2, 1, 1))
    turned = (x + 1j * y) * np.exp(1j * rng.normal(0.7, 0.5))
    long = log_uniform(rng, 1.2, widest)
    short = max(long * min(rng.uniform(0.4, 1.8), 1), 1)
    return np.asarray((turned.real / long) ** 2 + (turned.imag / short) ** 2 <= 1, np.uint8)


def _accented(form: _Form, mark: str, letter: str, rng: Rng) -> _Form:
    is_below = mark == "\u0327"
    shapes = _parsed(latin_shapes.CEDILLA if is_below else latin_shapes.ACCENTS[mark])
    width = max(knot.real for one in form.strokes for knot in one)
    shift = complex(width / 2 - 2 + rng.normal(0.3, 0.6), -4 * (letter.isupper() and not is_below))
    accent = [[knot + shift for knot in one] for one in shapes[rng.integers(len(shapes))].strokes]
    return form._replace(later=accent + ([] if letter == "i" else form.later))


@cache
def _forms(symbol: str) -> list[_Form]:
    if not symbol.isdigit():
        shapes = latin_shapes.SMALL_LETTERS | latin_shapes.CAPITALS | latin_shapes.SIGNS
        return _parsed(shapes[symbol])
    forms = []
    for form in _parsed(",".join(digit_shapes.SHAPES[symbol])):
        left = min(knot.real for one in form.strokes for knot in one)
        strokes = [
            [complex(0.75 * (knot.real - left), knot.imag * _BASELINE / 9) for knot in one]
            for one in form.strokes
        ]
        forms.append(form._replace(strokes=strokes))
    return forms + _parsed(latin_shapes.QUICK_DIGITS[symbol])


@cache
def _parsed(shapes: str) -> list[_Form]:
    def knots(text: str) -> Knots:
        return [complex(int(x, 16), int(y, 16)) for x, y in map(tuple, text.split())]

    forms = []
    for shape in shapes.split(","):
        shape, _, later = shape.partition("+")
        shape, _, tail = shape.partition(">")
        lead, _, shape = shape.rpartition("<")
        strokes = [[knots(one) for one in part.split("|") if one] for part in (shape, later)]
        forms.append(_Form(knots(lead), strokes[0], knots(tail), strokes[1]))
    return forms
