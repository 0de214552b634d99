"""Find the lines of writing on a page from its pieces of ink, top to bottom."""

import math
from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.imaging.pieces import Pieces
from edge.ink.choice import Ink, search
from edge.ink.finder import TILE, against_paper, find_ink
from edge.ink.points import with_points
from edge.layout.grouping import character_height, group_lines

_FAINT_LEVEL = 0.3  # enough for a piece within a line, such as a faint decimal point
_SURE_LEVEL = 0.8  # what a line needs somewhere, and a mark beyond its ends
_LEGIBLE = 26  # pixels of character height that the finder needs to keep every detail
_CLEAN_AREA = 400_000
_BLANK_AREA = 600_000  # a page that shows no ink at this many pixels is blank
_LARGEST_AREA = 12_000_000

# Zooming in on a photo.
_LEAST_LONG_SIDE = 96  # pixels
_LEAST_SHORT_SIDE = 64
_CHARACTER_HEIGHT = 0.6  # of the usual one, for a piece to count as a character
_POINT_ZOOM = 1.5
_ZOOM_TO_SPARE = 1.25
_LARGEST_ZOOM_STEP = 4
_BLIND_ZOOM_STEP = 2.5  # while no ink shows


@dataclass(frozen=True)
class Line:
    ink: Array
    box: Box  # in the original image


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    seen: Array
    view: Picture

    def __bool__(self) -> bool:
        return bool(self.lines)


def find_ink_lines(picture: Picture) -> Page:
    return search(picture, _glance, _in_clean, _in_photo, sheets_at_full_size=True)


def _glance(picture: Picture) -> Ink | None:
    factor = int(math.sqrt(math.prod(picture.image.size) / _CLEAN_AREA))
    while ink := Ink.if_clean(picture.reduced(factor)):
        if factor <= 1 or not 0 < character_height(ink.pieces) < _LEGIBLE:
            break
        factor //= 2
    return ink


def _in_clean(picture: Picture, ink: Ink) -> Page:
    return _page(picture, ink, ink.pieces, sure_level=0)


def _in_photo(picture: Picture) -> Page:
    """Look at ever finer scales until the characters are large enough: their size is unknown."""
    width, height = picture.image.size
    finest = min(
        math.sqrt(_LARGEST_AREA / (width * height)), max(1, _LEAST_LONG_SIDE / max(width, height))
    )
    zoom = max(TILE / max(width, height), min(_LEAST_SHORT_SIDE / min(width, height), 1))
    while True:
        zoom = min(zoom, finest)
        view = picture.resized(zoom)
        levels = against_paper(view)
        ink = Ink(view, find_ink(levels), is_clean=False)
        pieces = _without_faint(ink)
        size = character_height(pieces)
        count = int(np.count_nonzero(pieces.heights > _CHARACTER_HEIGHT * size))
        # Between characters there may be a decimal point, which needs a closer look.
        wanted = _LEGIBLE * (_POINT_ZOOM if count > 1 else 1)
        if size >= wanted or zoom == finest or (not size and ink.strength.size >= _BLANK_AREA):
            break
        zoom *= (
            min(_ZOOM_TO_SPARE * wanted / size, _LARGEST_ZOOM_STEP) if size else _BLIND_ZOOM_STEP
        )
    whole = with_points(ink.strength, levels, size, count)
    if whole is not ink.strength:
        ink = Ink(view, whole, is_clean=False)
        pieces = _without_faint(ink)
    return _page(picture, ink, pieces, _SURE_LEVEL)


def _without_faint(ink: Ink) -> Pieces:
    return ink.pieces.only(ink.pieces.holding(ink.strength > _FAINT_LEVEL))


def _page(picture: Picture, ink: Ink, pieces: Pieces, sure_level: float) -> Page:
    if picture.full_size and character_height(pieces) < _LEGIBLE:
        return find_ink_lines(picture.full_size())
    groups = group_lines(pieces, pieces.holding(ink.strength > sure_level), not ink.is_clean)
    lines = [
        Line(pieces.cut_out(ink.strength, group), ink.view.in_original(pieces.around(group)))
        for group in groups
    ]
    return Page(lines, ink.strength, ink.view)
