"""Find the ruled tables in a picture, each as a grid on a flat picture of its own."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.layout.sheets.flat import Flat, at_area, darkness, kernel, projected
from edge.layout.sheets.perspective import head_on
from edge.layout.sheets.rules import Mesh, Strokes, meshes

_AREA = 2_000_000  # pixels, in which the rules are looked for
_THICKEST = 21  # pixels there, as are those up to the overhang
_SAME_LINE = 4
_WIDEST_DOUBLE, _WIDEST_BAND = 24, 150
_FINE = 17  # between rules
_OVERHANG = 25  # rules that go on this far beyond the last one across them have no border there
_BAND = 0.68  # of the light right beside it
_DOUBLE = 0.55  # of the usual distance between lines; two that are closer are one double rule
_MAIN, _FAR = 0.5, 0.7  # of the table: what a main line has of rule, and from end to end
_WAVERING = 0.6  # pixels
_CROSSED = 0.6  # of a gap
_LEAST_RULED = 0.6  # of all the cells' sides
_WHOLE = 0.8  # of two lines each way
_SMALLEST_TABLE, _SMALLEST_PITCH = 120, 10
_PITCH = (48, 100)  # pixels, of the usual cell's shorter side in the flat picture
_LARGEST_FLAT = 12_000_000


@dataclass(frozen=True)
class Grid:
    """Lines at `xs` and `ys` of `flat`.

    `level` has for each of `ys` the share of it that is ruled in each column, and `upright`
    for each of `xs` in each row.
    """

    flat: Flat
    xs: Array
    ys: Array
    level: Array
    upright: Array

    @property
    def pitch(self) -> float:
        return _pitch(self.xs, self.ys)

    def turned(self, degrees: int) -> "Grid":
        """Clockwise."""
        xs, ys, level, upright = self.xs, self.ys, self.level, self.upright
        height, width = self.flat.grey.shape
        for _ in range(degrees // 90):
            xs, ys, level, upright = height - ys[::-1], xs, upright[:, ::-1], level[::-1]
            height, width = width, height
        return Grid(self.flat.turned(degrees), xs, ys, level, upright)


class _Line(NamedTuple):
    place: float
    spans: Array
    is_printed: bool = False
    wobble: float = 0.0

    def ruled(self, ends: Array) -> Array:
        """The share of it that is there, from each of `ends` to the next."""
        first = math.floor(ends[0])
        is_there = np.zeros(math.ceil(ends[-1]) - first + 1, bool)
        for start, end in np.maximum(self.spans - first, 0).astype(int).tolist():
            is_there[start:end] = True
        so_far = np.append(0, is_there.cumsum())[(ends - first).astype(int)]
        return np.asarray(np.diff(so_far) / np.maximum(np.diff(ends), 1))


def find_grids(picture: Picture, area: float = _AREA) -> list[Grid]:
    """Rules that lie close together get a second, closer look."""
    grey, to_original = at_area(picture, area, most=2)
    dark = cv2.max(darkness(cv2.GaussianBlur(grey, (3, 3), 0.6), _THICKEST), _band_edges(grey))
    homography, size = head_on(dark)
    back, grids = to_original @ np.linalg.inv(homography), []
    for mesh in meshes(cv2.warpPerspective(dark, homography, size, borderValue=cv2.mean(dark)[0])):
        lattices, corners = list(_lattices(mesh.level, mesh.upright)), projected(mesh.corners, back)
        pitches = [_pitch(_places(columns), _places(rows)) for rows, columns in lattices]
        is_fine = min(pitches) < _FINE if pitches else _may_be_small_table(mesh)
        zoom = min(2.5, 2 * to_original[0, 0])
        if area == _AREA and is_fine and zoom > 1.3:
            box = Box(*np.ravel([corners.min(axis=0), corners.max(axis=0)]).astype(int).tolist())
            whole = picture.at_full_size()
            box = whole.from_original(box).grown(0.08 * box.side, whole.image.size)
            closer = box.width * box.height * (zoom / to_original[0, 0]) ** 2
            if closer and (found := find_grids(whole.cropped(box), min(closer, 2 * _AREA))):
                grids += [
                    replace(one, flat=replace(one.flat, extent=picture.extent)) for one in found
                ]
                continue
        grids += [_grid(rows, columns, mesh, picture, back) for rows, columns in lattices]
    return grids


def _may_be_small_table(mesh: Mesh) -> bool:
    straight = min(np.count_nonzero(one.wobbles < _WAVERING) for one in (mesh.level, mesh.upright))
    return bool(straight >= 3 and np.ptp(mesh.corners, axis=0).max() < 3 * _SMALLEST_TABLE)


def _band_edges(grey: Array) -> Array:
    """A dark band, as behind a heading, has no rules but its edges. A shadow's edge is softer."""
    half = cv2.pyrDown(grey)
    solid = cv2.morphologyEx(half, cv2.MORPH_CLOSE, kernel(_THICKEST / 2, _THICKEST / 2))
    light = cv2.dilate(solid, kernel(5, 5))
    edges = (solid < cv2.convertScaleAbs(light, alpha=_BAND)) & (light > 70)
    edges &= darkness(solid, _WIDEST_BAND / 2) > 255 * (1 - _BAND)  # unlike the desk around a sheet
    return np.asarray(cv2.resize(cv2.blur(edges * (light - solid), (3, 3)), grey.shape[::-1]))


def _lattices(level: Strokes, upright: Strokes) -> Iterator[tuple[list[_Line], list[_Line]]]:
    """The rows and columns of each table. Where no rules go on, one table ends."""
    rows, columns = _lines(level), _lines(upright)
    if (
        not rows
        or not columns
        or not (main_rows := _main(rows))
        or not (main_columns := _main(columns))
    ):
        return
    rows, columns = (
        _crossing(rows, main_rows, main_columns),
        _crossing(columns, main_columns, main_rows),
    )
    if not rows or not columns:
        return
    rows, columns = _single(rows), _single(columns)
    if parts := _parted(rows, columns, level, upright):
        for part in parts:
            yield from _lattices(*part)
    elif parts := _parted(columns, rows, upright, level):
        for part in parts:
            yield from _lattices(*part[::-1])
    elif _is_table(*(both := (_with_borders(rows, columns), _with_borders(columns, rows)))):
        yield both


def _parted(
    lines: list[_Line], others: list[_Line], own: Strokes, crossing: Strokes
) -> list[tuple[Strokes, Strokes]]:
    """The strokes on each side of the gaps between `lines` that `others` do not cross."""
    places = _places(lines)
    crossed = np.array([line.ruled(places) for line in others]) > _CROSSED
    # A heading across the table has only the borders.
    gaps = np.flatnonzero((crossed.mean(axis=0) < 0.4) & ~(crossed[0] & crossed[-1]))
    lows = np.append(-np.inf, places[gaps + 1] - 2 * _SAME_LINE)
    highs = np.append(places[gaps] + 2 * _SAME_LINE, np.inf)
    return [
        (own.between(low, high), crossing.cut(low, high))
        for low, high in zip(lows, highs, strict=True)
        if len(gaps)
    ]


def _is_table(rows: list[_Line], columns: list[_Line]) -> bool:
    """Large letters and patterns have a few straight lines too."""
    ys, xs = _places(rows), _places(columns)
    if min(len(xs), len(ys)) < 2 or (len(xs) - 1) * (len(ys) - 1) < 2:
        return False
    sides = [
        np.array([line.ruled(ends).mean() for line in lines if len(line.spans)])
        for lines, ends in ((rows, xs), (columns, ys))
    ]
    is_large = max(np.ptp(xs), np.ptp(ys)) > _SMALLEST_TABLE and _pitch(xs, ys) > _SMALLEST_PITCH
    # A frame around large letters looks like a single row.
    is_plain = min(len(xs), len(ys)) > 2 or all(line.is_printed for line in (*rows, *columns))
    is_ruled = all(
        side.mean() > _LEAST_RULED and np.sort(side)[-2:].min() > _WHOLE for side in sides
    )
    return bool(is_large and is_plain and is_ruled)


def _places(lines: list[_Line]) -> Array:
    return np.array([line.place for line in lines])


def _grid(
    rows: list[_Line], columns: list[_Line], mesh: Mesh, picture: Picture, back: Array
) -> Grid:
    ys, xs = _places(rows), _places(columns)
    level = np.array([line.ruled(xs) for line in rows])
    upright = np.array([line.ruled(ys) for line in columns])
    pitch = _pitch(xs, ys)
    origin = np.array([xs[0], ys[0]]) - pitch / 2
    size = np.array([xs[-1], ys[-1]]) + pitch / 2 - origin
    diagonal = projected(np.array([origin, origin + size]), back)
    native = float(np.linalg.norm(np.diff(diagonal, axis=0)) / np.linalg.norm(size))
    zoom = min(np.clip(native * pitch, *_PITCH) / pitch, math.sqrt(_LARGEST_FLAT / size.prod()))
    flat = Flat.of(
        picture, lambda points: projected(mesh.bent(points / zoom + origin), back), *size * zoom
    )
    return Grid(flat, (xs - origin[0]) * zoom, (ys - origin[1]) * zoom, level, upright)


def _pitch(xs: Array, ys: Array) -> float:
    return float(min(np.median(np.diff(xs)), np.median(np.diff(ys))))


def _lines(strokes: Strokes) -> list[_Line]:
    """The longest strokes found the lines, and each other one joins the nearest, if it is near."""
    lengths, founders, members = np.diff(strokes.spans)[:, 0], list[int](), list[list[int]]()
    for index in np.argsort(-lengths).tolist():
        away = np.abs(strokes.places[founders] - strokes.places[index])
        if founders and away.min() <= _SAME_LINE:
            members[away.argmin()].append(index)
        else:
            founders.append(index)
            members.append([index])
    lines = (
        _Line(
            strokes.places[some[0]],
            strokes.spans[some],
            strokes.is_printed[some[0]],
            strokes.wobbles[some[0]],
        )
        for some in members
    )
    return sorted(lines, key=lambda line: line.place)


def _length(line: _Line) -> float:
    ends = np.array([line.spans.min(), line.spans.max()])
    return float(min(line.ruled(ends)[0], 1) * np.ptp(ends))


def _main(lines: list[_Line]) -> list[_Line]:
    """The lines that run through most of the table, which the longest ones span."""
    lengths = np.array([_length(line) for line in lines])
    longest = itertools.compress(lines, lengths >= _FAR * lengths.max())
    ends = np.median([(line.spans.min(), line.spans.max()) for line in longest], axis=0)
    main = [
        line
        for line in lines
        if line.ruled(ends)[0] > _MAIN and np.ptp(line.spans.clip(*ends)) > _FAR * np.ptp(ends)
    ]
    # Among printed rules, a line that wavers is a blurred row or column of writing.
    usual = np.median([line.wobble for line in main] or 0)
    return [
        line for line in main if line.wobble < 3 * usual + _WAVERING or line.ruled(ends)[0] > 0.95
    ]


def _crossing(lines: list[_Line], main: list[_Line], others: list[_Line]) -> list[_Line]:
    """The main lines that others reach, and the short ones that part a cell from side to side."""
    ends = np.array([line.place for line in others])
    spans = np.concatenate([line.spans for line in others])
    first, last = spans.min() - _WIDEST_DOUBLE, spans.max() + _WIDEST_DOUBLE
    places = {line.place for line in main}

    def parts_a_cell(line: _Line) -> bool:
        meets = np.abs(line.spans[..., None] - ends).min(axis=-1) < 2 * _SAME_LINE
        whole = np.diff(ends) @ (line.ruled(ends) > 0.9)
        return bool(
            line.is_printed
            and meets.mean() > 0.7
            and whole > max(2 * _WIDEST_DOUBLE, 0.7 * _length(line))
        )

    return [
        line
        for line in lines
        if first < line.place < last and (line.place in places or parts_a_cell(line))
    ]


def _single(lines: list[_Line]) -> list[_Line]:
    gaps = np.diff([line.place for line in lines])
    if not len(gaps):
        return lines
    usual = np.median(np.repeat(gaps, np.ceil(np.sqrt(gaps)).astype(int)))
    groups = np.append(
        0, np.cumsum(gaps > np.clip(_DOUBLE * usual, 2 * _SAME_LINE, _WIDEST_DOUBLE))
    )
    ends = np.array([(line.spans.min(), line.spans.max()) for line in lines])
    offsets = (ends - np.median(ends, axis=0)) * (-1, 1)
    fits, overshoots = np.abs(offsets).max(axis=1) < _OVERHANG, offsets.min(axis=1) > 2 * _OVERHANG
    single = []
    for group in range(groups[-1] + 1):
        members = groups == group
        if fits[members].any():  # a frame around the table is no part of its border
            members &= ~overshoots
        some = [lines[index] for index in np.flatnonzero(members)]
        place = np.average(
            [one.place for one in some], weights=[_length(one) ** 2 + 1 for one in some]
        )
        single.append(
            _Line(
                float(place),
                np.concatenate([one.spans for one in some]),
                any(one.is_printed for one in some),
            )
        )
    return single


def _with_borders(lines: list[_Line], others: list[_Line]) -> list[_Line]:
    """A table with open sides ends where its rules do."""
    first = float(np.percentile([line.spans.min() for line in others], 60))
    last = float(np.percentile([line.spans.max() for line in others], 40))
    before = [_Line(first, np.zeros((0, 2)))] * bool(first < lines[0].place - _OVERHANG)
    after = [_Line(last, np.zeros((0, 2)))] * bool(last > lines[-1].place + _OVERHANG)
    return [*before, *lines, *after]
