"""Tables with one square grey image a row, as on Kaggle."""

import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

import numpy as np
import pandas as pd

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.inputs.folders import natural_key
from keras_handwriting.data.examples import Content, Examples, clean_label
from keras_handwriting.data.formats.arrays import whole_number_labels
from keras_handwriting.data.formats.tables import (
    LABEL_COLUMNS,
    Row,
    column,
    open_text,
    rows_of,
    separator_of,
)

ID_COLUMNS = ("imageid", "id", "index", "unnamed:0", "")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
FEWEST_PIXELS = 16
_CHUNK_ROWS = 10_000


@dataclass(frozen=True)
class _Layout:
    separator: str
    decimal: str
    skipped_lines: int
    width: int
    label: int | None
    identifier: int | None
    pixels: list[int]


def read_pixel_csv(content: Content, name: str) -> Examples:
    blocks: list[tuple[Array, bool]] = []
    labels: list[str] = []
    names: list[str] = []
    with open_text(content, name) as file:
        layout = _layout(file, name)
        for chunk in _chunks(file, layout, name):
            values = _pixels(chunk, layout, name)
            is_unit = bool(values.max() <= 1)
            blocks.append((np.rint(values * 255 if is_unit else values).astype(np.uint8), is_unit))
            if layout.label is not None:
                labels += map(clean_label, chunk[layout.label].tolist())
            if layout.identifier is not None:
                names += chunk[layout.identifier].tolist()
    if not blocks:
        raise InputError(f"{name}: holds no rows of pixels")
    # Only the whole file can tell 0..1 from a dark stretch of 0..255.
    all_unit = all(is_unit for _, is_unit in blocks)
    pixels = np.concatenate([one // 255 if unit and not all_unit else one for one, unit in blocks])
    side = math.isqrt(pixels.shape[1])
    images = pixels.reshape(-1, side, side)
    return Examples(name, images, whole_number_labels(labels) or None, names=names or None)


def _layout(file: TextIO, name: str) -> _Layout:
    separator = separator_of(file)
    sample = list(itertools.islice(rows_of(file, separator), 200))
    rows = list(itertools.dropwhile(lambda row: len(row.cells) < FEWEST_PIXELS, sample))
    if not rows:
        raise InputError(
            f"{name}: no rows of pixels; a table of paths and labels must be named labels.csv"
        )
    first = rows[0]
    has_header = _is_header(first.cells)
    width = (
        len(first.cells)
        if has_header
        else Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    )
    body = [row for row in rows[has_header:] if len(row.cells) == width]
    label = column(first.cells, LABEL_COLUMNS) if has_header else None
    identifier = column(first.cells, ID_COLUMNS) if has_header else None
    count = width - (label is not None) - (identifier is not None)
    if label is None and _is_square(count - 1):
        spread = body + _rows_throughout(file, separator, width)
        label, count = _label_place(spread, int(identifier == 0)), count - 1
    if not _is_square(count):
        raise InputError(
            f"{name}: {count} pixel columns do not make a square image; remove other columns, "
            "or save the images as .npz"
        )
    commas = separator != "," and any(
        "," in cell for row in body for place, cell in enumerate(row.cells) if place != label
    )
    # A short row of numbers above the others is a ragged row, not a title.
    start = (
        first.line
        if has_header
        else next(row.line for row in sample if row is first or _is_data(row)) - 1
    )
    pixels = [place for place in range(width) if place not in (label, identifier)]
    if has_header and len({re.sub(r"\d+", "0", first.cells[place]) for place in pixels}) == 1:
        # Sorting columns by name, as some tools do, puts pixel10 before pixel2.
        pixels.sort(key=lambda place: natural_key(first.cells[place]))
    return _Layout(separator, "," if commas else ".", start, width, label, identifier, pixels)


def _is_data(row: Row) -> bool:
    return len(row.cells) > 1 and all(map(_NUMBER.fullmatch, row.cells[1:]))


def _is_header(cells: list[str]) -> bool:
    words = sum(not _NUMBER.fullmatch(cell) for cell in cells)
    inner = cells[1:-1]
    counts_up = all(map(str.isdecimal, inner)) and set(np.diff(list(map(int, inner)))) == {1}
    return words > len(cells) / 2 or (counts_up and int(inner[0]) <= 2)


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


def _rows_throughout(file: TextIO, separator: str, width: int) -> list[Row]:
    """A sample from all of the file, whose first rows may all have the label 0."""
    file.seek(0)
    text = "".join(itertools.islice(file, 0, None, 50))
    return [row for row in rows_of(io.StringIO(text), separator) if len(row.cells) == width][1:]


def _chunks(file: TextIO, layout: _Layout, name: str) -> Iterator[pd.DataFrame]:
    """The rows that are not blank, indexed by line. pandas alone would pad or cut ragged ones."""
    file.seek(0)
    lines = enumerate(itertools.islice(file, layout.skipped_lines, None), layout.skipped_lines + 1)
    rows = (
        (number, text)
        for number, line in lines
        if (text := line.rstrip(f" \n{layout.separator}")).strip(f' "{layout.separator}')
    )
    while batch := list(itertools.islice(rows, _CHUNK_ROWS)):
        for number, text in batch:
            count = text.count(layout.separator) + 1
            if count != layout.width and '"' in text:
                count = len(next(rows_of(io.StringIO(text), layout.separator)).cells)
            if count != layout.width:
                raise InputError(
                    f"{name}, line {number}: has {count} values, but the other rows have "
                    f"{layout.width}; mend or delete the row"
                )
        chunk = pd.read_csv(
            io.StringIO("\n".join(text for _, text in batch)),
            sep=layout.separator,
            decimal=layout.decimal,
            header=None,
            dtype={place: str for place in (layout.label, layout.identifier) if place is not None},
            na_filter=False,
            skipinitialspace=True,
            low_memory=False,
        )
        yield chunk.set_axis([number for number, _ in batch])


def _pixels(chunk: pd.DataFrame, layout: _Layout, name: str) -> Array:
    if layout.label is not None and (empty := chunk[layout.label].str.strip() == "").any():
        raise InputError(
            f"{name}, line {empty.idxmax()}: the label is empty; fill it in or delete the row"
        )
    cells = chunk[layout.pixels]
    numbers = cells.copy(deep=False)
    for place in cells.select_dtypes(exclude="number"):
        text = cells[place].astype(str).str.replace(layout.decimal, ".")
        numbers[place] = pd.to_numeric(text, errors="coerce")
    values: Array = numbers.to_numpy(np.float32)
    wrong = ~((values >= 0) & (values <= 255))
    if wrong.any():
        row, place = np.argwhere(wrong)[0].tolist()
        raise InputError(
            f"{name}, line {chunk.index[row]}, column {layout.pixels[place] + 1}: the pixel "
            f"'{cells.iloc[row, place]}' is not a number from 0 to 255; mend or delete the row"
        )
    return values
