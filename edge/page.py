"""Find the lines of writing on a page, top to bottom."""

import math
from dataclasses import dataclass

import numpy as np

from edge.arrays import Array, Box
from edge.clean import clean_ink
from edge.components import Pieces, find_pieces
from edge.finder import TILE, against_paper, find_ink
from edge.framing import INK_LEVEL
from edge.images import Picture
from edge.points import with_points

_FOUND_LEVEL = 0.2  # low, so that a faint stretch does not break a stroke in two
_FAINT_LEVEL = 0.3  # enough for a piece within a line, such as a faint decimal point
_SURE_LEVEL = 0.8  # what a line needs somewhere, and a mark beyond its ends
_LEGIBLE = 26  # pixels of character height that the finder needs to keep every detail
_CLEAN_AREA = 400_000
_BLANK_AREA = 600_000  # a page that shows no ink at this many pixels is blank
_LARGEST_AREA = 12_000_000


@dataclass(frozen=True)
class Line:
    ink: Array
    box: Box  # in the original image


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    seen: Array
    view: Picture


def find_lines(picture: Picture) -> Page:
    clean = _clean_page(picture)
    view, ink, pieces = clean or _photographed_page(picture)
    if picture.full_size and _character_height(pieces) < _LEGIBLE:
        return find_lines(picture.full_size())
    groups = _grouped(pieces, pieces.holding(ink > (0 if clean else _SURE_LEVEL)), not clean)
    lines = [Line(pieces.cut_out(ink, one), view.in_original(pieces.around(one))) for one in groups]
    return Page(lines, ink, view)


def _clean_page(picture: Picture) -> tuple[Picture, Array, Pieces] | None:
    factor = int(math.sqrt(math.prod(picture.image.size) / _CLEAN_AREA))
    while True:
        view = picture.reduced(factor)
        ink = clean_ink(view.image)
        if ink is None:
            return None
        pieces = find_pieces(ink > INK_LEVEL)
        if factor <= 1 or not 0 < _character_height(pieces) < _LEGIBLE:
            return view, ink, pieces
        factor //= 2


def _photographed_page(picture: Picture) -> tuple[Picture, Array, Pieces]:
    """Look at ever finer scales until the characters are large enough: their size is unknown."""
    width, height = picture.image.size
    finest = min(math.sqrt(_LARGEST_AREA / (width * height)), max(1, 96 / max(width, height)))
    zoom = max(TILE / max(width, height), min(64 / min(width, height), 1))
    while True:
        zoom = min(zoom, finest)
        view = picture.resized(zoom)
        levels = against_paper(view.image)
        ink = find_ink(levels)
        pieces = _found_pieces(ink)
        size = _character_height(pieces)
        count = int(np.count_nonzero(pieces.heights > 0.6 * size))
        # Between characters there may be a decimal point, which needs a closer look.
        wanted = _LEGIBLE * (1.5 if count > 1 else 1)
        if size >= wanted or zoom == finest or (not size and ink.size >= _BLANK_AREA):
            break
        zoom *= min(1.25 * wanted / size, 4) if size else 2.5
    whole = with_points(ink, levels, size, count) if count > 1 else ink
    return view, whole, pieces if whole is ink else _found_pieces(whole)


def _found_pieces(ink: Array) -> Pieces:
    pieces = find_pieces(ink > _FOUND_LEVEL)
    return pieces.only(pieces.holding(ink > _FAINT_LEVEL))


def _character_height(pieces: Pieces) -> float:
    """The height of the piece that holds the median pixel of ink, leaving out rules and specks."""
    upright = (pieces.heights >= 5) & (pieces.widths < 12 * pieces.heights)
    if not upright.any():
        return 0
    order = np.argsort(pieces.heights[upright])
    total = np.cumsum(pieces.masses[upright][order])
    return float(pieces.heights[upright][order][np.searchsorted(total, total[-1] / 2)])


def _grouped(pieces: Pieces, sure: Array, is_photo: bool) -> list[Array]:
    """The indices of each line's pieces."""
    size = _character_height(pieces)
    if not size:
        return []
    is_rule = (pieces.widths > 2.5 * size) & (pieces.heights < 0.35 * size + 0.04 * pieces.widths)
    is_body = (pieces.heights >= 0.4 * size) & ~is_rule
    lines = _mended(pieces, _chained(pieces, is_body.nonzero()[0]))
    # Tops and tails of writing beyond the border, and stray strokes, are not lines of their own.
    lines = [
        line
        for line in lines
        if pieces.heights[line].max() >= (0.75 if pieces.at_edge[line].all() else 0.45) * size
        and sure[line].any()
    ]
    if not lines:
        return []
    bodies = np.concatenate(lines)
    pen = np.median((pieces.masses / (pieces.widths + pieces.heights))[bodies])
    is_mark = ~is_rule & (pieces.masses >= min(0.0006 * size * size, 0.3 * pen * pen))
    is_mark[bodies] = False
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    spans = [pieces.around(np.array(line)) for line in lines]
    # What a photo's border cuts is part of a neighbour, unless it is flat like a minus sign.
    is_cut = pieces.at_edge & (pieces.widths < 1.5 * pieces.heights)
    may_stand_out = sure & ~(is_photo & (is_cut | (pieces.masses < 0.002 * size * size)))
    for mark, body in _nearest_bodies(pieces, is_mark.nonzero()[0], bodies, size):
        span, middle = spans[owners[body]], pieces.boxes[mark, ::2].mean()
        if may_stand_out[mark] or span.left < middle < span.right:
            lines[owners[body]].append(mark)
    lines.sort(key=lambda line: float(np.median(pieces.boxes[line][:, 1::2])))
    return [np.array(line) for line in lines]


def _chained(pieces: Pieces, bodies: Array) -> list[list[int]]:
    """From left to right, add each piece to the line whose end it overlaps most in height."""
    lines: list[list[int]] = []
    ends = np.zeros((len(bodies), 2))  # the top and bottom of each line, where it has got to
    for index in bodies[np.argsort(pieces.boxes[bodies, 0], kind="stable")].tolist():
        top, bottom = pieces.boxes[index, 1::2].tolist()
        tops, bottoms = ends[: len(lines)].T
        shared = np.minimum(bottoms, bottom) - np.maximum(tops, top)
        overlaps = shared / np.minimum(bottoms - tops, bottom - top)
        if not lines or overlaps.max() < 0.3:
            ends[len(lines)] = top, bottom
            lines.append([index])
        else:
            line = int(overlaps.argmax())
            # A short piece, such as half of a broken digit, says little about where the line runs.
            weight = 0.7 * min((bottom - top) / (bottoms[line] - tops[line]), 1) ** 2
            ends[line] += weight * ((top, bottom) - ends[line])
            lines[line].append(index)
    return lines


def _mended(pieces: Pieces, lines: list[list[int]]) -> list[list[int]]:
    """Join the halves of a lone character that a ruled line has cut across."""
    mended: list[list[int]] = []
    for line in sorted(lines, key=lambda line: pieces.boxes[line, 1].min()):
        if mended:
            upper, lower = (pieces.around(np.array(one)) for one in (mended[-1], line))
            whole = pieces.around(np.array(mended[-1] + line))
            stacked = whole.width < min(upper.width + lower.width + 3, 1.1 * whole.height)
            if stacked and lower.top - upper.bottom < 0.08 * whole.height:
                mended[-1] += line
                continue
        mended.append(line)
    return mended


def _nearest_bodies(
    pieces: Pieces, marks: Array, bodies: Array, size: float
) -> list[tuple[int, int]]:
    """Points, commas, signs and broken-off strokes, each with its character's place in `bodies`."""
    order = np.argsort(pieces.boxes[bodies, 1])
    boxes = pieces.boxes[bodies[order]]
    pairs = []
    for mark in marks.tolist():
        left, top, right, bottom = pieces.boxes[mark].tolist()
        first, last = np.searchsorted(boxes[:, 1], (top - 3 * size, bottom + size))
        near = boxes[first:last]
        across = np.maximum(np.maximum(near[:, 0] - right, left - near[:, 2]), 0)
        down = np.maximum(np.maximum(near[:, 1] - bottom, top - near[:, 3]), 0)
        distances = np.hypot(across / 1.5, down / 0.3) / size
        if len(near) and distances.min() <= 1:
            pairs.append((mark, int(order[first + distances.argmin()])))
    return pairs
