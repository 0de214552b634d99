"""A table of images: each one's path and label, and perhaps its writer and split."""

import posixpath
import re
from typing import NamedTuple

from edge.errors import InputError
from edge.inputs.folders import is_image_name, is_pdf_name
from keras_handwriting.data.examples import Content, Entry, clean_label, listed
from keras_handwriting.data.formats.columns import (
    PATH_COLUMNS,
    TEXT_COLUMNS,
    chosen_label,
    column,
    label_places,
    plain_name,
)
from keras_handwriting.data.formats.image_paths import ImageFinder, in_folders
from keras_handwriting.data.formats.listings import Listing, read_listing
from keras_handwriting.data.formats.named_splits import split_in, split_of_table
from keras_handwriting.data.formats.rewritten import class_labels, refuse_damage
from keras_handwriting.data.formats.tables import read_lines

_NOT_LABELS = ("writer", "split", "x", "y", "width", "height", "size", "date", "note", "notes")
IGNORE_IT = (
    "If the labels are in the images' paths instead, pass --labels folders or --labels names"
)


class _Line(NamedTuple):
    where: str
    path: str
    entry: Entry


def read_table(content: Content, name: str, finder: ImageFinder, lines: bool) -> dict[str, Entry]:
    """The entry of each file. With `lines`, labels are never class numbers, and 7.0 stays."""
    listing = read_listing(read_lines(content, name), name)
    if not listing.rows:
        raise InputError(f"{name}: lists no images; add a row for each")
    path = _path_column(listing, name)
    label = _label_column(listing.header, path, name)
    rows = _lines(listing, path, label, name)
    labels = [row.entry.label for row in rows]
    if not (lines or listing.is_verbatim or plain_name(listing.header[label]) in TEXT_COLUMNS):
        labels = class_labels(labels, name)
    labelled: dict[str, Entry] = {}
    for row, file, text in zip(rows, _files(rows, finder, name), labels, strict=True):
        if labelled.setdefault(file, row.entry._replace(label=text)).label != text:
            raise InputError(f"{row.where}: {row.path} already has another label; keep one row")
    return labelled


def _path_column(listing: Listing, name: str) -> int:
    """Where the first row names an image, and else a column that is named like one."""
    cells = listing.rows[0].cells[: len(listing.header)]
    shown = [place for place, cell in enumerate(cells) if is_image_name(cell)]
    shown = [place for place in shown if not is_pdf_name(cells[place])] or shown  # else its source
    headings = [one if n in shown or not shown else "" for n, one in enumerate(listing.header)]
    named = column(headings, PATH_COLUMNS)
    if named is None and not shown:
        raise InputError(
            f"{name}: none of its columns ({listed(listing.header)}) names the images; call "
            f"that one 'path'. {IGNORE_IT}"
        )
    return shown[0] if named is None else named


def _label_column(header: list[str], path: int, name: str) -> int:
    places = [place for place in label_places(header) if place != path]
    # In a file named for its labels, they are the only other column, in whatever language.
    if not places and len(header) == 2 and "label" in posixpath.basename(name).lower():
        places = [] if plain_name(header[1 - path]) in _NOT_LABELS else [1 - path]
    if not places:
        raise InputError(
            f"{name}: none of its columns ({listed(header)}) is named like labels; call that one "
            f"'label'. {IGNORE_IT}"
        )
    return chosen_label(header, places, name)


def _lines(listing: Listing, path: int, label: int, name: str) -> list[_Line]:
    extras = [column(listing.header, (extra,)) for extra in ("writer", "split")]
    found = []
    for line, cells in listing.rows:
        where = f"{name}, {'entry' if name.lower().endswith('.json') else 'line'} {line}"
        if len(cells) > len(listing.header):
            raise InputError(
                f"{where}: more values than columns; put quotes around a label with a comma"
            )
        cells = [*cells, *[""] * len(listing.header)]
        text = cells[label]
        if not cells[path] or not text:
            raise InputError(f"{where}: needs a path and a label; fill them in or delete the row")
        if not listing.is_verbatim:
            refuse_damage(text, where)
            # CSV written by this package guards labels against spreadsheets with an apostrophe.
            text = re.sub(r"^'(?=[-=+@])", "", text)
        others = ("" if place is None else clean_label(cells[place]) for place in extras)
        found.append(_Line(where, cells[path], Entry(clean_label(text), *others)))
    return found


def _files(rows: list[_Line], finder: ImageFinder, name: str) -> list[str]:
    written = [finder.as_written(row.path) for row in rows]
    loose = {
        row.path: finder.moved(row.path) or finder.deeper(row.path)
        for row, file in zip(rows, written, strict=True)
        if not file
    }
    # Where the table's paths are exact, or its folder is known, a namesake is another image.
    is_exact = any(
        file and not _is_absolute(row.path) for row, file in zip(rows, written, strict=True)
    )
    own = split_of_table(name)
    has_own_folder = own and any(own in map(split_in, _folders(one)) for one in loose.values())
    files = []
    for row, file in zip(rows, written, strict=True):
        found = [file] if file else loose[row.path]
        if not file and is_exact and not _is_absolute(row.path):
            found = []
        elif not file and has_own_folder and "/" not in row.path.replace("\\", "/"):
            found = [one for one in found if own in map(split_in, _folders([one]))]
        found = in_folders(found, (split_in(row.entry.split), row.entry.label, "images"))
        if not found:
            raise InputError(
                f"{row.where}: no image {row.path} in the table's folder; add it or delete the row"
            )
        if len(found) > 1:
            raise InputError(
                f"{row.where}: {row.path} could be {listed(found, 3)}; write the whole path"
            )
        files.append(found[0])
    return files


def _is_absolute(path: str) -> bool:
    return bool(re.match(r"[/\\~]|[A-Za-z]+:[/\\]", path))


def _folders(files: list[str]) -> list[str]:
    return [part for file in files for part in file.split("/")[:-1]]
