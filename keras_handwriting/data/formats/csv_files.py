"""Which CSV files hold pixels, and which hold their labels."""

import logging
import posixpath
import re
from pathlib import Path

from edge.errors import InputError
from keras_handwriting.data.examples import Content, Examples, clean_label, listed
from keras_handwriting.data.formats import ahcd, emnist
from keras_handwriting.data.formats.columns import (
    ID_COLUMNS,
    chosen_label,
    column,
    label_places,
)
from keras_handwriting.data.formats.pixel_csv import read_pixel_csv
from keras_handwriting.data.formats.pixel_layout import holds_pixels
from keras_handwriting.data.formats.rewritten import (
    class_labels,
    refuse_damage,
    whole_number_labels,
)
from keras_handwriting.data.formats.tables import read_lines, read_rows
from keras_handwriting.data.formats.tree import Tree

_HEADER_ROWS = 20
log = logging.getLogger(__name__)


def pixel_tables(tree: Tree, source: str) -> list[str]:
    """The CSV files that are wide enough to hold images."""
    tables = [name for name in tree if name.lower().endswith((".csv", ".tsv"))]
    wide = [name for name in tables if holds_pixels(read_lines(tree[name]))]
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
    if ahcd.IMAGES_NAME.search(name):
        return ahcd.upright_letters(examples)
    return emnist.as_written(examples, tree, name, source)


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
        # "y" and "letter" may be labels themselves, if the rows below are too few without them.
        is_label = len(row.cells) == 1 and len(rows) - index <= len(examples)
        if (places := label_places(row.cells)) and not (
            is_label and column(row.cells, ("label",)) is None
        ):
            place = chosen_label(row.cells, places, name)
            identifier, width = column(row.cells, ID_COLUMNS), len(row.cells)
            rows = rows[index + 1 :]
            break
    if len(rows) == len(examples) + 1:
        raise InputError(
            f"{name}: has {len(rows)} labels for {len(examples)} images; if its first row is a "
            "header, name it 'label'"
        )
    for row in rows:
        if not max(place, identifier or 0) < len(row.cells) <= width or not row.cells[place]:
            raise InputError(
                f"{name}, line {row.line}: needs one label, or a header with a 'label' column"
            )
        refuse_damage(row.cells[place], f"{name}, line {row.line}")
    if examples.names and identifier is not None and len(rows) == len(examples):
        ids = whole_number_labels([row.cells[identifier] for row in rows])
        by_id, wanted = dict(zip(ids, rows, strict=True)), whole_number_labels(examples.names)
        if missing := [one for one in wanted if one not in by_id]:
            raise InputError(f"{name}: has no label for the ids {listed(missing, 3)}; add them")
        rows = [by_id[one] for one in wanted]
    labels = [clean_label(row.cells[place]) for row in rows]
    return examples.with_labels(class_labels(labels, name), name)
