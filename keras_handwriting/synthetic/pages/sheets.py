"""Lay writing out on a flat sheet: paragraphs, lists, forms, tables and scattered notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing.written import noise_field, pick, resized, weighted

_APART = 1.45  # in line heights; items that are further apart than this are separate lines


class Item(NamedTuple):
    """One line's tight ink. `struck` is the part of its width that is struck out, from 0 to 1."""

    ink: Array
    middle: float  # the row around which most of its ink lies, from 0 to 1
    is_print: bool = False
    struck: tuple[float, float] = (0, 0)


class Stock(NamedTuple):
    """What sheets are written from."""

    lines: Sequence[Item]
    short: Sequence[Item]  # numbers and single words
    lone: Sequence[Item]  # single characters
    printed_lines: Sequence[Item]
    printed_short: Sequence[Item]


class Place(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    middle: float
    is_print: bool
    struck_left: float
    struck_right: float


@dataclass
class Sheet:
    """A square of paper. `ink` has the writing and `rules` what else is printed."""

    side: int
    rng: Rng
    places: list[Place] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.ink: Array = np.zeros((self.side, self.side), np.uint8)
        self.rules: Array = np.zeros_like(self.ink)
        self._stretch = log_uniform(self.rng, 0.75, 1.3)
        self._gain = log_uniform(self.rng, 1.5, 5)
        self._unevenness = pick(self.rng, (0, 0, 0, 0.3, 0.78))

    def write(
        self, item: Item, left: float, middle: float, height: float, room: float = 1e9
    ) -> float:
        """Write an item at most `room` wide, and give the column where it ends."""
        zoom = height / max(len(item.ink), 24)  # a dash is not blown up to a line's height
        across = min(zoom * (1 if item.is_print else self._stretch), room / item.ink.shape[1])
        ink = resized(item.ink, across, min(zoom, 1.6 * across))
        x, y = round(left), round(middle - item.middle * len(ink))
        right, bottom = x + ink.shape[1], y + len(ink)
        area = self.ink[max(y, 0) : max(bottom, 0), max(x, 0) : max(right, 0)]
        if area.size:
            shown = ink[max(-y, 0) :, max(-x, 0) :][: len(area), : area.shape[1]]
            # Small writing has as dark a pen as large, and some pens are paler than others.
            gain = min(255 / max(int(ink.max()), 1), self._gain) * (
                1 - self._unevenness * self.rng.random()
            )
            np.maximum(area, cv2.convertScaleAbs(shown, alpha=gain), out=area)
            spare = max(0.7 * height - len(ink), 0) / 2 * (len(item.ink) < 20)
            struck = (x + share * ink.shape[1] for share in item.struck)
            self.places.append(
                Place(x, y - spare, right, bottom + spare, middle, item.is_print, *struck)
            )
        return float(right)

    def rule(self, start: tuple[float, float], end: tuple[float, float], weight: int = 1) -> None:
        one, other = (np.array([start, end]) * 8).astype(int).tolist()
        cv2.line(self.rules, one, other, 255, weight, cv2.LINE_AA, 3)

    def level_rules(self, first: float, pitch: float, weight: int = 1) -> None:
        for y in np.arange(first % pitch, self.side, pitch).tolist():
            self.rule((0, y), (self.side, y), weight)

    def upright_rules(self, first: float, pitch: float, weight: int = 1) -> None:
        for x in np.arange(first % pitch, self.side, pitch).tolist():
            self.rule((x, 0), (x, self.side), weight)


def written_sheet(stock: Stock, side: int, height: float, rng: Rng) -> Sheet:
    """A sheet whose usual line is `height` pixels high."""
    sheet = Sheet(side, rng)
    layouts = {_paragraphs: 44.0, _rows_of_items: 20, _scattered: 20, _form: 11, _table: 11}
    layouts[_lone] = 110 if side < 6 * height else 8  # it would waste a sheet that holds many lines
    if rng.random() < 0.88:
        weighted(rng, layouts)(sheet, stock, height)
    if len(sheet.places) < 4 and rng.random() < 0.35:
        _magnified_stationery(sheet)
    elif not sheet.rules.any() and rng.random() < 0.4:
        _stationery(sheet, height * log_uniform(rng, 0.35, 2), rng.uniform(0, side))
    return sheet


def _paragraphs(sheet: Sheet, stock: Stock, height: float) -> None:
    rng, is_print = sheet.rng, sheet.rng.random() < 0.14
    pitch = (
        height * pick(rng, (rng.uniform(0.72, 1.1), rng.uniform(0.9, 1.6)))
        + is_print * 0.3 * height
    )
    margin, first = sheet.side * rng.uniform(-0.4, 0.4), sheet.side * rng.uniform(-0.1, 0.4)
    gutter = margin + height * rng.uniform(6, 14) if rng.random() < 0.15 else 1e9
    last = first + pitch * log_uniform(rng, 3, 90)
    ragged = pick(rng, (0, 0, 0.5))
    for y in np.arange(first, min(last, sheet.side + height), pitch).tolist():
        for left, right in ((margin, gutter), (gutter + height * (_APART + 0.5), 1e9)):
            if left > sheet.side or rng.random() < 0.1:
                continue
            left += height * (rng.normal(0, 0.15) + ragged * 2 * int(rng.integers(4)))
            is_heading = rng.random() < 0.03
            lines = stock.printed_lines if is_print != is_heading else stock.lines
            item = pick(rng, stock.short if rng.random() < ragged and not is_print else lines)
            size = height * rng.uniform(0.85, 1.12) * min(len(item.ink) / 40, 1)
            sheet.write(
                item, left, y + rng.normal(0, 0.04 * height), size, max(right - left, height)
            )
    if rng.random() < 0.5:
        _stationery(sheet, pitch, first + height * rng.uniform(0.1, 0.35))
        if rng.random() < 0.5:
            sheet.rule((margin - height / 2, 0), (margin - height / 2, sheet.side))


def _rows_of_items(sheet: Sheet, stock: Stock, height: float) -> None:
    """Sums, lists and columns of numbers, without rules between them."""
    rng = sheet.rng
    pitch, first = height * rng.uniform(1.08, 2.2), sheet.side * rng.uniform(0, 0.5)
    left, widest = sheet.side * rng.uniform(0, 0.5), height * log_uniform(rng, 0.7, 5)
    step = widest + height * rng.uniform(_APART, 3)
    fitting = _fitting(stock.lone if widest < 1.5 * height else stock.short, widest / height, rng)
    for y in np.arange(first, sheet.side + height, pitch)[: rng.integers(1, 12)].tolist():
        for x in np.arange(left, sheet.side, step)[: pick(rng, (1, 4, 9))].tolist():
            sheet.write(pick(rng, fitting), x, y, height * rng.uniform(0.85, 1.1), widest)
        if rng.random() < 0.08:
            sheet.rule((left - height, y + pitch / 2), (left + widest, y + pitch / 2), 2)


def _scattered(sheet: Sheet, stock: Stock, height: float) -> None:
    """One item near the middle, and perhaps others of any size around it."""
    rng = sheet.rng
    for index in range(pick(rng, (1, 1, 2, 3, 6))):
        kinds = (stock.short, stock.lone) * 4 + (stock.lines,) * 2 + (stock.printed_short,)
        item, size = (
            pick(rng, pick(rng, kinds)),
            height * (log_uniform(rng, 0.25, 1.6) if index else 1),
        )
        width = 1.3 * size * item.ink.shape[1] / max(len(item.ink), 24)
        x, y = (
            sheet.side / 2
            + rng.normal(0, min(height * 2, 60) if index else 14, 2)
            - (width / 2.6, 0)
        )
        is_clear = (
            max(one.left - x - width, x - one.right) > _APART * min(size, one.bottom - one.top)
            or max(one.top - y, y - one.bottom) > 0.65 * size
            for one in sheet.places
        )
        if all(is_clear):
            right = sheet.write(item, x, y, size)
            if rng.random() < 0.15:
                below = y + size * rng.uniform(0.35, 0.7)
                sheet.rule((x - size, below), (right + size, below), pick(rng, (1, 2)))


def _lone(sheet: Sheet, stock: Stock, height: float) -> None:
    """One character, often several rules high. Its loops and bars are no lines of their own."""
    rng = sheet.rng
    x, y = sheet.side / 2 + rng.normal(0, 4 + 0.15 * height, 2)
    sheet.write(pick(rng, stock.lone), x - height / 3, y, height, height * rng.uniform(0.4, 1.5))
    if rng.random() < 0.5:
        _stationery(sheet, height * log_uniform(rng, 0.1, 1.2), rng.uniform(0, sheet.side))


def _form(sheet: Sheet, stock: Stock, height: float) -> None:
    """Printed labels, each before a line or a box that may be filled in."""
    rng, filled = sheet.rng, pick(sheet.rng, (0, 0.7, 1))
    pitch, small = height * rng.uniform(1.3, 2.6), height * rng.uniform(0.35, 0.85)
    left, is_boxed, weight = (
        sheet.side * rng.uniform(0.05, 0.45),
        rng.random() < 0.4,
        pick(rng, (1, 1, 2)),
    )
    for y in np.arange(sheet.side * rng.uniform(0, 0.4), sheet.side, pitch).tolist():
        label = pick(rng, stock.printed_lines if rng.random() < 0.15 else stock.printed_short)
        start = sheet.write(label, left, y + 0.15 * height, small) + height * rng.uniform(0.15, 0.6)
        top, bottom, end = y - 0.7 * height, y + 0.55 * height, start + height * rng.uniform(2, 12)
        if rng.random() < filled:
            item, x = (
                pick(rng, pick(rng, (stock.short, stock.lines))),
                start + height * rng.uniform(0.1, 1),
            )
            end = max(end, sheet.write(item, x, y, height * rng.uniform(0.8, 1.1)) + height / 3)
        corners = [(start, bottom), (end, bottom), (end, top), (start, top), (start, bottom)]
        for one, other in list(pairwise(corners))[: 4 if is_boxed else 1]:
            sheet.rule(one, other, weight)


def _table(sheet: Sheet, stock: Stock, height: float) -> None:
    rng, filled = sheet.rng, pick(sheet.rng, (0.1, 0.6, 0.95, 1))
    pitch, width = height * rng.uniform(1.15, 2), height * rng.uniform(2.2, 6)
    top, left, weight = rng.uniform(0, pitch), rng.uniform(0, width), pick(rng, (1, 1, 2))
    fitting = _fitting(stock.short, width / height, rng)
    printed_row, printed_column = rng.integers(6, size=2)
    for row, y in enumerate(np.arange(top - pitch / 2, sheet.side, pitch)[:24].tolist()):
        for column, x in enumerate(np.arange(left - width, sheet.side, width)[:12].tolist()):
            is_print = row == printed_row or column == printed_column
            if is_print or rng.random() < filled:
                item = pick(rng, stock.printed_short if is_print else fitting)
                size, inset = height * rng.uniform(0.7, 1.05), height * rng.uniform(0.25, 0.7)
                size *= 0.75 if is_print else 1
                sheet.write(
                    item, x + inset, y + rng.normal(0, 0.06 * height), size, width - 2 * inset
                )
    sheet.upright_rules(left, width, weight)
    if rng.random() < 0.85:
        sheet.level_rules(top, pitch, weight)


def _stationery(sheet: Sheet, pitch: float, first: float) -> None:
    """Ruled or squared paper. It is paler than a form's rules."""
    rng = sheet.rng
    is_squared = rng.random() < 0.4
    pitch = max(pitch / (pick(rng, (1, 2, 2, 4)) if is_squared else 1), 3)
    sheet.level_rules(first, pitch)
    if is_squared:
        sheet.upright_rules(first, pitch * pick(rng, (1, 1, 1, 4)))
    sheet.rules = cv2.convertScaleAbs(
        sheet.rules, alpha=log_uniform(rng, 0.15, 0.5 if pitch < 9 else 0.9)
    )


def _magnified_stationery(sheet: Sheet) -> None:
    """From close by, a rule is as thick as a line of small writing is high."""
    rng = sheet.rng
    weight = round(log_uniform(rng, 2, 14))
    pitch = weight * log_uniform(rng, 5, 18)
    sheet.level_rules(rng.uniform(0, min(pitch, sheet.side)), pitch, weight)
    if rng.random() < 0.65:  # printed as dots
        sheet.rules[:, np.arange(sheet.side) / (1 + weight * rng.uniform(1.3, 3)) % 1 > 0.55] = 0
    if rng.random() < 0.5:
        sheet.upright_rules(rng.uniform(0, pitch), pitch * pick(rng, (1, 4)), weight)
    blurred = cv2.blur(sheet.rules, (1 + int(weight * rng.uniform(0.2, 1)),) * 2)
    if rng.random() < 0.7:  # the paper's fibres make its edges ragged
        shake, grain = weight * rng.uniform(0.05, 0.22), (rng.uniform(2, 5),) * 2
        axes = np.indices(blurred.shape, np.float32)
        y, x = (axis + noise_field(blurred.shape, grain, rng) * shake for axis in axes)
        blurred = cv2.remap(blurred, x, y, cv2.INTER_LINEAR)
    sheet.rules = cv2.convertScaleAbs(blurred, alpha=rng.uniform(0.15, 1))


def _fitting(items: Sequence[Item], aspect: float, rng: Rng) -> Sequence[Item]:
    some = (pick(rng, items) for _ in range(60))
    return [one for one in some if one.ink.shape[1] < 1.2 * aspect * len(one.ink)] or items
