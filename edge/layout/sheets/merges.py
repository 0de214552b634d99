"""Tell merged cells from cells whose rule is only broken, by where their writing stands."""

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.layout.sheets.grids import Grid
from edge.layout.sheets.writing import Writing

UNRULED = 0.3  # a side with less rule than this has none
_NEAR = 0.3  # in character heights: writing this near on both sides of a border runs across it
_CENTRED = 0.08  # of the area


def merged_areas(grid: Grid, writing: Writing, pieces: Array) -> list[Box]:
    """Boxes of column and row numbers."""
    rows, columns = len(grid.ys) - 1, len(grid.xs) - 1
    # Cells at the even places, and the open sides between them at the odd ones.
    plan = np.zeros((2 * rows - 1, 2 * columns - 1), np.uint8)
    plan[::2, ::2] = 1
    plan[1::2, ::2], plan[::2, 1::2] = grid.level[1:-1] < UNRULED, grid.upright[1:-1].T < UNRULED
    _, labels, stats, _ = cv2.connectedComponentsWithStats(plan, connectivity=4)
    found = []
    for label in np.flatnonzero(stats[1:, 4] > 1) + 1:
        left, top, width, height = stats[label, :4].tolist()
        area = Box(left // 2, top // 2, (left + width + 1) // 2, (top + height + 1) // 2)
        if (labels[::2, ::2][area.slices] == label).all():
            xs, ys = grid.xs[area.left : area.right + 1], grid.ys[area.top : area.bottom + 1]
            middles = writing.middles[pieces]
            inside = pieces[
                ((xs[0], ys[0]) < middles).all(axis=1) & (middles < (xs[-1], ys[-1])).all(axis=1)
            ]
            found += [area] * (len(inside) > 0 and _is_one_cell(xs, ys, writing, inside))
    return found


def _is_one_cell(xs: Array, ys: Array, writing: Writing, pieces: Array) -> bool:
    boxes, height = writing.boxes[pieces], writing.height_of(pieces)
    lefts, rights = boxes[:, :1] - _NEAR * height, boxes[:, 2:3] + _NEAR * height
    middles, inner = writing.middles[pieces, :1], xs[1:-1]
    spans = ((boxes[:, :1] < inner) & (inner < boxes[:, 2:3])).any(axis=0)
    nears = ((lefts < inner) & (inner < middles)).any(axis=0) & (
        (middles < inner) & (inner < rights)
    ).any(axis=0)
    # A tail may hang over a border, but a line stands on it.
    through = np.abs(writing.middles[pieces, 1:] - ys[1:-1]) < 0.25 * writing.sizes[pieces, 1:]
    crossings = int((spans | nears).sum() + (through.mean(axis=0) > 0.5 / len(ys)).sum())
    places = np.column_stack(
        [xs.searchsorted(middles[:, 0]), ys.searchsorted(writing.middles[pieces, 1])]
    )
    filled = len(np.unique(places, axis=0))
    box, ends = (
        np.reshape(writing.box_of(pieces), (2, 2)),
        np.column_stack([xs[[0, -1]], ys[[0, -1]]]),
    )
    is_off = np.abs(box.mean(axis=0) - ends.mean(axis=0)) > _CENTRED * np.ptp(ends, axis=0)
    is_centred = not (is_off & (len(xs) > 2, len(ys) > 2)).any()
    return 4 * crossings >= filled or (filled == 1 and is_centred)
