"""One set of lines from all the sizes at which the page network has seen a picture."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from edge.imaging.arrays import Array
from edge.layout.maps import BEST, Maps
from edge.layout.regions import Region, areas, lines_in, writing_outside

_SMALLEST_COARSE = 9  # pixels; a finer size sees a line lower than this, if it is one
_ALIKE = 1.8  # heights within this factor may be two views of one line
_BLOCK = 0.3  # a "line" of which smaller lines fill this much is a block of them
_FULL_BLOCK = 0.9  # but the loops of one sure character may fill this much
_TOUCHING = 0.15
_INSIDE = 0.5  # a line with this much of it inside another is a part of that one
_WITHIN = 0.7


class _Found(NamedTuple):
    line: Region
    scale: float  # of the size at which it was seen


def find_regions(sizes: list[Maps]) -> list[Region]:
    """`sizes` run from the finest on."""
    finest = sizes[0]
    found = [
        _Found(line, maps.view.scale)
        for maps in sizes
        for line in lines_in(maps)
        if maps is finest or line.height >= _SMALLEST_COARSE * maps.view.scale
    ]
    regions = _without_rivals(finest, found) if found else []
    for maps in sizes:
        rest = writing_outside(maps, regions)
        # From afar, the gaps between lines look like writing too.
        regions += [one for one in rest if maps is finest or one.covered_by(regions) < _TOUCHING]
    return regions


def _without_rivals(maps: Maps, found: list[_Found]) -> list[Region]:
    heights, scales = np.array([(line.height, scale) for line, scale in found]).T
    is_short = np.array([line.width < line.height and not line.is_doubtful for line, _ in found])
    one, other, shared, cells = _overlaps(maps, [line for line, _ in found])

    def share(owners: Array, counted: Array) -> Array:
        return np.asarray(np.bincount(owners, shared * counted, len(found)) / cells)

    # A line cannot lie within a larger one: it is a dot or a loop, or the larger one is no line.
    is_smaller = heights[one] * _ALIKE < heights[other]
    is_kept = share(other, is_smaller) < np.where(is_short, _FULL_BLOCK, _BLOCK)
    is_kept &= share(one, is_smaller & is_kept[other]) < _INSIDE

    is_twin = (
        ~is_smaller & (heights[other] * _ALIKE > heights[one]) & (scales[one] != scales[other])
    )
    firsts, chosen = one.searchsorted(range(len(found) + 1)), np.zeros(len(found), bool)
    for index in sorted(np.flatnonzero(is_kept), key=lambda index: -_merit(*found[index])):
        pairs = slice(firsts[index], firsts[index + 1])
        taken = shared[pairs] @ (is_twin[pairs] & chosen[other[pairs]])
        chosen[index] = taken < _INSIDE * cells[index]
    # A whole line may have been chosen after its clearest words, which must not be read twice.
    chosen &= share(one, chosen[other] & (cells[other] > cells[one])) < _WITHIN
    return [line for line, _ in itertools.compress(found, chosen)]


def _merit(line: Region, scale: float) -> float:
    """Sure, at a size that suits it, and whole rather than in parts."""
    height = line.height / scale
    misfit = max(math.log(BEST[0] / height), math.log(height / BEST[1]), 0)
    return line.sureness - misfit + 0.08 * math.log(line.width)


def _overlaps(maps: Maps, lines: list[Region]) -> tuple[Array, Array, Array, Array]:
    """Pairs of lines both ways round and in order, the cells they share, and each line's cells."""
    parts = [
        (rows.start, columns.start, rows.stop, columns.stop, index)
        for index, line in enumerate(lines)
        for rows, columns in areas(maps, line, reach=0.8, beside=0)
    ]
    table = np.array(sorted(parts))
    starts, stops, owners = table[:, :2], table[:, 2:4], table[:, 4]
    # Each part is compared with the later ones that start above its bottom.
    counts = np.maximum(starts[:, 0].searchsorted(stops[:, 0]) - np.arange(len(table)) - 1, 0)
    upper = np.repeat(np.arange(len(table)), counts)
    lower = upper + 1 + np.arange(len(upper)) - np.repeat(counts.cumsum() - counts, counts)
    sides = np.minimum(stops[upper], stops[lower]) - np.maximum(starts[upper], starts[lower])
    shared = np.tile(sides.clip(0).prod(axis=1), 2)
    one, other = owners[np.append(upper, lower)], owners[np.append(lower, upper)]
    order = np.argsort(one, kind="stable")
    cells = np.bincount(owners, (stops - starts).prod(axis=1)) + 1e-9
    return one[order], other[order], shared[order], cells
