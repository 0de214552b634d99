"""The ink of a picture, whether it was clean already or the finder has found it."""

from dataclasses import dataclass
from functools import cached_property

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.imaging.pieces import Pieces, find_pieces
from edge.ink.clean import clean_ink
from edge.ink.strokes import INK_LEVEL

_FOUND_LEVEL = 0.2  # low, so that a faint stretch does not break a stroke in two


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
