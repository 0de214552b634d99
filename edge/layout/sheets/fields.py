"""The writing in one field of a sheet that lies over its form's reference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.layout.sheets.alignment import Fit, best_shift
from edge.layout.sheets.entries import Entry, entry_of
from edge.layout.sheets.flat import Flat, above_paper, darkness, kernel
from edge.layout.sheets.writing import Writing, level_rules, upright_rules, without_rules
from edge.results import ReasonCode

_STRAY = 6  # pixels, by which a field may lie off its place
_SEAM = 11  # pixels
_BOLD_PRINT, _PALE_RULE = 0.3, 0.1  # of the darkest nearby
_LEAST_FRAME = 0.5  # of the rules around a field, which a sheet must show
_NEAREST_LANDMARKS = 5  # one of them must be found, for a field that has no rules
_BLOT, _BLOT_SHARE = 0.55, 0.4  # of the paper's light, and of the field

# Shares of the height that a line of writing has room for.
_MARGIN = 0.5
_THICKEST_PEN = 0.25
_LEVEL_RULE, _UPRIGHT_RULE, _TICK = 1.3, 0.75, 0.2
_BETWEEN_RULES = 0.6
_SMALL_PRINT = 0.3
_IN_WORD = 0.15


@dataclass(frozen=True)
class Slot:
    """A field as the reference has it. The masks cover `patch`, which is `box` and a margin.

    The reference may be filled in, so only its rules are sure to be print. Small marks in a field
    that has nothing else are print too: hints, units and dotted lines.
    """

    box: Box
    patch: Box
    room: float
    level: Array
    upright: Array
    hints: Array
    elsewhere: Array  # the other fields, and the print around this one
    dividers: list[float]

    @classmethod
    def of(cls, grey: Array, box: Box, all_boxes: Sequence[Box], usual_room: float) -> "Slot":
        room = min(box.height, 1.5 * usual_room)
        patch = box.grown(_MARGIN * room, grey.shape[::-1])
        inner = box.scaled(1, -patch.left, -patch.top)
        dark, paper = _darkness(grey[patch.slices], room, inner)
        bold = max(2 * paper, _BOLD_PRINT * np.percentile(dark, 99))
        pale = max(paper, _PALE_RULE * np.percentile(dark, 99))
        level = level_rules(dark, min(_LEVEL_RULE * room, 0.8 * box.width)) > pale
        upright = _standing_on(level, upright_rules(dark, _UPRIGHT_RULE * room) > pale)
        rest = (dark > bold) & ~_grown(level | upright, 2)
        marks = Writing.of(dark, paper, rest)
        is_inside = _inside(marks.middles, inner)
        is_blank = (marks.sizes[is_inside, 1] < _SMALL_PRINT * room).all()
        hints = np.append(False, is_inside & is_blank).take(marks.labels)
        if is_blank:
            upright |= _standing_on(level, upright_rules(dark, _TICK * room) > bold) & ~level
        else:  # a tall 1 may touch one rule, but a comb's divider joins two
            middle = slice(inner.left + round(_TICK * room), inner.right - round(_TICK * room))
            upright[:, middle] = _standing_on(level, upright, _BETWEEN_RULES * room)[:, middle]
        elsewhere = _grown(np.append(False, ~is_inside & is_blank).take(marks.labels), 3)
        for other in all_boxes:
            elsewhere[
                other.scaled(1, -patch.left, -patch.top)
                .within(Box(0, 0, patch.width, patch.height))
                .slices
            ] = True
        standing = (upright & ~level)[inner.slices].sum(axis=0) > 0.7 * _TICK * room
        near = cv2.dilate(standing[None].view(np.uint8), kernel(0.3 * room, 1))[0]
        ends = np.flatnonzero(np.diff(near, prepend=0, append=0)).reshape(-1, 2)
        dividers = (ends.mean(axis=1) + inner.left).tolist()
        return cls(box, patch, room, level, upright, _grown(hints, 3), elsewhere, dividers)

    def located(self, flat: Flat, fit: Fit) -> tuple[Box, ReasonCode | None]:
        """The field's box on a sheet, and why it cannot be read there, if it cannot."""
        if not flat.shows(self.box):
            return self.box, ReasonCode.CUT_OFF
        frame = self.level | self.upright
        if frame.sum() < 2 * self.room:
            away = np.hypot(*(fit.landmarks - np.reshape(self.box, (2, 2)).mean(axis=0)).T)
            is_there = fit.is_found[np.argsort(away)[:_NEAREST_LANDMARKS]].any()
            return self.box, None if is_there else ReasonCode.COVERED
        dark, paper = _darkness(
            _cut(flat.grey, self.patch, _STRAY),
            self.room,
            self.box.scaled(1, _STRAY - self.patch.left, _STRAY - self.patch.top),
        )
        across, down, _ = best_shift(dark, frame * np.uint8(255))
        shown = _grown(dark > paper, 2)[_STRAY + down :, _STRAY + across :][
            : len(frame), : frame.shape[1]
        ]
        is_there = shown[frame].mean() > _LEAST_FRAME
        return self.box.scaled(1, across, down), None if is_there else ReasonCode.COVERED

    def entry(self, flat: Flat, box: Box) -> Entry:
        """`box` is where it was located."""
        patch = self.patch.scaled(1, box.left - self.box.left, box.top - self.box.top)
        inner, grey = box.scaled(1, -patch.left, -patch.top), _cut(flat.grey, patch, 0)
        dark, paper = _darkness(grey, self.room, inner)
        level = level_rules(dark, _LEVEL_RULE * self.room / 2) * _grown(self.level, 3)
        upright = upright_rules(dark, _TICK * self.room) * _grown(self.upright, 2)
        ink, is_rule = without_rules(dark, level, upright, paper, self.room / 12 + 7)
        writing = Writing.of(ink, paper)
        printed = _grown(is_rule | self.level | self.upright, 2) | self.hints
        is_written, is_inside = writing.share_in(printed) < 0.75, _inside(writing.middles, inner)
        found = entry_of(
            writing, np.flatnonzero(is_written & is_inside), box, self.room, self.dividers
        )
        if (ink_box := found.ink) is None:
            is_blot = grey[inner.slices] < _BLOT * np.percentile(grey, 90)
            return replace(
                found, fault=ReasonCode.COVERED if is_blot.mean() > _BLOT_SHARE else None
            )
        strays = is_written & ~is_inside & writing.is_ink & (writing.share_in(self.elsewhere) < 0.5)
        if _goes_on(ink_box, writing.boxes[strays], _IN_WORD * self.room):
            found = replace(found, fault=ReasonCode.CROSSES_BORDER)
        return replace(found, ink=ink_box.scaled(1, patch.left, patch.top))


def _darkness(grey: Array, room: float, field: Box) -> tuple[Array, float]:
    """The paper is the field's own, which may be smoother than a tint around it."""
    dark = darkness(cv2.GaussianBlur(grey, (3, 3), 0.7), max(_THICKEST_PEN * room + 3, 13), _SEAM)
    return min(above_paper(dark), above_paper(dark, field), key=lambda found: found[1])


def _cut(grey: Array, box: Box, margin: int) -> Array:
    """Beyond the picture, its border is repeated."""
    size = box.width + 2 * margin, box.height + 2 * margin
    middle = (box.left + box.right - 1) / 2, (box.top + box.bottom - 1) / 2
    return np.asarray(cv2.getRectSubPix(grey, size, middle))


def _grown(mask: Array, by: int) -> Array:
    return np.asarray(cv2.dilate(mask.view(np.uint8), kernel(2 * by, 2 * by)).view(bool))


def _inside(points: Array, box: Box) -> Array:
    return np.asarray(((points >= box[:2]) & (points < box[2:])).all(axis=1))


def _standing_on(level: Array, upright: Array, apart: float = 0) -> Array:
    """An upright stroke is writing unless it touches rules, at rows that lie so far `apart`."""
    count, found = cv2.connectedComponents(upright.view(np.uint8))
    labels = found.astype(np.intp)
    rows, owners = np.nonzero(level & upright)[0], labels[level & upright]
    first, last = np.full(count, len(level)), np.full(count, -1)
    np.minimum.at(first, owners, rows)
    np.maximum.at(last, owners, rows)
    return np.asarray((last - first >= apart).take(labels))


def _goes_on(ink: Box, others: Array, gap: float) -> bool:
    """Whether a character outside the field stands in line with its writing, and close to it."""
    overlaps = np.minimum(others[:, 2:], ink[2:]) - np.maximum(others[:, :2], ink[:2])
    return bool(((overlaps[:, 0] > -gap) & (overlaps[:, 1] > 0.5 * ink.height)).any())
