"""Group a page's pieces of ink into lines. Bodies are characters; marks are all that is smaller."""

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.pieces import Pieces

# Sorting pieces. Lengths here and below are in character heights, unless they say otherwise.
_LEAST_UPRIGHT = 5  # pixels
_UPRIGHT_ASPECT = 12
_RULE_WIDTH = 2.5
_RULE_HEIGHT = 0.35
_RULE_SLOPE = 0.04
_BODY_HEIGHT = 0.4
_CUT_LINE_HEIGHT = 0.75
_LINE_HEIGHT = 0.45

# Chaining bodies into lines, by their overlap in height.
_FOLLOWING_OVERLAP = 0.15
_OVERLAP = 0.3
_DRIFT = 0.7  # how far a line's end moves to its newest body

# Mending split lines.
_ONE_ROW_HEIGHT = 1.4
_STACKED_SLACK = 3  # pixels
_STACKED_ASPECT = 1.1
_CUT_GAP = 0.12

# Adding marks.
_MARK_AREA = 0.0006
_MARK_PEN_AREA = 0.3  # in pen widths
_SPECK_AREA = 0.0012
_TIGHT_CROP = 0.9  # of the image's height
_FLAT_ASPECT = 1.5
_STROKE_SIDE = 0.25
_STROKE_ACROSS = 10
_POINT_ACROSS = 1.5
_STROKE_DOWN = 0.3
_POINT_DOWN = 0.45
_POINT_BEYOND_END = 0.6
_POINT_OFF_BASELINE = 0.25

# Lesser lines.
_SMALL_BODY_HEIGHT = 0.2
_LEAST_SMALL_BODY = 6  # pixels
_DASH_WIDTH = 0.3
_DASH_ASPECT = 2.5


def character_height(pieces: Pieces) -> float:
    """The height of the piece that holds the median pixel of ink, leaving out rules and specks."""
    upright = (pieces.heights >= _LEAST_UPRIGHT) & (
        pieces.widths < _UPRIGHT_ASPECT * pieces.heights
    )
    if not upright.any():
        return 0
    order = np.argsort(pieces.heights[upright])
    total = np.cumsum(pieces.masses[upright][order])
    return float(pieces.heights[upright][order][np.searchsorted(total, total[-1] / 2)])


def group_lines(pieces: Pieces, sure: Array, is_photo: bool) -> list[Array]:
    """The indices of each line's pieces, from the top line down."""
    size = character_height(pieces)
    if not size:
        return []
    is_rule = (pieces.widths > _RULE_WIDTH * size) & (
        pieces.heights < _RULE_HEIGHT * size + _RULE_SLOPE * pieces.widths
    )
    lines = _chained(pieces, ((pieces.heights >= _BODY_HEIGHT * size) & ~is_rule).nonzero()[0])
    # Tops and tails of writing beyond the border, and stray strokes, are not lines of their own.
    lines = [
        line
        for line in _mended(pieces, lines, is_photo)
        if pieces.heights[line].max()
        >= (_CUT_LINE_HEIGHT if pieces.at_edge[line].all() else _LINE_HEIGHT) * size
        and sure[line].any()
    ]
    if not lines:
        return []
    is_loose = ~is_rule
    is_loose[np.concatenate(lines)] = False
    if is_loose.any():
        _add_marks(lines, pieces, is_loose, sure, size, is_photo)
        is_loose[np.concatenate(lines)] = False
        lines += _lesser_lines(lines, pieces, is_loose & sure & ~pieces.at_edge, size)
    lines.sort(key=lambda line: pieces.boxes[line, 1::2].sum() / len(line))
    return [np.array(line) for line in lines]


def _chained(pieces: Pieces, bodies: Array) -> list[list[int]]:
    """From left to right, add each piece to the line whose end it overlaps most in height."""
    lines: list[list[int]] = []
    ends = np.zeros((len(bodies), 2))  # the top and bottom of each line, where it has got to
    for index in bodies[np.argsort(pieces.boxes[bodies, 0], kind="stable")].tolist():
        left, top, _, bottom = pieces.boxes[index].tolist()
        tops, bottoms = ends[: len(lines)].T
        shared = np.minimum(bottoms, bottom) - np.maximum(tops, top)
        overlaps = shared / np.minimum(bottoms - tops, bottom - top)
        # On a slope less overlap must do, for a piece that follows on from the line's last one.
        follows = lines and left >= pieces.boxes[lines[overlaps.argmax()][-1], 2]
        if not lines or overlaps.max() < (_FOLLOWING_OVERLAP if follows else _OVERLAP):
            ends[len(lines)] = top, bottom
            lines.append([index])
        else:
            line = int(overlaps.argmax())
            # A short piece, such as half of a broken digit, says little about where the line runs.
            weight = _DRIFT * min((bottom - top) / (bottoms[line] - tops[line]), 1) ** 2
            ends[line] += weight * ((top, bottom) - ends[line])
            lines[line].append(index)
    return lines


def _mended(pieces: Pieces, lines: list[list[int]], is_photo: bool) -> list[list[int]]:
    """Join lines that a broken character has split, or halves that a ruled line has cut apart."""
    mended: list[list[int]] = []
    for line in sorted(lines, key=lambda line: pieces.boxes[line, 1].min()):
        if mended:
            upper, lower = (pieces.around(np.array(one)) for one in (mended[-1], line))
            whole, gap = pieces.around(np.array(mended[-1] + line)), lower.top - upper.bottom
            is_one_row = (
                gap < 0 and whole.height < _ONE_ROW_HEIGHT * pieces.heights[mended[-1] + line].max()
            )
            is_stacked = whole.width < min(
                upper.width + lower.width + _STACKED_SLACK, _STACKED_ASPECT * whole.height
            )
            is_cut = is_photo and is_stacked and gap < _CUT_GAP * max(upper.height, lower.height)
            if is_one_row or is_cut:
                mended[-1] += line
                continue
        mended.append(line)
    return mended


def _add_marks(
    lines: list[list[int]], pieces: Pieces, loose: Array, sure: Array, size: float, is_photo: bool
) -> None:
    """Give points, commas, signs and broken-off strokes to the line of the nearest character."""
    bodies = np.concatenate(lines)
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    spans = [pieces.around(np.array(line)) for line in lines]
    pen = np.sort((pieces.masses / (pieces.widths + pieces.heights))[bodies])[len(bodies) // 2]
    marks = (
        loose & (pieces.masses >= min(_MARK_AREA * size * size, _MARK_PEN_AREA * pen * pen))
    ).nonzero()[0]
    # What a photo's border cuts is part of a neighbour, unless it is flat like a minus sign.
    is_tight = spans[0].height > _TIGHT_CROP * len(pieces.labels) and pieces.at_edge[bodies].any()
    is_cut = pieces.at_edge & (pieces.widths < _FLAT_ASPECT * pieces.heights) & ~is_tight
    may_stand_out = sure & ~(is_photo & (is_cut | (pieces.masses < _SPECK_AREA * size * size)))
    # A stroke belongs to its row however far off, a point may sink.
    is_stroke = np.maximum(pieces.widths, pieces.heights) > _STROKE_SIDE * size
    across = np.where(is_stroke & sure & ~pieces.at_edge, _STROKE_ACROSS, _POINT_ACROSS) * size
    down = np.where(is_stroke, _STROKE_DOWN, _POINT_DOWN) * size
    for mark, body in _nearest_bodies(pieces, marks, bodies, across, down):
        span, box = spans[owners[body]], pieces.boxes[mark]
        x, y = (box[:2] + box[2:]) / 2
        # Beyond a line's ends, a speck in a photo is a point only where people write one.
        is_placed = span.left - _POINT_BEYOND_END * size < x < span.right + _POINT_BEYOND_END * size
        is_placed &= abs(y - pieces.boxes[bodies[body], 3]) < _POINT_OFF_BASELINE * size
        stands_out = may_stand_out[mark] and (is_stroke[mark] or is_placed or not is_photo)
        if stands_out or span.left < x < span.right:
            lines[owners[body]].append(mark)


def _nearest_bodies(
    pieces: Pieces, marks: Array, bodies: Array, across: Array, down: Array
) -> list[tuple[int, int]]:
    """Each mark that has a body within its reach, with that body's place in `bodies`."""
    order = np.argsort(pieces.boxes[bodies, 1])
    boxes, tallest = pieces.boxes[bodies[order]], pieces.heights[bodies].max()
    pairs = []
    for mark in marks.tolist():
        left, top, right, bottom = pieces.boxes[mark].tolist()
        band = (top - tallest - down[mark], bottom + down[mark])
        first, last = np.searchsorted(boxes[:, 1], band)
        near = boxes[first:last]
        beside = np.maximum(np.maximum(near[:, 0] - right, left - near[:, 2]), 0)
        below = np.maximum(np.maximum(near[:, 1] - bottom, top - near[:, 3]), 0)
        distances = np.hypot(beside / across[mark], below / down[mark])
        if len(near) and distances.min() <= 1:
            pairs.append((mark, int(order[first + distances.argmin()])))
    return pairs


def _lesser_lines(
    lines: list[list[int]], pieces: Pieces, loose: Array, size: float
) -> list[list[int]]:
    """Rows that must not go missing unnoticed: smaller writing, and a dash between two lines."""
    if not loose.any():
        return []
    is_small_body = loose & (pieces.heights >= max(_SMALL_BODY_HEIGHT * size, _LEAST_SMALL_BODY))
    lesser = [line for line in _chained(pieces, is_small_body.nonzero()[0]) if len(line) > 1]
    if lesser:
        small = character_height(pieces.only(is_small_body))
        _add_marks(lesser, pieces, loose & ~is_small_body, loose, small, is_photo=True)
    whole, (tops, bottoms) = pieces.around(np.concatenate(lines)), pieces.boxes[:, 1::2].T
    is_dash = loose & (
        pieces.widths > np.maximum(_DASH_WIDTH * size, _DASH_ASPECT * pieces.heights)
    )
    is_dash &= (tops > whole.top + size) & (bottoms < whole.bottom - size)
    taken = {index for line in lesser for index in line}
    return lesser + [[index] for index in is_dash.nonzero()[0].tolist() if index not in taken]
