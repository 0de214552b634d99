"""Put a page's lines into reading order: column by column, and each from the top row down."""

import itertools

import numpy as np

from edge.layout.regions import Region

_LONG = 4.5  # in its heights: a line of prose is longer, and an item in a row shorter
_FEWEST_IN_COLUMN = 3
_SAME_ROW = 0.45  # in line heights

Row = list[Region]


def in_rows(regions: list[Region]) -> list[Row]:
    """Items that stand side by side share a row, from left to right."""
    slopes = [(one.ys[-1] - one.ys[0]) / one.width for one in regions if one.width > 2 * one.height]
    slope = float(np.median(slopes)) if slopes else 0.0
    return [row for block in _blocks(regions, slope) for row in _rows(block, slope)]


def _level(region: Region, slope: float) -> float:
    return float(region.ys.mean() - slope * region.xs.mean())


def _blocks(regions: list[Region], slope: float) -> list[list[Region]]:
    """Split at a gutter between columns of prose. A line across it, as a heading is, ends both."""
    if len(regions) < 2 * _FEWEST_IN_COLUMN:
        return [regions]
    spans = np.array([one.xs[[0, -1]] + slope * one.ys[[0, -1]] for one in regions])
    # Long printed labels beside written answers are rows of a form, and no column.
    prose = np.array([(one.width > _LONG * one.height, one.printed > 0.5) for one in regions])
    is_long = prose[:, 0] & (prose[:, 1] == (prose[prose[:, 0], 1].sum() > 0.6 * prose[:, 0].sum()))
    gutters = np.sort(spans[is_long, 1]) + 1
    before, after = (np.sort(spans[is_long, 1]), np.sort(spans[is_long, 0]))
    on_sides = np.minimum(before.searchsorted(gutters), len(after) - after.searchsorted(gutters))
    crossing = np.sort(spans[:, 0]).searchsorted(gutters) - np.sort(spans[:, 1]).searchsorted(
        gutters
    )
    scores = on_sides - 1.5 * crossing
    if not len(scores) or scores.max() < _FEWEST_IN_COLUMN - 1.5 * (crossing[scores.argmax()] > 0):
        return [regions]
    gutter = gutters[scores.argmax()]
    sides = [0 if right < gutter else 1 if left >= gutter else None for left, right in spans]
    down = sorted(zip(regions, sides, strict=True), key=lambda pair: _level(pair[0], slope))
    blocks = []
    for is_across, pairs in itertools.groupby(down, lambda pair: pair[1] is None):
        band = list(pairs)
        for side in (None,) if is_across else (0, 1):
            blocks += _blocks([region for region, its in band if its == side], slope)
    return blocks


def _rows(regions: list[Region], slope: float) -> list[Row]:
    rows: list[Row] = []
    ends = np.zeros((len(regions), 3))  # each row's right end, and its level and height there
    for region in sorted(regions, key=lambda one: one.xs[0]):
        first, last = region.ys[[0, -1]] - slope * region.xs[[0, -1]]
        right, level, height = ends[: len(rows)].T
        apart = np.abs(level - first) / np.maximum(height, region.height)
        apart[right - region.xs[0] > region.height / 2] = np.inf
        index = int(apart.argmin()) if rows and apart.min() < _SAME_ROW else len(rows)
        rows += [[]] * (index == len(rows))
        rows[index].append(region)
        ends[index] = region.xs[-1], last, region.height
    return sorted(rows, key=lambda row: _level(row[0], slope))
