"""CSV files as spreadsheets save them: any separator, blank rows, a title above the header."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bs4 import UnicodeDammit

from edge.errors import InputError
from keras_handwriting.data.examples import Content, listed
from keras_handwriting.data.formats.tree import opened

_SAMPLE_LINES = 50
log = logging.getLogger(__name__)


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty ones at the end

    @classmethod
    def of(cls, line: int, values: Iterable[str]) -> "Row":
        cells = [value.strip() for value in values]
        while cells and not cells[-1]:
            cells.pop()
        return cls(line, cells)


def read_lines(content: Content, name: str | None = None) -> list[str]:
    """A text file's lines, without their ends. Only a file with a `name` is remarked on."""
    with opened(content) as file:
        # Statistical detectors misread even UTF-8 when it holds single letters, as labels are.
        decoded = UnicodeDammit(file.read(), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if name and "\0" in text:
        raise InputError(f"{name}: not a text file; save it as 'CSV UTF-8'")
    if name and not (decoded.original_encoding or "utf").startswith("utf"):
        log.warning(
            "%s: read as %s, which gives %s; if you wrote other letters, save it as 'CSV UTF-8'",
            name,
            decoded.original_encoding,
            listed(dict.fromkeys(re.findall(r"[^\0-\x7f]", text)), 6),
        )
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def separator_of(lines: Sequence[str]) -> str:
    """The separator that most of the first lines contain. Decimal commas lose a tie."""
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines[:_SAMPLE_LINES]]
    best = max("\t;,|", key=lambda separator: sum(separator in line for line in bare))
    return best if any(best in line for line in bare) else ","


def rows_of(lines: Iterable[str], separator: str, name: str | None = None) -> Iterator[Row]:
    """The rows that are not blank. In a file with a `name`, stray quotes are an error."""
    # Spaces between a closing quote and its separator are only for looks.
    field = re.compile(rf'((?:^|(?<=[{separator}])) *"(?:[^"]|"")*") *(?=[{separator}]|$)')
    tidy = (field.sub(r"\1", line) if '" ' in line else line for line in lines)
    ended = (f"{line}\n" for line in tidy)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=bool(name))
    done = 0
    try:
        for values in reader:
            row, done = Row.of(done + 1, values), reader.line_num
            if row.cells:
                yield row
    except csv.Error as error:
        if name:
            raise InputError(
                f"{name}, line {done + 1}: a value starts with a quote but does not end with one; "
                "put quotes around the whole value, and double those inside it"
            ) from error


def read_rows(content: Content, name: str) -> list[Row]:
    lines = read_lines(content, name)
    return list(rows_of(lines, separator_of(lines), name))
