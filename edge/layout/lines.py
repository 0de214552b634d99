"""Find the lines of writing on a page, top to bottom."""

import math
from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array, Box
from edge.imaging.pieces import Pieces, find_pieces
from edge.ink.clean import clean_ink, sheet_within
from edge.ink.finder import TILE, against_paper, find_ink
from edge.ink.points import with_points
from edge.inputs.images import Picture
from edge.layout.grouping import character_height, group_lines
from edge.recognition.frames import INK_LEVEL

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
    if clean and (sheet := sheet_within(clean[1])):
        whole = picture.at_full_size()
        page = find_lines(whole.cropped(whole.from_original(clean[0].in_original(sheet))))
        if page.lines:
            return page
    view, ink, pieces = clean or _photographed_page(picture)
    if picture.full_size and character_height(pieces) < _LEGIBLE:
        return find_lines(picture.full_size())
    groups = group_lines(pieces, pieces.holding(ink > (0 if clean else _SURE_LEVEL)), not clean)
    lines = [Line(pieces.cut_out(ink, one), view.in_original(pieces.around(one))) for one in groups]
    return Page(lines, ink, view)


def _clean_page(picture: Picture) -> tuple[Picture, Array, Pieces] | None:
    factor = int(math.sqrt(math.prod(picture.image.size) / _CLEAN_AREA))
    while True:
        view = picture.reduced(factor)
        ink = clean_ink(view.pixels)
        if ink is None:
            return None
        pieces = find_pieces(ink > INK_LEVEL)
        if factor <= 1 or not 0 < character_height(pieces) < _LEGIBLE:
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
        levels = against_paper(view)
        ink = find_ink(levels)
        pieces = _found_pieces(ink)
        size = character_height(pieces)
        count = int(np.count_nonzero(pieces.heights > 0.6 * size))
        # Between characters there may be a decimal point, which needs a closer look.
        wanted = _LEGIBLE * (1.5 if count > 1 else 1)
        if size >= wanted or zoom == finest or (not size and ink.size >= _BLANK_AREA):
            break
        zoom *= min(1.25 * wanted / size, 4) if size else 2.5
    whole = with_points(ink, levels, size, count)
    return view, whole, pieces if whole is ink else _found_pieces(whole)


def _found_pieces(ink: Array) -> Pieces:
    pieces = find_pieces(ink > _FOUND_LEVEL)
    return pieces.only(pieces.holding(ink > _FAINT_LEVEL))
