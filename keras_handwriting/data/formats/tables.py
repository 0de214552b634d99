"""CSV files as spreadsheets save them: any separator, blank rows, a title above the header."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TextIO

from edge.errors import InputError
from keras_handwriting.data.examples import Content, clean_label
from keras_handwriting.data.formats.tree import opened

LABEL_COLUMNS = ("label", "labels", "class", "target", "text", "y")
_SAMPLE_LINES = 50


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty ones at the end


@contextmanager
def open_text(content: Content, name: str) -> Iterator[TextIO]:
    try:
        with io.TextIOWrapper(opened(content), encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text; save it as 'CSV UTF-8'") from error
    except csv.Error as error:
        raise InputError(f"{name}: not a CSV file ({error})") from error


def separator_of(file: TextIO) -> str:
    """The separator that most of the first lines contain. Decimal commas lose a tie."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in itertools.islice(file, _SAMPLE_LINES)]
    file.seek(0)
    best = max("\t;,", key=lambda separator: sum(separator in line for line in lines))
    return best if any(best in line for line in lines) else ","


def rows_of(file: TextIO, separator: str) -> Iterator[Row]:
    """The rows that are not blank."""
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=False)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(reader.line_num, cells)


def read_rows(content: Content, name: str) -> list[Row]:
    with open_text(content, name) as file:
        return list(rows_of(file, separator_of(file)))


def column(header: list[str], names: tuple[str, ...]) -> int | None:
    """The place of the first of `names` in a header, whatever its case and spacing."""
    plain = [re.sub(r"[\s_-]", "", cell).casefold() for cell in header]
    return next((plain.index(name) for name in names if name in plain), None)


def read_renames(content: Content, name: str) -> dict[str, str]:
    """Rows of an old label and its new name. A header is a rename that nothing uses."""
    renames: dict[str, str] = {}
    rows = read_rows(content, name)
    for row in itertools.dropwhile(lambda row: len(row.cells) == 1, rows):
        if len(row.cells) != 2 or not row.cells[0]:
            raise InputError(
                f"{name}, line {row.line}: needs two columns, the old label and the new"
            )
        old, new = map(clean_label, row.cells)
        if renames.setdefault(old, new) != new:
            raise InputError(f"{name}, line {row.line}: '{old}' is renamed twice; keep one row")
    return renames
