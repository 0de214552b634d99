"""The one choice between ink that is clean already and ink that the finder must find."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.imaging.pieces import Pieces, find_pieces
from edge.ink.clean import clean_ink, sheet_within
from edge.ink.strokes import INK_LEVEL

_FOUND_LEVEL = 0.2  # low, so that a faint stretch does not break a stroke in two

Found = TypeVar("Found")


@dataclass(frozen=True)
class Ink:
    """How surely each pixel of `view` is ink, from 0 to 1."""

    view: Picture
    strength: Array
    is_clean: bool

    @classmethod
    def if_clean(cls, view: Picture) -> "Ink | None":
        strength = clean_ink(view.pixels)
        return None if strength is None else cls(view, strength, is_clean=True)

    @cached_property
    def pieces(self) -> Pieces:
        return find_pieces(self.strength > (INK_LEVEL if self.is_clean else _FOUND_LEVEL))


def search(
    picture: Picture,
    glance: Callable[[Picture], Ink | None],
    in_clean: Callable[[Picture, Ink], Found],
    in_photo: Callable[[Picture], Found],
) -> Found:
    """Look for writing in the clean ink that `glance` sees, or else as in a photo.

    Clean "ink" may be a sheet of paper on an even table, so a solid one is searched first. A result
    must be false when it holds no writing.
    """
    clean = glance(picture)
    if clean is None:
        return in_photo(picture)
    if sheet := sheet_within(clean.strength):
        inside = picture.cropped(picture.from_original(clean.view.in_original(sheet)))
        if found := search(inside, glance, in_clean, in_photo):
            return found
    return in_clean(picture, clean)
