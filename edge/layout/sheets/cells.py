"""Share a table's writing out among its cells. That also shows merged cells and unruled rows."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.layout.sheets.entries import Entry, entry_of
from edge.layout.sheets.flat import Flat, above_paper, darkness, kernel, turned
from edge.layout.sheets.grids import Grid
from edge.layout.sheets.merges import UNRULED, merged_areas
from edge.layout.sheets.writing import Writing, level_rules, upright_rules, without_rules
from edge.results import ReasonCode

# In pitches, the shorter side of the usual cell.
_THICKEST_PEN = 0.25
_BESIDE_LINE = 0.2  # as far as a rule may stray from its line
_RULE_LENGTH = 0.9

_PALE_RULING = 0.35  # of the rules' darkness
_TALL_BAND = 2.2  # times the other rows

_TWO_CELLS = 1.1  # a piece this many cells long is the writing of two
_IN_WORD, _IN_ENTRY = 0.4, 1.2  # the widest gap across a border and in a cell, in character heights
_OVERFLOW = 0.4  # of a cell: more of a word than this in it is the cell's own
_BLOT, _BLOT_SHARE = 90, 0.1  # darkness, and the share of a cell that has it


@dataclass(frozen=True)
class Cells:
    """`merged` has boxes of column and row numbers. Their first cell holds their writing."""

    flat: Flat
    rows: list[list[Entry]]
    merged: list[Box]


@dataclass(frozen=True)
class Inked:
    """A grid, with the writing on it."""

    grid: Grid
    ink: Array
    is_rule: Array
    paper: float

    @classmethod
    def of(cls, grid: Grid) -> "Inked":
        pitch = grid.pitch
        dark = darkness(
            cv2.GaussianBlur(_dark_on_light(grid), (3, 3), 0.7), _THICKEST_PEN * pitch + 3
        )
        dark, paper = above_paper(dark)
        level = _along(dark, grid.ys, pitch)
        upright = cv2.transpose(_along(cv2.transpose(dark), grid.xs, pitch))
        usual = float(np.median(level[grid.ys.astype(int)].max(axis=0)))
        dark = _without_ruling(dark, _PALE_RULING * usual, 2 * pitch)
        return cls(grid, *without_rules(dark, level, upright, paper, pitch / 12 + 6), paper)

    def cells(self, turn: int = 0) -> Cells:
        grid = self.grid.turned(turn)
        ink, is_rule = turned(self.ink, turn), turned(self.is_rule, turn)
        near_rule = cv2.dilate(is_rule.view(np.uint8), kernel(3, 3)).view(bool)
        writing = Writing.of(ink, self.paper)
        grid = _with_unruled_rows(grid, writing, _own_pieces(grid, writing, near_rule))
        merged = merged_areas(
            grid, writing, _large(grid, writing, _own_pieces(grid, writing, near_rule))
        )
        writing = _cut_apart(grid, writing, merged, self.paper)
        return Cells(
            grid.flat,
            _entries(grid, writing, _own_pieces(grid, writing, near_rule), merged),
            merged,
        )


def _dark_on_light(grid: Grid) -> Array:
    """Cells that are printed light on dark, as headings often are, are inverted."""
    grey = grid.flat.grey.copy()
    means = _cell_means(grey, grid.xs, grid.ys)
    xs, ys, rim = grid.xs.astype(int), grid.ys.astype(int), int(0.08 * grid.pitch)
    for row, column in np.argwhere(means < 0.7 * means.max()).tolist():
        cell = grey[ys[row] : ys[row + 1], xs[column] : xs[column + 1]]
        inner = cell[rim : -rim - 1 : 2, rim : -rim - 1 : 2]
        darkest, usual, lightest = np.percentile(inner if inner.size else 0, (1, 50, 99))
        if lightest - usual > 3 * (usual - darkest) + 40:
            cell[:] = 255 - cell
    return grey


def _cell_means(image: Array, xs: Array, ys: Array) -> Array:
    xs, ys = xs.astype(int), ys.astype(int)
    sums = np.diff(np.diff(cv2.integral(image, sdepth=cv2.CV_64F)[np.ix_(ys, xs)], axis=0))
    return np.asarray(sums / np.maximum(np.outer(np.diff(ys), np.diff(xs)), 1))


def _along(dark: Array, lines: Array, pitch: float) -> Array:
    rules, reach = np.zeros_like(dark), round(_BESIDE_LINE * pitch)
    for row in lines.round().astype(int).tolist():
        band = slice(max(row - reach, 0), row + reach + 1)
        rules[band] = level_rules(dark[band], _RULE_LENGTH * pitch)
    return rules


def _without_ruling(dark: Array, palest: float, length: float) -> Array:
    """A notebook's ruling is long and pale. A stroke that cancels a row is not pale, and stays."""
    for rules in (level_rules(dark, length), upright_rules(dark, length)):
        is_pale = cv2.dilate(rules, kernel(5, 5)) < palest
        dark = cv2.addWeighted(dark, 1, rules * is_pale, -1.2, 0)
    return dark


def _own_pieces(grid: Grid, writing: Writing, near_rule: Array) -> Array:
    """Those within the table that are no leftovers of its rules."""
    is_own = writing.share_in(near_rule) < 0.7
    for axis, lines in enumerate((grid.xs, grid.ys)):
        middles = writing.middles[:, axis]
        reach = np.abs(writing.boxes[:, [axis, axis + 2], None] - lines).max(axis=1).min(axis=1)
        is_own &= (lines[0] < middles) & (middles < lines[-1]) & (reach > 0.08 * grid.pitch + 1)
    return np.flatnonzero(is_own)


def _large(grid: Grid, writing: Writing, pieces: Array) -> Array:
    return np.asarray(pieces[writing.is_ink[pieces] & ~writing.is_speck(grid.pitch, pieces)])


def _with_unruled_rows(grid: Grid, writing: Writing, pieces: Array) -> Grid:
    """A band holds rows if its columns have lines side by side, unlike a wrapped heading's."""
    pieces, heights = _large(grid, writing, pieces), np.diff(grid.ys)
    bands, columns = _places(grid, writing.middles[pieces])
    ys, level, upright = [grid.ys[:1]], [grid.level[:1]], []
    for band, height in enumerate(heights):
        own, cuts = bands == band, []
        if own.any() and (band or len(heights) == 1 or height > _TALL_BAND * heights[1:].max()):
            cuts = writing.between_lines(pieces[own])
        if cuts:
            lines = np.searchsorted(cuts, writing.middles[pieces[own], 1])
            counts = np.bincount(np.unique(np.column_stack([columns[own], lines]), axis=0)[:, 0])
            is_tall = len(heights) == 1 or height > _TALL_BAND * np.median(np.delete(heights, band))
            has_rows = (
                (counts >= 2).sum() >= 2
                if is_tall
                else (counts >= 3).sum() > max(len(grid.xs) / 2, 1)
            )
            cuts = cuts if has_rows else []
        ys += [np.array(cuts, float), grid.ys[band + 1 : band + 2]]
        level += [np.ones((len(cuts), len(grid.xs) - 1)), grid.level[band + 1 : band + 2]]
        upright += [grid.upright[:, band]] * (len(cuts) + 1)
    return replace(
        grid, ys=np.concatenate(ys), level=np.vstack(level), upright=np.column_stack(upright)
    )


def _places(grid: Grid, points: Array) -> tuple[Array, Array]:
    return grid.ys[1:-1].searchsorted(points[:, 1]), grid.xs[1:-1].searchsorted(points[:, 0])


def _cut_apart(grid: Grid, writing: Writing, merged: list[Box], paper: float) -> Writing:
    """Where the writing of two cells touches, it is cut at their border."""
    rows, columns = _places(grid, writing.middles)
    cells = np.column_stack([np.diff(grid.xs)[columns], np.diff(grid.ys)[rows]])
    for area in merged:
        cells[_within(area, rows, columns)] = np.inf
    long = np.argwhere(writing.sizes > _TWO_CELLS * cells).tolist()
    if not long:
        return writing
    mask = writing.labels > 0
    for piece, axis in long:
        labels, view = (writing.labels.T, mask.T) if axis == 0 else (writing.labels, mask)
        for line in (grid.xs, grid.ys)[axis].astype(int).tolist():
            view[line] &= labels[line] != piece + 1
    return Writing.of(writing.ink, paper, mask)


def _within(area: Box, rows: Array, columns: Array) -> Array:
    return np.asarray(
        (area.top <= rows) & (rows < area.bottom) & (area.left <= columns) & (columns < area.right)
    )


def _entries(grid: Grid, writing: Writing, pieces: Array, merged: list[Box]) -> list[list[Entry]]:
    shape = len(grid.ys) - 1, len(grid.xs) - 1
    owners, areas = np.arange(shape[0] * shape[1]).reshape(shape), {}
    for area in merged:
        owners[area.slices] = owners[area.top, area.left]
        areas[area.top, area.left] = area
    rows, columns = _places(grid, writing.middles)
    cells, crossed = owners[rows, columns], set[int]()
    large = _large(grid, writing, pieces)
    for row in np.unique(rows[large]):
        for moved, home in _overflows(grid.xs, writing, large[rows[large] == row], cells):
            crossed |= {*cells[moved].tolist(), home}
            cells[moved] = home
    pieces = pieces[np.argsort(cells[pieces], kind="stable")]
    of_cell = np.split(pieces, cells[pieces].searchsorted(np.arange(1, owners.size)))
    xs, ys = (lines.round().astype(int).tolist() for lines in (grid.xs, grid.ys))
    covered = _covered(grid)

    def entry(row: int, column: int) -> Entry:
        area = areas.get((row, column), Box(column, row, column + 1, row + 1))
        box, number = (
            Box(xs[area.left], ys[area.top], xs[area.right], ys[area.bottom]),
            row * shape[1] + column,
        )
        found = entry_of(writing, of_cell[number], box, min(box.height, grid.pitch))
        # Where no rule closes a cell, the photo's edge may be what ends it.
        sides = (
            *grid.upright[[area.left, area.right], row],
            *grid.level[[area.top, area.bottom], column],
        )
        beyond = (
            (np.array(sides)[[0, 2, 1, 3]] < UNRULED)
            * np.array((-0.4, -0.4, 0.4, 0.4))
            * grid.pitch
        )
        if not grid.flat.shows(Box(*(beyond.astype(int) + box).tolist())):
            return replace(found, fault=ReasonCode.CUT_OFF)
        if covered[row, column]:
            return replace(found, fault=ReasonCode.COVERED)
        return replace(found, fault=ReasonCode.CROSSES_BORDER) if number in crossed else found

    return [[entry(row, column) for column in range(shape[1])] for row in range(shape[0])]


def _overflows(
    xs: Array, writing: Writing, pieces: Array, cells: Array
) -> Iterator[tuple[Array, int]]:
    """The pieces of a row that end another cell's word, and that cell."""
    pieces = pieces[np.argsort(writing.boxes[pieces, 0])]
    gaps = writing.boxes[pieces[1:], 0] - np.maximum.accumulate(writing.boxes[pieces[:-1], 2])
    is_own_gap = cells[pieces[1:]] == cells[pieces[:-1]]
    widest = np.where(is_own_gap, _IN_ENTRY, _IN_WORD) * writing.height_of(pieces)
    for word in np.split(pieces, np.flatnonzero(gaps > widest) + 1):
        parts = {cell: word[cells[word] == cell] for cell in np.unique(cells[word]).tolist()}
        widths = {cell: writing.box_of(part).width for cell, part in parts.items()}
        for one, other in itertools.permutations(parts, 2):
            room = np.diff(xs)[one % (len(xs) - 1)]
            if abs(one - other) == 1 and widths[one] < min(_OVERFLOW * room, widths[other] / 1.6):
                yield parts[one], other


def _covered(grid: Grid) -> Array:
    """The cells under a blot, or under something that hides their rules."""
    small = cv2.resize(grid.flat.grey, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    solid = cv2.morphologyEx(
        small, cv2.MORPH_CLOSE, kernel(*(_THICKEST_PEN * grid.pitch / 4 + 2,) * 2)
    )
    lines = grid.xs / 4, grid.ys / 4
    blots = _cell_means((darkness(solid, 0.3 * grid.pitch) > _BLOT).view(np.uint8), *lines)
    level, upright = grid.level < UNRULED, grid.upright.T < UNRULED
    level, upright = level & ~level.all(axis=1, keepdims=True), upright & ~upright.all(axis=0)
    hidden = level[:-1] | level[1:] | upright[:, :-1] | upright[:, 1:]
    light = _cell_means(solid, *lines)
    return np.asarray((blots > _BLOT_SHARE) | (hidden & (light < 0.85 * np.median(light))))
