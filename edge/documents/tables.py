"""Read the ruled tables of a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from edge.documents.reading import Model, Models, placed, read_entry, read_number
from edge.errors import InputError
from edge.imaging.boxes import Box, around
from edge.imaging.picture import Picture
from edge.inputs.images import ImageSource, name_of
from edge.layout.sheets.cells import Cells, Inked
from edge.layout.sheets.entries import Entry
from edge.layout.sheets.grids import find_grids
from edge.recognition.orientation import TURNS, checked_turn
from edge.recognizer import Recognizer, Region, cropped
from edge.results import Reading, ReasonCode, Table

NO_TABLE = (
    "no table found; it needs ruled lines both ways. Photograph it whole and sharp, or read "
    "boxes that stand apart with --form"
)
_SAMPLED = 14  # cells, which show the way up
_LEGIBLE = 0.4  # the mean merit of a page that needs no second look
_CLEARLY = 1.5  # times the merit of any other way up, and at least this much in all
_PLAUSIBLE = 0.3
_LIKE_DIGITS = ("lIiJoODQsSzZgqbBG .,", "lIoOgq .,")  # among numbers, and above them


class Examined(NamedTuple):
    """A table, with what it was read from."""

    table: Table
    cells: Cells
    is_number: list[list[bool]]


def read_tables(
    image: ImageSource,
    model: Model | None = None,
    *,
    crop: Region | None = None,
    threshold: float | None = None,
    words: Iterable[str] = (),
    rotate: int | None = None,
) -> list[Table]:
    """The tables of a page, from the top down.

        for row in read_tables("marks.jpg")[0].rows:
            print([cell.text if cell.accepted else None for cell in row])

    Without `model`, each column is read as numbers or as text. The options are `Recognizer`'s.
    """
    reader = TableReader(Models(model, threshold, words), checked_turn(rotate))
    if found := reader.examine(cropped(image, crop)):
        return [one.table for one in found]
    raise InputError(f"{name_of(image)}: {NO_TABLE}")


@dataclass(frozen=True)
class TableReader:
    models: Models
    turn: int | None = None

    def examine(self, picture: Picture) -> list[Examined]:
        inked = [Inked.of(grid) for grid in find_grids(picture)]
        tables = [one.cells(self.turn or 0) for one in inked]
        kept = [index for index, cells in enumerate(tables) if not _is_scrap(cells)]
        inked, tables = [inked[index] for index in kept], [tables[index] for index in kept]
        is_sure = True
        if self.turn is None and tables:
            tables, is_sure = self._upright(inked, tables)
        return [self._read(cells, is_sure) for cells in _in_order(tables)]

    def _upright(self, inked: list[Inked], tables: list[Cells]) -> tuple[list[Cells], bool]:
        """The tables the way up in which they read best, and whether that is beyond doubt."""
        merits = [self._merits(tables)]
        if not len(merits[0]) or (merits[0].mean() > _LEGIBLE and merits[0].sum() > 3 * _CLEARLY):
            return tables, True
        ways = [tables, *([one.cells(turn) for one in inked] for turn in TURNS[1:])]
        totals = [float(one.sum()) for one in (*merits, *map(self._merits, ways[1:]))]
        best = int(np.argmax(totals))
        if totals[best] < totals[0] + _CLEARLY / 2:  # most sheets are upright
            return tables, True
        return ways[best], totals[best] > _CLEARLY * sorted(totals)[-2]

    def _merits(self, tables: list[Cells]) -> np.ndarray:
        """For some cells: how sure a model is of them, unless they read alike upside down."""
        filled = [
            entry
            for cells in tables
            for row in cells.rows
            for entry in row
            if entry.ink and not entry.fault
        ]
        merits = []
        for entry in filled[:: len(filled) // _SAMPLED + 1]:
            reading = read_entry(entry, self.models.numbers)
            if not reading.accepted and self.models.text is not self.models.numbers:
                reading = max(reading, read_entry(entry, self.models.text), key=_merit)
            merits.append(_merit(reading))
        return np.array(merits)

    def _read(self, cells: Cells, is_sure: bool) -> Examined:
        columns = [self._column(entries) for entries in zip(*cells.rows, strict=True)]
        rows = [[reading for reading, _ in row] for row in zip(*columns, strict=True)]
        kinds = [[is_number for _, is_number in row] for row in zip(*columns, strict=True)]
        for area in cells.merged:  # or else a broken rule between two numbers
            if kinds[area.top][area.left] and " " in (one := rows[area.top][area.left]).text:
                rows[area.top][area.left] = one.refused(ReasonCode.CROSSES_BORDER)
        rows = [
            [
                placed(one if is_sure else one.refused(ReasonCode.SIDEWAYS), entry, cells.flat)
                for one, entry in zip(row, entries, strict=True)
            ]
            for row, entries in zip(rows, cells.rows, strict=True)
        ]
        return Examined(
            Table(rows, cells.flat.in_original(_box(cells)), tuple(cells.merged)), cells, kinds
        )

    def _column(self, entries: Sequence[Entry]) -> list[tuple[Reading, bool]]:
        """Each cell's reading, and whether it was taken for a number."""
        models = self.models
        if models.text is models.numbers:
            return [
                (read_entry(entry, models.text), not models.text.card.has_letters)
                for entry in entries
            ]
        numbers = [read_number(entry, models) for entry in entries]
        body = [
            one for one, entry in zip(numbers[1:], entries[1:], strict=True) if entry.ink
        ] or numbers[:1]
        if 2 * sum(map(_has_letters, body)) > len(body):
            return [(read_entry(entry, models.text), False) for entry in entries]
        column = [(reading, True) for reading in numbers]
        for row, (entry, number) in enumerate(zip(entries, numbers, strict=True)):
            if entry.ink and (row == 0 or _has_letters(number)):
                column[row] = _word(entry, models.text, is_heading=not row) or column[row]
        # Among the letters that label rows, a b is no 6.
        if 3 * sum(not is_number for _, is_number in column[1:]) >= len(body):
            for row, (number, is_number) in enumerate(column):
                if (
                    is_number
                    and number.text
                    and read_entry(entries[row], models.text).text.isalpha()
                ):
                    column[row] = number.refused(ReasonCode.NOT_A_NUMBER), True
        return column


def _word(entry: Entry, text: Recognizer, is_heading: bool) -> tuple[Reading, bool] | None:
    """A heading, or a note such as "absent", among numbers."""
    reading = read_entry(entry, text)
    letters = sum(map(str.isalpha, reading.text))
    is_word = letters > sum(map(str.isdigit, reading.text)) and bool(
        set(reading.text) - set(_LIKE_DIGITS[is_heading])
    )
    return (
        (reading, False) if is_word and (reading.confidence > _PLAUSIBLE or letters > 2) else None
    )


def _has_letters(number: Reading) -> bool:
    return number.reason_code in (ReasonCode.UNKNOWN_CHARACTER, ReasonCode.NOT_A_NUMBER)


def _merit(reading: Reading) -> float:
    telling = sum(
        symbol.isalnum() and symbol not in "0125689lIoOxXsSzZNH" for symbol in reading.text
    )
    return reading.confidence**2 * min(
        0.3 * any(map(str.isalnum, reading.text)) + 0.7 * telling, 1.5
    )


def _is_scrap(cells: Cells) -> bool:
    """The corner of another table, at the photo's edge, with nothing written in view."""
    return _is_cut(cells) and not any(
        one.ink and not one.fault for row in cells.rows for one in row
    )


def _is_cut(cells: Cells) -> bool:
    return any(entry.fault == ReasonCode.CUT_OFF for row in cells.rows for entry in row)


def _box(cells: Cells) -> Box:
    return around(entry.box for row in cells.rows for entry in row)


def _in_order(tables: list[Cells]) -> list[Cells]:
    """From the top down, and those that stand side by side from the left. Cut ones come last."""
    if len(tables) < 2:
        return tables
    corners = np.array([cells.flat.corners(_box(cells)) for cells in tables])
    axes = np.column_stack([(corners[:, corner] - corners[:, 0]).sum(axis=0) for corner in (1, 2)])
    places = corners @ np.linalg.inv(axes).T
    (lefts, tops), middles = places.min(axis=1).T, places.mean(axis=1)[:, 1]
    # Tables share the top of the highest one that reaches well beside them.
    bands = np.where(tops[:, None] < middles, tops, np.inf).min(axis=1)
    return [tables[index] for index in np.lexsort((lefts, bands, list(map(_is_cut, tables))))]
