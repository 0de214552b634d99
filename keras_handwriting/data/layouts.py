"""Work out what a file, folder or archive holds, and hand it to the right reader."""

import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from edge.errors import InputError
from edge.files import is_image_name
from keras_handwriting.data import ahcd, cifar, idx
from keras_handwriting.data.arrays import read_npz, whole_number_labels
from keras_handwriting.data.examples import Content, Examples, listed
from keras_handwriting.data.image_files import SCHEMES, read_images
from keras_handwriting.data.pixel_csv import read_pixel_csv
from keras_handwriting.data.tables import read_label_list
from keras_handwriting.data.tree import Tree, is_archive, read_tree

Splits = tuple[Examples, Examples | None]
_TEST_NAME = re.compile(r"test|t10k", re.IGNORECASE)


def read_path(path: Path, labels: str | None) -> Splits:
    """`labels` is one of `SCHEMES`, or the path of a file of labels."""
    if not path.exists():
        raise InputError(
            f"{path}: no such file or folder; the named data sets are mnist-sample, mnist, ahcd, "
            "cifar10"
        )
    scheme = labels if labels in SCHEMES else None
    table = Path(labels) if labels and not scheme else None
    if table and not table.is_file():
        raise InputError(
            f"{table}: no such file; --labels takes a CSV file or one of {listed(SCHEMES)}"
        )
    if path.is_dir() or is_archive(path.name):
        return _read_tree(read_tree(path), path, scheme, table)

    name, folder = path.name, str(path.parent)
    siblings: Tree = {file.name: file for file in path.parent.iterdir()}
    if name.lower() == "labels.csv":
        return read_images(read_tree(path.parent), folder, None, (path, str(path)))
    if name.lower().endswith(".npz"):
        return read_npz(path, str(path))
    if name.lower().endswith((".csv", ".tsv", ".txt")):
        return _read_csv(siblings, name, folder, table), None
    if idx.IMAGES_NAME.fullmatch(name):
        return idx.read_examples(siblings, name, folder), None
    if is_image_name(name):
        return read_images({name: path}, folder, scheme)
    raise InputError(f"{path}: not a folder, a zip or tar archive, or a CSV, IDX or .npz file")


def _read_tree(tree: Tree, path: Path, scheme: str | None, table: Path | None) -> Splits:
    source = str(path)

    def named(matches: Callable[[str], object]) -> list[str]:
        # The same file is often there twice: unpacked and gzipped, or in a second folder.
        found = {
            posixpath.basename(name).removesuffix(".gz"): name for name in tree if matches(name)
        }
        return list(found.values())

    if names := named(lambda name: idx.IMAGES_NAME.fullmatch(posixpath.basename(name))):
        return _split(names, lambda name: idx.read_examples(tree, name, source), source)
    if names := named(ahcd.IMAGES_NAME.search):
        return _split(names, lambda name: _read_csv(tree, name, source, None), source)
    if named(cifar.BATCH_NAME.search):
        return cifar.read_batches(tree, source)
    if path.is_dir() and ahcd.ZIP_NAME in tree:
        return read_path(path / ahcd.ZIP_NAME, None)
    csvs = named(
        lambda name: (
            re.search(r"(?i)\.[ct]sv$", name)
            and not re.search(r"(?i)label|submission", posixpath.basename(name))
        )
    )
    packed = named(
        lambda name: name.lower().endswith(".npz") or (path.is_dir() and is_archive(name))
    )
    # One or two pictures beside tables or archives are illustrations, not the data.
    if sum(map(is_image_name, tree)) > (2 if csvs or packed else 0):
        return read_images(tree, source, scheme, (table, str(table)) if table else None)
    if csvs:
        return _split(csvs, lambda name: _read_csv(tree, name, source, table), source)
    if len(packed) > 1:
        raise InputError(
            f"{source}: holds {listed(packed, 4)}; pass one as --data, and one as --test"
        )
    if packed and is_archive(packed[0]):
        return read_path(path / packed[0], str(table) if table else scheme)
    if packed:
        return read_npz(tree[packed[0]], f"{source}/{packed[0]}")
    raise InputError(f"{source}: holds no images and no CSV, IDX or .npz data")


def _split(names: list[str], read: Callable[[str], Examples], source: str) -> Splits:
    if len(names) == 1:
        return read(names[0]), None
    tests = [name for name in names if _TEST_NAME.search(posixpath.basename(name))]
    trains = [name for name in names if name not in tests]
    if len(tests) != 1 or len(trains) != 1:
        raise InputError(
            f"{source}: holds {listed(names, 4)}; pass one as --data, and one as --test"
        )
    return read(trains[0]), read(tests[0])


def _read_csv(tree: Tree, name: str, source: str, table: Path | None) -> Examples:
    examples = read_pixel_csv(tree[name], f"{source}/{name}".removeprefix("./"))
    partner = None if examples.labels else _label_file(tree, name)
    labels: tuple[Content, str] | None = (tree[partner], f"{source}/{partner}") if partner else None
    if labels := (table, str(table)) if table else labels:
        strings = whole_number_labels(read_label_list(*labels))
        examples = examples.with_labels(strings, labels[1])
    return ahcd.upright_letters(examples) if ahcd.IMAGES_NAME.search(name) else examples


def _label_file(tree: Tree, name: str) -> str | None:
    """The CSV file that is named like `name`, but for "labels" in place of "images"."""

    def rest(file: str) -> str:
        return re.sub(r"images?|pixels|data|labels?|\d+x\d+|[\s_-]", "", file.lower())

    labels = (file for file in tree if "label" in posixpath.basename(file).lower() and file != name)
    return next((file for file in labels if rest(file) == rest(name)), None)
