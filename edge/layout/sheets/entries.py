"""What stands in one cell or field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.layout.sheets.writing import Writing
from edge.results import ReasonCode

# Shares of the height that a line of writing has room for.
_LOWEST_CROP = 0.3
_SMALL_SIGN = 0.12  # a blot this large may be a 0, if it is bold or beside writing
_FAINT_MARK = 0.25  # a piece this long is a mark of some kind, however faint

_LEGIBLE = 3.5  # times the paper's darkness; of fainter writing, a part may be lost
_BOLD = 2 * _LEGIBLE


def _bare_paper() -> Image.Image:
    return Image.new("L", (1, 1), 255)


@dataclass(frozen=True)
class Entry:
    """`box` is on the flat sheet. With no `ink` and no `fault`, it is surely empty."""

    box: Box
    ink: Box | None = None
    fault: ReasonCode | None = None
    cut: Callable[[], list[Image.Image]] = list
    cut_whole: Callable[[], Image.Image] = _bare_paper
    darkness: float = 0.0  # of its ink, up to 255

    @cached_property
    def lines(self) -> list[Image.Image]:
        return self.cut()

    @cached_property
    def whole(self) -> Image.Image:
        """As one character, whose dots and parts may stand above each other."""
        return self.cut_whole()


def entry_of(
    writing: Writing, pieces: Array, box: Box, room: float, dividers: Sequence[float] = ()
) -> Entry:
    if not len(pieces):
        return Entry(box)
    pieces = writing.bold(pieces)
    sides, strengths = writing.sizes[pieces].max(axis=1), writing.strengths[pieces]
    is_main = writing.is_ink[pieces] & ~writing.is_speck(room, pieces)
    boldest = strengths[is_main].max(initial=0)
    # A small bold 8 is as solid as a blot, so the model must see it.
    least = np.where((boldest > 0) | (strengths > _BOLD), _SMALL_SIGN, _FAINT_MARK)
    is_main |= (sides > least * room) & (strengths > boldest / 2)
    fault = ReasonCode.TOO_FAINT if strengths[is_main].max(initial=0) < _LEGIBLE else None
    if not is_main.any():
        return Entry(box)
    main, rest = pieces[is_main], pieces[~is_main]
    return Entry(
        box,
        writing.box_of(main),
        fault,
        lambda: writing.crops(main, rest, _LOWEST_CROP * room, dividers),
        lambda: writing.character(pieces[is_main | writing.is_ink[pieces]]),
        writing.darkness_of(main),
    )
