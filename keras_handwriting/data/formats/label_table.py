"""A labels.csv: each image's path and label, and perhaps its writer and split."""

import posixpath
import re
import unicodedata

from edge.errors import InputError
from keras_handwriting.data.examples import Content, Entry, clean_label
from keras_handwriting.data.formats.tables import LABEL_COLUMNS, column, read_rows
from keras_handwriting.data.formats.tree import Tree

_PATH_COLUMNS = ("path", "file", "filename", "filepath", "image", "imagepath")


def read_table(content: Content, name: str, folder: str, tree: Tree) -> dict[str, Entry]:
    rows = read_rows(content, name)
    for start, header in enumerate(rows):
        path, label = column(header.cells, _PATH_COLUMNS), column(header.cells, LABEL_COLUMNS)
        if path is not None and label is not None:
            body = rows[start + 1 :]
            extras = [column(header.cells, (extra,)) for extra in ("writer", "split")]
            break
    else:
        raise InputError(
            f"{name}: needs a header with the columns path and label, and optionally writer"
        )
    files = {unicodedata.normalize("NFC", file): file for file in tree}
    labelled: dict[str, Entry] = {}
    for line, cells in body:
        where = f"{name}, line {line}"
        if len(cells) > len(header.cells):
            raise InputError(
                f"{where}: more values than columns; put quotes around a label with a comma"
            )
        cells = [*cells, *[""] * len(header.cells)]
        if not cells[path] or not cells[label]:
            raise InputError(f"{where}: needs a path and a label; fill them in or delete the row")
        wanted = posixpath.normpath(posixpath.join(folder, cells[path].replace("\\", "/")))
        file = files.get(unicodedata.normalize("NFC", wanted))
        if file is None:
            raise InputError(
                f"{where}: no image {cells[path]} in the table's folder; add it or delete the row"
            )
        # CSV written by this package guards labels against spreadsheets with an apostrophe.
        text = re.sub(r"^'(?=[-=+@])", "", cells[label])
        entry = Entry(
            clean_label(text),
            *("" if place is None else clean_label(cells[place]) for place in extras),
        )
        if labelled.setdefault(file, entry).label != entry.label:
            raise InputError(f"{where}: {cells[path]} already has another label; keep one row")
    if not labelled:
        raise InputError(f"{name}: has no rows below its header")
    return labelled
