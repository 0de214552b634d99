"""Which columns of a table of pixels are the label, the id and the image."""

import itertools
import logging
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edge.errors import InputError
from edge.inputs.folders import is_image_name, natural_key
from keras_handwriting.data.examples import listed
from keras_handwriting.data.formats.columns import (
    ID_COLUMNS,
    PATH_COLUMNS,
    chosen_label,
    column,
    label_places,
)
from keras_handwriting.data.formats.tables import Row, rows_of, separator_of

_FEWEST_PIXELS = 16
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_SPACED_PIXELS = re.compile(rf"(?<![\d.])(?:\d[\d.e+-]* +){{{_FEWEST_PIXELS - 1},}}\d[\d.e+-]*")
_TOP_ROWS = 20
_WIDEST_LIST = 64  # columns
_SAMPLE_ROWS = 200
_SURELY_IDS = 100  # more rows that count up than any alphabet has letters
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    skipped_lines: int
    width: int
    label: int | None
    identifier: int | None
    pixels: list[int]

    @cached_property
    def used_width(self) -> int:
        return 1 + max(self.label or 0, self.identifier or 0, *self.pixels)


def holds_pixels(lines: Sequence[str]) -> bool:
    """Whether the first rows hold enough numbers, and are not a wide table of image files."""
    top = with_separators(lines[:_TOP_ROWS])
    return any(
        sum(map(bool, map(_NUMBER.fullmatch, cells))) >= _FEWEST_PIXELS
        and (len(cells) > _WIDEST_LIST or not any(map(is_image_name, cells)))
        for _, cells in rows_of(top, separator_of(top))
    )


def with_separators(lines: Sequence[str]) -> Sequence[str]:
    """Pixels with spaces between them, in whole rows or in one column, as separate values."""
    top = lines[:_TOP_ROWS]
    spaced = next((line for line in top if _SPACED_PIXELS.search(line)), None)
    if spaced is None:
        return lines
    separator = separator_of([spaced])
    if separator not in spaced:  # as NumPy's savetxt writes, with "#" before its header
        return [",".join(line.removeprefix("# ").split()) for line in lines]
    cells = next(rows_of([spaced], separator)).cells
    place = max(range(len(cells)), key=lambda one: len(cells[one].split()))
    names = [f"pixel{number}" for number in range(len(cells[place].split()))]

    def spread(line: str) -> str:
        row = next(rows_of([line], separator), Row(0, [])).cells
        if len(row) <= max(place, 1):
            return line
        values = row[place].strip("[]").split()
        quoted = ['"' + cell.replace('"', '""') + '"' for cell in row]
        quoted[place : place + 1] = values if _SPACED_PIXELS.search(row[place]) else names
        return separator.join(quoted)

    return list(map(spread, lines))


def find_layout(lines: Sequence[str], name: str) -> Layout:
    separator = separator_of(lines)
    sample = list(itertools.islice(rows_of(lines, separator), _SAMPLE_ROWS))
    rows = list(itertools.dropwhile(lambda row: len(row.cells) < _FEWEST_PIXELS, sample))
    if not rows:
        raise InputError(f"{name}: holds no rows of pixels")
    first = rows[0]
    header = first.cells if _is_header(first.cells) else []
    width = len(header) or Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    body = [row for row in rows[bool(header) :] if len(row.cells) == width]
    pixels = _named_alike(header)
    if pixels:
        label, identifier = _by_name(header, pixels, body, name)
    else:
        # The first rows may all have the label 0.
        spread = [row for row in rows_of(lines[::50], separator) if len(row.cells) == width][1:]
        label, identifier = _by_values(header, width, body, spread, name)
        pixels = [place for place in range(width) if place not in (label, identifier)]
    if not _is_square(len(pixels)):
        raise InputError(
            f"{name}: {len(pixels)} pixel columns do not make a square image; remove other "
            "columns, or save the images as .npz"
        )
    if header and len({_pattern(header[place]) for place in pixels}) == 1:
        # Sorting columns by name, as some tools do, puts pixel10 before pixel2.
        pixels.sort(key=lambda place: natural_key(header[place]))
    commas = separator != "," and any("," in row.cells[place] for row in body for place in pixels)
    # A short row of numbers above the others is a ragged row, not a title.
    start = first.line if header else next(r.line for r in sample if r is first or _is_data(r)) - 1
    return Layout(separator, "," if commas else ".", start, width, label, identifier, pixels)


def _pattern(heading: str) -> str:
    return re.sub(r"\d+", "0", heading)


def _named_alike(header: list[str]) -> list[int]:
    """The columns named like pixel0 and pixel1, if they make a square image."""
    patterns = list(map(_pattern, header))
    usual = max(set(patterns), key=patterns.count, default=None)
    places = [place for place, pattern in enumerate(patterns) if pattern == usual]
    return places if len(places) >= _FEWEST_PIXELS and _is_square(len(places)) else []


def _by_name(
    header: list[str], pixels: list[int], body: list[Row], name: str
) -> tuple[int | None, int | None]:
    """The places of the label and the id, among the columns that are not pixels."""
    if (split := column(header, ("split", "usage", "set"))) is not None:
        raise InputError(
            f"{name}: the column '{header[split]}' may set rows aside for testing; save those as "
            "a second file for --test, and delete the column"
        )
    identifier = column(header, (*ID_COLUMNS, *PATH_COLUMNS))
    others = sorted(set(range(len(header))) - {*pixels, identifier})
    others = [place for place in others if column([header[place]], ID_COLUMNS) is None]
    places = label_places(header)
    if not places:
        # Labels repeat, and ids do not.
        places = [one for one in others if len({row.cells[one] for row in body}) < len(body)]
        unique = [place for place in others if place not in places]
        if unique and identifier is None:
            identifier = unique[0]
            log.info(
                "%s: the column '%s' is taken as ids; if it holds the labels, name it 'label'",
                name,
                header[identifier],
            )
    label = chosen_label(header, places, name) if places else None
    if unused := [header[place] for place in others if place not in (label, identifier)]:
        log.warning("%s: left out the columns %s", name, listed(unused))
    return label, identifier


def _by_values(
    header: list[str], width: int, body: list[Row], spread: list[Row], name: str
) -> tuple[int | None, int | None]:
    """The same, where the header does not tell the pixels from the rest."""
    places = label_places(header)
    label = chosen_label(header, places, name) if places else None
    identifier = column(header, ID_COLUMNS)
    firsts = [row.cells[0] for row in body]
    if (
        identifier is None
        and label != 0
        and _counts_up(firsts)
        and (_is_square(width - 2) or (len(firsts) > _SURELY_IDS and _is_square(width - 1)))
    ):
        identifier = 0
    if label is None and body and _is_square(width - (identifier is not None) - 1):
        label = _label_place(body + spread, int(identifier == 0))
        log.info("%s: the labels are column %d of %d", name, label + 1, width)
    return label, identifier


def _counts_up(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and set(np.diff(list(map(int, cells)))) == {1}


def _is_data(row: Row) -> bool:
    return len(row.cells) > 1 and all(map(_NUMBER.fullmatch, row.cells[1:]))


def _is_header(cells: list[str]) -> bool:
    words = sum(not _NUMBER.fullmatch(cell) for cell in cells)
    inner = cells[1:-1]
    return words > len(cells) / 2 or (_counts_up(inner) and int(inner[0]) <= 2)


def _is_square(count: int) -> bool:
    return math.isqrt(count) ** 2 == count


def _label_place(rows: list[Row], first: int) -> int:
    """Labels come first or last. A corner pixel is like its neighbour, and a label is not."""

    def unlikeness(place: int, neighbour: int) -> float:
        pairs = [(row.cells[place], row.cells[neighbour]) for row in rows]
        if not all(_NUMBER.fullmatch(cell) for cell, _ in pairs):
            return math.inf
        return sum(
            abs(float(one.replace(",", ".")) - float(other.replace(",", ".")))
            for one, other in pairs
            if _NUMBER.fullmatch(other)
        )

    is_last = unlikeness(-1, -2) > 2 * unlikeness(first, first + 1)
    return len(rows[0].cells) - 1 if is_last else first
