"""The writing on a flat sheet, without its rules, and crops of it for a recogniser."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.layout.sheets.flat import kernel

_CROP_HEIGHT = 48
_CROP_ROOM = 1.2  # times the writing's height; a 1 that fills its crop looks like a border
_HALO = 0.3  # of the darkest ink nearby; what is fainter is its blur
_SURELY_INK = 2.3  # times the paper's own darkness, somewhere in a piece
_BESIDE_BOLDER = 0.25  # a piece with less of the boldest one's darkness is a stain
_LARGEST_DOT, _SMALLEST_SIGN = 0.24, 0.1  # of the room
_BOLD_ROW = 0.5
_VALLEY = 0.5  # of the lower peak, between two lines


@dataclass(frozen=True)
class Writing:
    """Connected pieces of `ink`. Piece `i` has the label `i + 1`."""

    ink: Array
    labels: Array
    boxes: Array
    middles: Array
    areas: Array
    strengths: Array  # each one's darkest ink, as a multiple of the paper's darkness

    @classmethod
    def of(cls, ink: Array, paper: float, mask: Array | None = None) -> "Writing":
        if mask is None:
            halo = cv2.convertScaleAbs(cv2.dilate(ink, kernel(5, 5)), alpha=_HALO)
            mask = (ink > paper) & (ink > halo)
        count, labels, stats, middles = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        darkest = np.zeros(count, np.uint8)
        np.maximum.at(darkest, labels[mask].astype(np.intp), ink[mask])
        boxes = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
        return cls(ink, labels, boxes[1:], middles[1:] + 0.5, stats[1:, 4], darkest[1:] / paper)

    @cached_property
    def sizes(self) -> Array:
        return np.asarray(self.boxes[:, 2:] - self.boxes[:, :2])

    @property
    def is_ink(self) -> Array:
        return self.strengths > _SURELY_INK

    def is_speck(self, room: float, pieces: Array) -> Array:
        """Dust or a point, where a line has `room`. Small print is hollow, and a dash is long."""
        long, short = self.sizes[pieces].max(axis=1), self.sizes[pieces].min(axis=1)
        is_solid = (self.areas[pieces] > 0.62 * long * short) & (long < 2 * short)
        return np.asarray(
            long < np.where(is_solid, _LARGEST_DOT * room, max(_SMALLEST_SIGN * room, 7))
        )

    def share_in(self, mask: Array) -> Array:
        return np.asarray(
            np.bincount(self.labels[mask], None, len(self.areas) + 1)[1:] / self.areas
        )

    def box_of(self, pieces: Array) -> Box:
        boxes = self.boxes[pieces]
        return Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())

    def darkness_of(self, pieces: Array) -> float:
        """Of the cores of their strokes, but not of the few pixels that a rule has left."""
        area = self.box_of(pieces).slices
        return float(np.percentile(self.ink[area][np.isin(self.labels[area], pieces + 1)], 80))

    def height_of(self, pieces: Array) -> float:
        """Of a usual character among them."""
        heights = self.sizes[pieces, 1]
        order = np.argsort(heights)
        so_far = np.sqrt(self.areas[pieces][order]).cumsum()
        return float(heights[order[so_far.searchsorted(0.6 * so_far[-1])]])

    def bold(self, pieces: Array) -> Array:
        strengths = self.strengths[pieces]
        return np.asarray(pieces[strengths > _BESIDE_BOLDER * strengths.max()])

    def between_lines(self, pieces: Array) -> list[int]:
        """The rows that part the pieces into lines."""
        height, box = self.height_of(pieces), self.box_of(pieces)
        if box.height < 1.7 * height:
            return []
        tall = pieces[self.sizes[pieces, 1] > 0.5 * height]
        away = (np.arange(box.top, box.bottom)[:, None] - self.middles[tall, 1]) / (0.27 * height)
        profile = np.exp(-(away**2) / 2) @ np.minimum(self.sizes[tall, 0], 3 * height)
        cuts, peak, low, row = [], 0.0, 0.0, 0
        for index, value in enumerate(profile.tolist()):
            if low < _VALLEY * min(peak, value):
                cuts.append(box.top + row)
                peak = 0.0
            if value > peak:
                peak = low = value
            elif value < low:
                low, row = value, index
        tops, bottoms = (self.middles[tall, 1] + side * self.sizes[tall, 1] for side in (-0.3, 0.3))
        # A fraction or a raised cent has two levels too, but beside a character that spans both.
        widths = self.sizes[tall, 0]
        return [
            cut
            for cut in cuts
            if widths @ ((tops < cut) & (cut < bottoms)) < 0.15 * widths.sum() / len(cuts)
        ]

    def crops(
        self, pieces: Array, specks: Array, lowest: float, dividers: Sequence[float]
    ) -> list[Image.Image]:
        """A clean crop of each line, at least `lowest` high.

        `specks` may be points and commas. `dividers` are the columns of a comb.
        """
        cuts = self.between_lines(pieces)
        lines, speck_lines = (
            np.searchsorted(cuts, self.middles[some, 1]) for some in (pieces, specks)
        )
        return [
            self._crop(pieces[lines == line], specks[speck_lines == line], lowest, dividers)
            for line in np.unique(lines)
        ]

    def character(self, pieces: Array) -> Image.Image:
        box, ink = self._alone(pieces)
        ink = cv2.subtract(ink, np.full_like(ink, ink.max() // 8))  # a crisp edge needs no finder
        return _on_paper(np.pad(ink, box.side // 4))

    def _crop(
        self, pieces: Array, specks: Array, lowest: float, dividers: Sequence[float]
    ) -> Image.Image:
        box = self.box_of(pieces)
        height = max(box.height, lowest)
        low, high = np.array([box[:2], box[2:]]) + np.array([(-0.7, -0.2), (0.7, 0.2)]) * height
        is_near = ((low < self.middles[specks]) & (self.middles[specks] < high)).all(axis=1)
        is_near &= self.middles[specks, 0] < box.right  # a point after the end says nothing
        pieces = np.append(pieces, specks[is_near])
        box, ink = self._alone(pieces)
        # A watermark may cling to the writing, but does not set its height.
        bold = np.flatnonzero(ink.max(axis=1) > _BOLD_ROW * ink.max())
        if lowest <= np.ptp(bold) < 0.7 * height:
            height = 1.15 * np.ptp(bold)
            ink = ink[max(bold[0] - int(0.1 * height), 0) : bold[-1] + int(0.1 * height)]
        ink = _closed_up(ink, np.subtract(dividers, box.left)) if len(dividers) else ink
        down, across = (
            round(max(_CROP_ROOM * height - len(ink), 0) / 2 + 0.02 * height),
            round(0.2 * height),
        )
        ink = cv2.copyMakeBorder(ink, down, down, across, across, cv2.BORDER_CONSTANT)
        size = max(round(ink.shape[1] * _CROP_HEIGHT / len(ink)), 1), _CROP_HEIGHT
        ink = cv2.resize(
            ink, size, interpolation=cv2.INTER_AREA if len(ink) > size[1] else cv2.INTER_CUBIC
        )
        return _on_paper(ink)

    def _alone(self, pieces: Array) -> tuple[Box, Array]:
        box = self.box_of(pieces).grown(2, self.ink.shape[::-1])
        is_own = np.zeros(len(self.areas) + 1, np.uint8)
        is_own[pieces + 1] = 1
        return box, self.ink[box.slices] * cv2.dilate(
            is_own.take(self.labels[box.slices]), kernel(5, 5)
        )


def _on_paper(ink: Array) -> Image.Image:
    return Image.fromarray(255 - cv2.convertScaleAbs(ink, alpha=220 / max(int(ink.max()), 1)))


def _closed_up(ink: Array, dividers: Array) -> Array:
    """A comb's characters side by side, with a space for its empty boxes."""
    inked, kept = np.flatnonzero(ink.any(axis=0)), np.ones(ink.shape[1], bool)
    for index in np.flatnonzero(np.diff(inked) > 1):
        start, end = inked[index] + 1, inked[index + 1]
        crossed = np.count_nonzero((start - 3 < dividers) & (dividers < end + 3))
        kept[start + round((0.8 if crossed > 1 else 0.1) * len(ink)) : end] = not crossed
    return ink[:, kept]


def level_rules(dark: Array, length: float) -> Array:
    """The darkness of what runs across for `length` pixels, or up to a row beside that."""
    thick = cv2.dilate(dark, kernel(3, 3))
    return np.asarray(cv2.morphologyEx(thick, cv2.MORPH_OPEN, kernel(length, 1)))


def upright_rules(dark: Array, length: float) -> Array:
    return np.asarray(cv2.transpose(level_rules(cv2.transpose(dark), length)))


def without_rules(
    dark: Array, level: Array, upright: Array, paper: float, thickest: float
) -> tuple[Array, Array]:
    """The ink that is darker than the rules or crosses them, and a mask of the rules."""
    rules = cv2.max(level, upright)
    is_rule = rules > paper
    darker = cv2.addWeighted(rules, 1.3, rules, 0, paper)
    ink = np.where(is_rule & (dark < darker), np.uint8(0), dark)
    for own, shape in ((level, (1, thickest)), (upright, (thickest, 1))):
        # A slanted stroke leaves a rule further along than it entered.
        wide = cv2.dilate(ink, kernel(*(3 if side == 1 else 1 for side in shape)))
        bridged = cv2.min(cv2.morphologyEx(wide, cv2.MORPH_CLOSE, kernel(*shape)), dark)
        np.maximum(ink, bridged, out=ink, where=own > paper)
    return ink, is_rule
