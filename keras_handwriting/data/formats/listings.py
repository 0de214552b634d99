"""Files that list images with their labels, each brought to one form: a header and rows."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from edge.errors import InputError
from edge.inputs.folders import is_image_name
from keras_handwriting.data.formats.columns import PATH_COLUMNS, column, label_places, plain_name
from keras_handwriting.data.formats.tables import Row, rows_of, separator_of

JSON_SUFFIXES = (".json", ".jsonl")
LISTING_SUFFIXES = (".csv", ".tsv", ".txt", *JSON_SUFFIXES)
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_TITLE_ROWS = 20


class Listing(NamedTuple):
    header: list[str]
    rows: list[Row]
    is_verbatim: bool  # written by a program, so that no spreadsheet has changed a label


def read_listing(lines: Sequence[str], name: str) -> Listing:
    if name.lower().endswith(JSON_SUFFIXES):
        return _from_json(lines, name)
    separator = separator_of(lines)
    halves = [
        Row.of(number, line.split(separator, 1))
        for number, line in enumerate(lines, 1)
        if line.strip(f" {separator}")
    ]
    if halves and separator == "\t" and is_image_name(halves[0].cells[0]):
        return _from_paddle(halves, name)
    if halves and _is_unquoted(halves, separator):
        return Listing(halves[0].cells, halves[1:], True)
    return _from_rows(list(rows_of(lines, separator, name)), name)


def _from_rows(rows: list[Row], name: str) -> Listing:
    top = rows[:_TITLE_ROWS]
    first = next((n for n, row in enumerate(top) if any(map(is_image_name, row.cells))), None)
    above = [n for n, row in enumerate(top[:first]) if len(row.cells) > 1]
    named = [
        n
        for n in above
        if column(top[n].cells, PATH_COLUMNS) is not None or label_places(top[n].cells)
    ]
    # Of two such rows the upper is a title, unless rows of data cannot be told from a header.
    if headers := (named[:1] if first is None else named or above):
        header = rows[headers[-1]].cells
        return Listing(header, [row for row in rows[headers[-1] :] if row.cells != header], False)
    if first is not None and len(rows[first].cells) == 2:
        is_path_first = is_image_name(rows[first].cells[0])
        return Listing(["path", "label"][:: 1 if is_path_first else -1], rows[first:], False)
    raise InputError(f"{name}: needs a header with the columns path and label")


def _from_paddle(rows: list[Row], name: str) -> Listing:
    """PaddleOCR's list: a path, a tab, and the rest of the line."""
    for line, cells in rows:
        if "\t" in cells[-1]:
            raise InputError(
                f"{name}, line {line}: has more than a path and a label; add a header that names "
                "the columns, with path and label among them"
            )
        if cells[-1].startswith('[{"'):
            raise InputError(
                f"{name}, line {line}: marks regions on a page; use images of one line each, "
                "as in PaddleOCR's rec_gt.txt"
            )
    return Listing(["path", "label"], rows, True)


def _is_unquoted(halves: list[Row], separator: str) -> bool:
    """EasyOCR, and many who write tabs, take all after the first separator as the label."""
    header = halves[0].cells
    is_easyocr = list(map(plain_name, header)) == ["filename", "words"]
    is_tabbed = separator == "\t" and label_places(header) == [1]
    labels = [row.cells[1] for row in halves[1:] if len(row.cells) == 2]
    if not (is_easyocr or is_tabbed) or any("\t" in label for label in labels):
        return False
    bare = [label for label in labels if not _QUOTED.fullmatch(label)]
    # A CSV writer quotes every label that needs it, and either all others or none.
    needless = (label for label in labels if re.fullmatch(r'"[^",;]*"', label))
    unquoted = (label for label in bare if '"' in label or separator in label)
    return any(unquoted) or (bool(bare) and any(needless))


def _from_json(lines: Sequence[str], name: str) -> Listing:
    """docTR's one object of paths and labels, or else an object for each image."""
    is_lines = name.lower().endswith(".jsonl")
    records: list[tuple[int, Any]] = []
    for number, text in enumerate(lines if is_lines else ["\n".join(lines)], 1):
        try:
            if text.strip():
                records.append((number, json.loads(text, parse_int=str, parse_float=str)))
        except json.JSONDecodeError as error:
            line = number + error.lineno - 1
            raise InputError(f"{name}, line {line}: not JSON ({error.msg}); mend it") from error
    if records and not is_lines:
        whole = records[0][1]
        if isinstance(whole, dict):
            whole = [{"path": path, "label": label} for path, label in whole.items()]
        records = list(enumerate(whole if isinstance(whole, list) else [whole], 1))
    if not all(isinstance(record, dict) for _, record in records):
        raise InputError(f'{name}: needs the form {{"1.png": "its label", ...}}')
    header = list(dict.fromkeys(key for _, record in records for key in record))
    rows = [
        Row.of(number, (_text(record.get(key)) for key in header)) for number, record in records
    ]
    return Listing(header, rows, True)


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
