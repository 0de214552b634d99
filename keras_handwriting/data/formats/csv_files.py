"""Which CSV files hold pixels, and which hold their labels."""

import itertools
import logging
import posixpath
import re
from pathlib import Path

from edge.errors import InputError
from keras_handwriting.data.examples import Content, Examples, clean_label, listed
from keras_handwriting.data.formats import ahcd
from keras_handwriting.data.formats.arrays import whole_number_labels
from keras_handwriting.data.formats.pixel_csv import FEWEST_PIXELS, ID_COLUMNS, read_pixel_csv
from keras_handwriting.data.formats.tables import (
    LABEL_COLUMNS,
    column,
    open_text,
    read_rows,
    rows_of,
    separator_of,
)
from keras_handwriting.data.formats.tree import Tree

_HEADER_ROWS = 20
log = logging.getLogger(__name__)


def pixel_tables(tree: Tree, source: str) -> list[str]:
    """The CSV files that are wide enough to hold images."""
    tables = [name for name in tree if name.lower().endswith((".csv", ".tsv"))]
    wide = [name for name in tables if _is_wide(tree[name], f"{source}/{name}")]
    used = {*wide, *(_label_file(tree, name) for name in wide)}
    if wide and (others := [name for name in tables if name not in used]):
        log.warning("%s: left out, since they hold no pixels: %s", source, listed(others, 3))
    return wide


def read_csv(tree: Tree, name: str, source: str, table: Path | None) -> Examples:
    """Pixels with their own labels, or those in `table`, or those in a file named alike."""
    examples = read_pixel_csv(tree[name], f"{source}/{name}".removeprefix("./"))
    if table:
        examples = _labelled(examples, table, str(table))
    elif not examples.labels and (partner := _label_file(tree, name)):
        examples = _labelled(examples, tree[partner], f"{source}/{partner}")
    return ahcd.upright_letters(examples) if ahcd.IMAGES_NAME.search(name) else examples


def _is_wide(content: Content, name: str) -> bool:
    with open_text(content, name) as file:
        rows = itertools.islice(rows_of(file, separator_of(file)), _HEADER_ROWS)
        return any(len(row.cells) >= FEWEST_PIXELS for row in rows)


def _label_file(tree: Tree, name: str) -> str | None:
    """The file named like `name`, but for "labels" in place of "images", or "y" in place of "x"."""

    def rest(file: str) -> str:
        return re.sub(
            r"images?|pixels|data|labels?|\d+x\d+|(?<![a-z])[xy](?![a-z])|[\s_-]", "", file.lower()
        )

    pattern = re.compile(r"label|(?<![a-z])y(?![a-z])", re.IGNORECASE)
    files = (file for file in tree if file != name and pattern.search(posixpath.basename(file)))
    return next((file for file in files if rest(file) == rest(name)), None)


def _labelled(examples: Examples, content: Content, name: str) -> Examples:
    """One label a row: matched by id if both files have ids, and else by position."""
    rows = read_rows(content, name)
    place, identifier, width = 0, None, 1
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        if (found := column(row.cells, LABEL_COLUMNS[:4])) is not None or (
            row.cells == ["y"] and rows[-1].cells[0].isdecimal()
        ):
            place, identifier, width = found or 0, column(row.cells, ID_COLUMNS), len(row.cells)
            rows = rows[index + 1 :]
            break
    if len(rows) == len(examples) + 1:
        raise InputError(
            f"{name}: has {len(rows)} labels for {len(examples)} images; if its first row is a "
            "header, name it 'label'"
        )
    for row in rows:
        if len(row.cells) != width or not row.cells[place]:
            raise InputError(
                f"{name}, line {row.line}: needs one label, or a header with a 'label' column"
            )
    if examples.names and identifier is not None and len(rows) == len(examples):
        by_id = {row.cells[identifier]: row for row in rows}
        if missing := [one for one in examples.names if one not in by_id]:
            raise InputError(f"{name}: has no label for the ids {listed(missing, 3)}; add them")
        rows = [by_id[one] for one in examples.names]
    return examples.with_labels(
        whole_number_labels([clean_label(row.cells[place]) for row in rows]), name
    )
