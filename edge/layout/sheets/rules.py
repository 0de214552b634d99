"""Trace the rules of a sheet that is seen head-on, and gather those that hang together."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.surfaces import Surface
from edge.layout.sheets.flat import kernel

# All in pixels.
_UNBROKEN = 17  # a rule is this long between its gaps, unlike most strokes of writing
_GAP = 13
_SHORTEST = 34
_SAMPLE = 12  # between the points that stand for a rule
_BEND = 90  # between the places where the paper may bend
_THICKEST = 25
_CLEAR = 9  # the width of the bare paper beside a rule, which cloth and wood lack

_STANDS_OUT, _FAINTEST = 3.0, 5  # a rule is this many times as dark as that paper, and this more
_LEAST_FILLED, _LEAST_CLEAR = 0.7, 0.45  # of its length
_MOST_POINTS = 2500
_PALE_SHARE = 0.35
_FAINTEST_SHARE = 0.3  # of the usual rule's darkness; what is fainter shows through from behind


class Rules(NamedTuple):
    """Pieces of rules that run one way. `points` are (along, across), and each piece's in a run."""

    points: Array
    owners: Array  # each point's piece
    places: Array  # each piece's, across
    spans: Array  # each piece's first and last place along
    darkness: Array  # of each piece
    is_even: Array  # without gaps or writing beside it, and as dark all along

    def only(self, pieces: Array) -> "Rules":
        kept = pieces[self.owners]
        owners = (pieces.cumsum() - 1)[self.owners[kept]]
        return Rules(self.points[kept], owners, *(part[pieces] for part in self[2:]))

    def means(self, values: Array) -> Array:
        return np.asarray(np.bincount(self.owners, values) / np.bincount(self.owners))


class Strokes(NamedTuple):
    """Pieces of rules, straightened: each lies at a place, and from a start to an end."""

    places: Array
    spans: Array
    is_printed: Array  # too straight and even to be writing
    wobbles: Array

    def between(self, low: float, high: float) -> "Strokes":
        kept = (low < self.places) & (self.places < high)
        return Strokes(*(part[kept] for part in self))

    def cut(self, low: float, high: float) -> "Strokes":
        spans = self.spans.clip(low, high)
        kept = spans[:, 1] - spans[:, 0] > _UNBROKEN
        return Strokes(self.places[kept], spans[kept], self.is_printed[kept], self.wobbles[kept])


@dataclass(frozen=True)
class Mesh:
    """Rules that cross or touch. `sags` has how far the paper's bends move those of each way."""

    level: Strokes
    upright: Strokes
    sags: tuple[Surface, Surface]

    @property
    def corners(self) -> Array:
        (left, right), (top, bottom) = (
            (one.spans.min(), one.spans.max()) for one in (self.level, self.upright)
        )
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def bent(self, straight: Array) -> Array:
        points = straight
        for _ in range(3):
            points = straight + np.column_stack(
                [self.sags[1](points[:, ::-1]), self.sags[0](points)]
            )
        return points


def meshes(dark: Array) -> Iterator[Mesh]:
    (level, level_mask), (upright, upright_mask) = (
        _traced(one) for one in (dark, cv2.transpose(dark))
    )
    _, labels = cv2.connectedComponents(level_mask | cv2.transpose(upright_mask))
    groups = [_group_of_each(level, labels), _group_of_each(upright, labels.T)]
    joined = np.intersect1d(groups[0], groups[1])
    loose = [~np.isin(one, joined) for one in groups]
    for group in joined:
        mine = [one == group for one in groups]
        spans = [rules.spans[own] for rules, own in zip((level, upright), mine, strict=True)]
        found = (
            level.only(mine[0] | loose[0] & _even_within(level, *spans)),
            upright.only(mine[1] | loose[1] & _even_within(upright, *spans[::-1])),
        )
        both = [_without_faint(rules, found) for rules in found]
        if sum(len(rules.spans) for rules in both) >= 3:
            sags = _sag(both[0]), _sag(both[1])
            yield Mesh(_straight(both[0], *sags), _straight(both[1], *sags[::-1]), sags)


def _traced(dark: Array) -> tuple[Rules, Array]:
    """The rules that run across, and a mask that holds them."""
    smooth = cv2.blur(dark, (_UNBROKEN, 1))
    # A rule may drift by a row, and a poor print leaves pinholes in it.
    thick = cv2.dilate(dark, kernel(3, 3))
    unbroken = cv2.morphologyEx(thick, cv2.MORPH_OPEN, kernel(_UNBROKEN + 2, 1))
    beside = cv2.erode(cv2.blur(smooth, (_UNBROKEN, _CLEAR)), kernel(1, _THICKEST))
    is_ridge = (smooth == cv2.dilate(smooth, kernel(1, 5))) & (unbroken > smooth // 2)
    is_ridge &= cv2.subtract(smooth, beside) > _FAINTEST
    is_ridge &= (
        unbroken > cv2.dilate(unbroken, kernel(5 * _GAP, 3)) // 5
    )  # no grain prolongs a rule
    mask = cv2.dilate(is_ridge.view(np.uint8), kernel(_GAP, 3))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    rows, columns = np.divmod(np.flatnonzero(is_ridge), dark.shape[1])
    owners, weights = labels[rows, columns], smooth[rows, columns].astype(float)
    spans = np.column_stack([stats[:, 0] + _GAP // 2, stats[:, 0] + stats[:, 2] - _GAP // 2])
    lengths, counts = spans[:, 1] - spans[:, 0], np.bincount(owners, minlength=len(stats))
    darkness = np.bincount(owners, weights, len(stats)) / np.maximum(counts, 1)
    clear = np.bincount(
        owners, weights > _STANDS_OUT * beside[rows, columns] + _FAINTEST, len(stats)
    )
    is_rule = (
        (lengths >= _SHORTEST)
        & (counts > _LEAST_FILLED * lengths)
        & (clear > _LEAST_CLEAR * counts)
    )
    is_rule[0] = False
    rows, columns, owners, weights = (
        one[is_rule[owners]] for one in (rows, columns, owners, weights)
    )
    keys, samples = np.unique(
        owners * np.int64(len(mask[0])) + columns // _SAMPLE, return_inverse=True
    )
    totals = np.bincount(samples, weights)
    points = [np.bincount(samples, weights * (one + 0.5)) / totals for one in (columns, rows)]
    squares = np.bincount(owners, weights**2, len(stats)) / np.maximum(counts, 1)
    sides = [smooth[(rows + side).clip(0, len(smooth) - 1), columns] for side in (-5, 5)]
    flanks = np.max([np.bincount(owners, side, len(stats)) for side in sides], axis=0)
    is_even = (
        (counts > 0.92 * lengths)
        & (squares < 1.04 * darkness**2)
        & (flanks < 0.22 * darkness * counts)
    )
    runs = (is_rule.cumsum() - 1)[keys // len(mask[0])]
    rules = Rules(
        np.column_stack(points),
        runs,
        np.bincount(runs, points[1]) / np.bincount(runs),
        spans[is_rule],
        darkness[is_rule],
        is_even[is_rule],
    )
    return rules, is_rule.view(np.uint8).take(labels)


def _group_of_each(rules: Rules, labels: Array) -> Array:
    groups = np.zeros(len(rules.spans), int)
    columns, rows = rules.points.astype(int).T
    np.maximum.at(groups, rules.owners, labels[rows, columns])
    return np.where(groups, groups, -np.arange(len(groups)) - 1)


def _even_within(rules: Rules, along: Array, across: Array) -> Array:
    """Pieces of broken rules, among those that span `along` and `across`."""
    starts, ends = rules.spans.T
    is_within = (along.min() < starts) & (ends < along.max())
    return np.asarray(
        rules.is_even & is_within & (across.min() < rules.places) & (rules.places < across.max())
    )


def _without_faint(rules: Rules, both: tuple[Rules, Rules]) -> Rules:
    """Also without a notebook's ruling, which is paler than a table in ink and runs beyond it."""
    lengths = np.diff(rules.spans)[:, 0]
    is_bold = (rules.darkness > _PALE_SHARE * max(map(_third_darkest, both))) & (lengths > _BEND)
    if np.count_nonzero(is_bold) >= 3:
        within = np.diff(rules.spans.clip(rules.spans[is_bold].min(), rules.spans[is_bold].max()))[
            :, 0
        ]
        within *= (rules.places[is_bold].min() < rules.places) & (
            rules.places < rules.places[is_bold].max()
        )
        is_pale = rules.darkness < _PALE_SHARE * np.median(rules.darkness[is_bold])
        if within[is_pale].sum() < 0.7 * lengths[is_pale].sum():
            return rules.only(~is_pale)
    usual = np.median(rules.darkness[rules.owners])
    return rules.only(rules.darkness >= _FAINTEST_SHARE * usual)


def _third_darkest(rules: Rules) -> float:
    long = np.sort(rules.darkness[np.diff(rules.spans)[:, 0] > 2 * _BEND])
    return float(long[-3]) if len(long) >= 3 else 0.0


def _sag(rules: Rules) -> Surface:
    lengths = np.diff(rules.spans)[:, 0]
    rules = rules.only(lengths >= min(_BEND, lengths.max() / 3))
    every = len(rules.points) // _MOST_POINTS + 1
    points = rules.points[::every]
    return Surface.fitted(points, points[:, 1], _BEND, rules.owners[::every])


def _straight(rules: Rules, own: Surface, other: Surface) -> Strokes:
    across = rules.points[:, 1] - own(rules.points)
    places = rules.means(across)
    shifts = [other(np.column_stack([rules.places, ends])) for ends in rules.spans.T]
    is_long = np.diff(rules.spans)[:, 0] > 2 * _BEND
    wobbles = rules.means(np.abs(across - places[rules.owners]))
    return Strokes(
        places,
        rules.spans - np.column_stack(shifts),
        (wobbles < 0.6) & (rules.is_even | is_long),
        wobbles,
    )
