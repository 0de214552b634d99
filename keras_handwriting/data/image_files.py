"""Image files, labelled by a labels.csv, by their folders or by their names."""

import logging
import posixpath
import re
import unicodedata
from collections import Counter

from edge.errors import InputError
from edge.files import is_image_name
from keras_handwriting.data.examples import Content, Examples, clean_label, listed
from keras_handwriting.data.tables import LABEL_COLUMNS, column, read_rows
from keras_handwriting.data.tree import Tree

SCHEMES = ("folders", "subfolders", "names")
_PATH_COLUMNS = ("path", "file", "filename", "filepath", "image", "imagepath")
_TEST_FOLDERS = ("test", "testing")
_TRAIN_FOLDERS = ("train", "training", "val", "valid", "validation")
log = logging.getLogger(__name__)

Labelled = dict[str, tuple[str, str]]  # path: label, writer


def read_images(
    tree: Tree, source: str, scheme: str | None, table: tuple[Content, str] | None = None
) -> tuple[Examples, Examples | None]:
    """The training and test images. `scheme` or `table` says where the labels are, if known."""
    tables = (
        []
        if scheme
        else [name for name in tree if posixpath.basename(name).lower() == "labels.csv"]
    )
    labelled: Labelled = _from_table(*table, "", tree) if table else {}
    for name in [] if table else tables:
        labelled |= _from_table(tree[name], f"{source}/{name}", posixpath.dirname(name), tree)
    names = list(labelled) or [name for name in tree if is_image_name(name)]
    if left_out := sorted(tree.keys() - {*names, *tables}):
        why = "not in the table of labels" if labelled else "not images"
        log.warning(
            "%s: left out %d files that are %s: %s", source, len(left_out), why, listed(left_out, 3)
        )

    def examples(part: list[str], depth: int) -> Examples:
        found = labelled or _from_paths(part, depth, scheme, source)
        labels = [found[name][0] for name in part] if found else None
        writers = [found[name][1] for name in part] if found else []
        return Examples(
            source, [tree[name] for name in part], labels, writers if any(writers) else None, part
        )

    wrapper = posixpath.commonpath(list({posixpath.dirname(name) for name in names}))
    depth = len(wrapper.split("/")) if wrapper else 0
    tops = {name: name.split("/")[depth].lower() for name in names}
    splits = set(tops.values()) & {*_TRAIN_FOLDERS, *_TEST_FOLDERS}
    if len(splits) < 2:
        return examples(names, depth), None
    if strays := sorted(set(tops.values()) - splits):
        raise InputError(
            f"{source}: {listed(strays, 3)} beside train/ and test/; move them into one of the two"
        )
    test = [name for name in names if tops[name] in _TEST_FOLDERS]
    train = [name for name in names if tops[name] in _TRAIN_FOLDERS]
    return examples(train, depth + 1), examples(test, depth + 1) if test else None


def _from_table(content: Content, name: str, folder: str, tree: Tree) -> Labelled:
    rows = read_rows(content, name)
    for start, header in enumerate(rows):
        path, label = column(header.cells, _PATH_COLUMNS), column(header.cells, LABEL_COLUMNS)
        if path is not None and label is not None:
            body, writer = rows[start + 1 :], column(header.cells, ("writer",))
            break
    else:
        raise InputError(
            f"{name}: needs a header with the columns path and label, and optionally writer"
        )
    files = {unicodedata.normalize("NFC", file): file for file in tree}
    labelled: Labelled = {}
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
        entry = (clean_label(cells[label]), "" if writer is None else cells[writer])
        if labelled.setdefault(file, entry)[0] != entry[0]:
            raise InputError(f"{where}: {cells[path]} already has another label; keep one row")
    if not labelled:
        raise InputError(f"{name}: has no rows below its header")
    return labelled


def _from_paths(names: list[str], depth: int, scheme: str | None, source: str) -> Labelled:
    """Labels from the folders below `depth` or from file names; empty if neither has any."""
    folders = {name: name.split("/")[depth:-1] for name in names}
    found = {
        "folders": {name: path[0] if path else None for name, path in folders.items()},
        "subfolders": {name: path[-1] if path else None for name, path in folders.items()},
        "names": {name: _label_in(posixpath.basename(name)) for name in names},
    }
    scheme = scheme or _evident_scheme(found, source)
    if scheme is None:
        return {}
    labelled: Labelled = {}
    for name, label in found[scheme].items():
        if not label or not label.strip():
            where = "a name like 8_image.jpg" if scheme == "names" else "a class folder"
            raise InputError(f"{source}: {name} has no label; give it {where}, or remove it")
        by_writer = scheme != "folders" and len(folders[name]) > (scheme == "subfolders")
        labelled[name] = (clean_label(label), folders[name][0] if by_writer else "")
    return labelled


def _label_in(file_name: str) -> str | None:
    stem = posixpath.splitext(file_name)[0]
    match = re.search(r"(?:^|_)label_([^_]+)", stem) or re.match(r"([^_]+)_", stem)
    return match[1] if match else None


def _evident_scheme(found: dict[str, dict[str, str | None]], source: str) -> str | None:
    folders = found["folders"]
    if not any(folders.values()):
        prefixes = set(found["names"].values())
        # IMG_0001.jpg and its like are a camera's names, not a class.
        from_camera = (
            all(prefix is None or len(prefix) > 2 for prefix in prefixes)
            and len(prefixes - {None}) < 2
        )
        return None if from_camera else "names"
    for rival, what in (("subfolders", "the folders inside them"), ("names", "the file names")):
        pairs = set(zip(folders.values(), found[rival].values(), strict=True))
        spread = Counter(label for _, label in pairs)
        # The same labels in several folders suggest that the folders are writers or batches.
        if (
            None not in spread
            and len(spread) > 1
            and sum(n > 1 for n in spread.values()) > len(spread) / 2
        ):
            raise InputError(
                f"{source}: the labels could be the top folders "
                f"({listed(dict.fromkeys(folders.values()), 3)}) "
                f"or {what} ({listed(spread, 3)}); pass --labels folders or --labels {rival}"
            )
    return "folders"
