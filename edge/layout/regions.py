"""Follow the page network's maps to the lines of writing, and to any writing that is in none."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.pieces import find_pieces
from edge.layout.maps import CELL, Maps
from edge.results import ReasonCode

_LIKELY, _SURE = 0.45, 0.7  # a line's core is likely all along, and sure somewhere
_COVERED = 0.5
_SURE_LINE = 0.75  # the mean along its core
_BEND = 5  # in line heights: how far a line runs for each bend that it may have
_SLOPED = 1.5  # a line this many heights long shows its own slope
_MENDED = 0.5  # in line heights: a narrower gap in a core is no gap between lines
_SMALLEST = 8  # pixels of the original, below which no line can be read
_FEWEST_CELLS = 4
_LEAST_STRUCK = 0.08  # of a square as high as the line


@dataclass(frozen=True)
class Region:
    """A line whose middle runs through the points (`xs`, `ys`), in pixels of the original."""

    xs: Array
    ys: Array
    above: float
    below: float
    printed: float = 0.0  # the chance that it is print
    sureness: float = 0.0  # that it is a line
    fault: ReasonCode | None = None

    @classmethod
    def of(cls, box: Box, fault: ReasonCode | None = None) -> "Region":
        ends, half = np.array([box.left, box.right], float), box.height / 2
        return cls(ends, np.full(2, box.top + half), half, half, fault=fault)

    @property
    def height(self) -> float:
        return self.above + self.below

    @property
    def width(self) -> float:
        return float(self.xs[-1] - self.xs[0])

    @property
    def box(self) -> Box:
        top, bottom = self.ys.min() - self.above, self.ys.max() + self.below
        return Box(round(self.xs[0]), round(top), round(self.xs[-1]), round(bottom))

    @property
    def is_doubtful(self) -> bool:
        """Whether it may be no writing at all."""
        return 0 < self.sureness < _SURE_LINE or self.fault == ReasonCode.NOT_A_LINE

    def covered_by(self, others: "list[Region]") -> float:
        """The share of its box that lies in theirs."""
        box, boxes = self.box, np.array([other.box for other in others]).reshape(-1, 4)
        overlaps = np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])
        return float(overlaps.clip(0).prod(axis=1).sum() / max(box.width * box.height, 1))


def lines_in(maps: Maps) -> list[Region]:
    pieces = find_pieces(maps.core > _LIKELY)
    parts = []
    for index in np.flatnonzero(pieces.holding(maps.core > _SURE)).tolist():
        box = Box(*pieces.boxes[index].tolist())
        rows, columns = np.nonzero(pieces.labels[box.slices] == index + 1)
        parts.append((rows + box.top, columns + box.left))
    return [_line(maps, *cells) for cells in _mended(maps, parts)]


def writing_outside(maps: Maps, lines: list[Region]) -> list[Region]:
    """The writing that none of `lines` holds, each piece with the reason why it is no line."""
    rest = maps.body > _LIKELY
    for line in lines if rest.any() else ():
        for area in areas(maps, line, reach=1.25, beside=0.5):
            rest[area] = False
    pieces, found = find_pieces(rest), []
    sure = np.bincount(pieces.labels[rest], maps.body[rest] > _SURE)[1:]
    for index in np.flatnonzero(sure >= _FEWEST_CELLS).tolist():
        box = Box(*pieces.boxes[index].tolist())
        if (maps.sideways[box.slices] > _LIKELY).mean() > 0.3:
            fault = ReasonCode.SIDEWAYS
        elif pieces.at_edge[index]:
            fault = ReasonCode.CUT_OFF
        else:
            fault = ReasonCode.TOO_SMALL if box.height <= 2 else ReasonCode.NOT_A_LINE
        box = box.scaled(CELL).grown(CELL / 2, maps.view.image.size)
        found.append(Region.of(maps.view.in_original(box), fault))
    return found


def _mended(maps: Maps, parts: list[tuple[Array, Array]]) -> list[tuple[Array, Array]]:
    """Join each part of a core to one that ends just before it."""
    mended: list[tuple[Array, Array]] = []
    ends = np.zeros((len(parts), 4))  # each one's last column, and its row, height and print there
    for cells in sorted(parts, key=lambda cells: cells[1].min()):
        rows, columns = cells
        height = float((maps.above[cells] + maps.below[cells]).mean()) / CELL
        first, last, printed = columns.min(), columns.max(), maps.printed[cells].mean()
        right, row, tall, other = ends[: len(mended)].T
        least = np.minimum(tall, height)
        follows = np.abs(first - right - 1) < _MENDED * least
        follows &= np.abs(rows[columns == first].mean() - row) < 0.35 * least
        follows &= (np.abs(other - printed) < 0.5) & (np.maximum(tall, height) < 1.7 * least)
        index = int(follows.argmax()) if follows.any() else len(mended)
        if follows.any():
            mended[index] = np.append(mended[index][0], rows), np.append(mended[index][1], columns)
        else:
            mended.append(cells)
        ends[index] = last, rows[columns == last].mean(), height, printed
    return mended


def _line(maps: Maps, rows: Array, columns: Array) -> Region:
    cells = rows, columns
    weights = maps.core[cells] / maps.core[cells].sum()
    above, below = float(weights @ maps.above[cells]), float(weights @ maps.below[cells])
    left, right = int(columns.min()), int(columns.max()) + 1
    length = (right - left) * CELL / (above + below)
    # A knot for each bend, each at the mean row around it. The ends continue the nearest slope.
    knots = np.linspace(left, right, int(length / _BEND) + 2)
    if length < _SLOPED:
        middles = np.full(2, weights @ rows)
    else:
        shares = np.maximum(1 - np.abs(columns + 0.5 - knots[:, None]) / (knots[1] - left), 0)
        normal = np.einsum("in,jn->ij", shares * weights, shares) + 1e-9 * np.eye(len(knots))
        middles = np.linalg.solve(normal, np.einsum("in,n->i", shares, weights * rows))
    zoom, (x, y) = maps.view.scale, maps.view.origin
    xs, ys = x + knots * CELL * zoom, y + (middles + 0.5) * CELL * zoom
    printed, sureness = (float(weights @ one[cells]) for one in (maps.printed, maps.core))
    line = Region(xs, ys, above * zoom, below * zoom, printed, sureness)
    if line.height < _SMALLEST:
        return replace(line, fault=ReasonCode.TOO_SMALL)
    if any(_is_cut(maps.body, *area) for area in areas(maps, line, reach=1, beside=0.15)):
        return replace(line, fault=ReasonCode.CUT_OFF)
    if maps.covered[cells].max() > _COVERED:
        return replace(line, fault=ReasonCode.COVERED)
    struck = np.count_nonzero(maps.struck[cells] > _SURE) * CELL**2 / (above + below) ** 2
    return replace(line, fault=ReasonCode.STRUCK_OUT) if struck > _LEAST_STRUCK else line


def _is_cut(body: Array, rows: slice, columns: slice) -> bool:
    """Whether writing reaches the picture's border within an area."""
    area = body[rows, columns]
    touches = (
        not rows.start,
        rows.stop >= len(body),
        not columns.start,
        columns.stop >= body.shape[1],
    )
    if not area.size or not any(touches):
        return False
    sides = (area[0], area[-1], area[:, 0], area[:, -1])
    return any(side.max() > _SURE for side in itertools.compress(sides, touches))


def areas(maps: Maps, line: Region, reach: float, beside: float) -> Iterator[tuple[slice, slice]]:
    """Rectangles of cells that cover a line, with `reach` times its height."""
    size, (x, y) = CELL * maps.view.scale, maps.view.origin
    count = int(np.ptp(line.ys) / line.height * 4) + 2
    xs = np.linspace(line.xs[0] - beside * line.height, line.xs[-1] + beside * line.height, count)
    columns, rows = (
        ((xs - x) / size).tolist(),
        ((np.interp(xs, line.xs, line.ys) - y) / size).tolist(),
    )
    for index in range(count - 1):
        top, bottom = sorted(rows[index : index + 2])
        top, bottom = top - reach * line.above / size, bottom + reach * line.below / size
        left, right = max(int(columns[index]), 0), max(int(columns[index + 1]) + 1, 0)
        yield slice(max(int(top), 0), max(int(bottom) + 1, 0)), slice(left, right)
