"""Work out what a file, folder or archive holds, and hand it to the right reader."""

import gzip
import hashlib
import logging
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from edge.errors import InputError
from edge.inputs.folders import is_hidden, is_image_name, is_pdf_name
from keras_handwriting.data.examples import Examples, listed
from keras_handwriting.data.formats import ahcd, cifar, idx
from keras_handwriting.data.formats.arrays import read_npz
from keras_handwriting.data.formats.csv_files import pixel_tables, read_csv
from keras_handwriting.data.formats.image_files import read_images
from keras_handwriting.data.formats.label_paths import SCHEMES
from keras_handwriting.data.formats.listed_labels import Labelling
from keras_handwriting.data.formats.listings import JSON_SUFFIXES, LISTING_SUFFIXES
from keras_handwriting.data.formats.pixel_layout import holds_pixels
from keras_handwriting.data.formats.tables import read_lines
from keras_handwriting.data.formats.tree import Tree, damage_named, is_archive, opened, read_tree
from keras_handwriting.data.sheets.reading import holds_sheets, read_sheets

Splits = tuple[Examples, Examples | None]
_TEST_NAME = re.compile(r"(?i:(?<![a-z])test|t10k)|Test")
_FEW_PICTURES = 3  # fewer than this beside tables or archives are illustrations, not the data
_COMPARED_BYTES = 100_000_000
log = logging.getLogger(__name__)


def read_path(path: Path, labels: str | None, lines: bool = False) -> Splits:
    """`labels` is one of `SCHEMES`, or the path of a file of labels. `lines` is `load`'s."""
    if not path.exists():
        raise InputError(
            f"{path}: no such file or folder; the named data sets are mnist-sample, mnist, ahcd, "
            "cifar10"
        )
    scheme = labels if labels in SCHEMES else None
    table = Path(labels) if labels and not scheme else None
    if table and not table.is_file():
        raise InputError(
            f"{table}: no such file; --labels takes a file of labels or one of {listed(SCHEMES)}"
        )
    labelling = Labelling(scheme, table, lines)
    if path.is_dir() or is_archive(path.name):
        return _read_tree(read_tree(path), path, labelling)

    name, folder = path.name, str(path.parent)
    siblings: Tree = {file.name: file for file in path.parent.iterdir()}
    if _is_listing(path):
        listing = Labelling(None, path, lines)
        return read_images(read_tree(path.parent), str(path), path.parent, listing)
    if name.lower().endswith(".npz"):
        _refuse_table(table, path)
        return read_npz(path, str(path))
    if name.lower().endswith((".csv", ".tsv", ".txt")):
        return read_csv(siblings, name, folder, table), None
    if idx.IMAGES_NAME.fullmatch(name):
        _refuse_table(table, path)
        return idx.read_examples(siblings, name, folder), None
    if is_image_name(name):
        if not labels and holds_sheets({name: path}):
            return read_sheets({name: path}, str(path))
        return read_images({name: path}, folder, None, labelling)
    raise InputError(f"{path}: not a folder, a zip or tar archive, or a CSV, IDX or .npz file")


def _is_listing(path: Path) -> bool:
    name = path.name.lower()
    if name == "labels.csv" or name.endswith(JSON_SUFFIXES):
        return True
    return name.endswith(LISTING_SUFFIXES) and not holds_pixels(read_lines(path))


def _read_tree(tree: Tree, path: Path, labelling: Labelling) -> Splits:
    source, table = str(path), labelling.table
    root = path if path.is_dir() else None

    def named(matches: Callable[[str], object]) -> list[str]:
        return [name for name in tree if matches(name)]

    images = named(is_image_name)
    packed = named(
        lambda name: name.lower().endswith(".npz") or (path.is_dir() and is_archive(name))
    )
    if names := named(lambda name: idx.IMAGES_NAME.fullmatch(posixpath.basename(name))):
        _refuse_table(table, path)
        _name_left_out(source, "IDX", images + packed)
        train, test = _split(tree, names, source)
        examples = idx.read_examples(tree, train, source)
        return examples, idx.read_examples(tree, test, source) if test else None
    if names := named(ahcd.IMAGES_NAME.search):
        return _read_csvs(tree, names, source, None)
    if named(cifar.BATCH_NAME.search):
        return cifar.read_batches(tree, source)
    if path.is_dir() and ahcd.ZIP_NAME in tree:
        return read_path(path / ahcd.ZIP_NAME, None)
    are_few = sum(not is_pdf_name(name) for name in images) < _FEW_PICTURES  # papers do not count
    csvs = pixel_tables(tree, source) if are_few else []
    if images and not (are_few and (csvs or packed)):
        pictures = {name: tree[name] for name in images}
        if not (labelling.scheme or table) and holds_sheets(pictures):
            return read_sheets(pictures, source)
        if path.is_dir() and (empty := _empty_folders(path, tree)):
            log.warning("%s: these folders hold no files: %s", source, listed(empty, 5))
        return read_images(tree, source, root, labelling)
    if csvs:
        _name_left_out(source, "CSV", images + packed)
        return _read_csvs(tree, csvs, source, table)
    if len(packed) > 1:
        raise InputError(
            f"{source}: holds {listed(packed, 4)}; pass one as --data, and one as --test"
        )
    if packed and is_archive(packed[0]):
        return read_path(
            path / packed[0], str(table) if table else labelling.scheme, labelling.lines
        )
    if packed:
        _refuse_table(table, path)
        return read_npz(tree[packed[0]], f"{source}/{packed[0]}")
    if table or named(lambda name: name.lower() == "labels.csv" or not posixpath.splitext(name)[1]):
        # The images may lie elsewhere, or have no extension.
        return read_images(tree, source, root, labelling)
    raise InputError(f"{source}: holds no images and no CSV, IDX or .npz data")


def _refuse_table(table: Path | None, path: Path) -> None:
    if table:
        raise InputError(f"{path}: IDX and .npz data bring their own labels; leave out --labels")


def _name_left_out(source: str, kind: str, others: list[str]) -> None:
    if others:
        log.warning("%s: read the %s files, and left out %s", source, kind, listed(others, 3))


def _empty_folders(path: Path, tree: Tree) -> list[str]:
    """Classes may lie at the top, or under a split."""
    filled = {"/".join(name.split("/")[:depth]) for name in tree for depth in (1, 2)}
    names = (one.relative_to(path).as_posix() for glob in ("*/", "*/*/") for one in path.glob(glob))
    return [
        name for name in names if name not in filled and not any(map(is_hidden, name.split("/")))
    ]


def _read_csvs(tree: Tree, names: list[str], source: str, table: Path | None) -> Splits:
    """`table` labels the training file only."""
    train, test = _split(tree, names, source)
    examples = read_csv(tree, train, source, table)
    return examples, read_csv(tree, test, source, None) if test else None


def _split(tree: Tree, names: list[str], source: str) -> tuple[str, str | None]:
    """The training file, and the test file if there is one."""
    names = _without_copies(tree, names, source)
    if len(names) == 1:
        return names[0], None
    wrapper = posixpath.commonpath(names)
    tests = [name for name in names if _TEST_NAME.search(name.removeprefix(wrapper))]
    trains = [name for name in names if name not in tests]
    if len(tests) != 1 or len(trains) != 1:
        raise InputError(
            f"{source}: holds {listed(names, 4)}; pass one as --data, and one as --test"
        )
    return trains[0], tests[0]


def _without_copies(tree: Tree, names: list[str], source: str) -> list[str]:
    """The same file is often there twice: gzipped as well, or in a second folder."""
    twins = defaultdict(list)
    for name in names:
        twins[posixpath.basename(name).removesuffix(".gz")].append(name)

    def digest(name: str) -> bytes:
        with damage_named(f"{source}/{name}"), opened(tree[name]) as raw:
            file = gzip.GzipFile(fileobj=raw) if name.endswith(".gz") else raw
            return hashlib.sha256(file.read(_COMPARED_BYTES)).digest()

    distinct = (
        group if len(group) == 1 else {digest(name): name for name in group}.values()
        for group in twins.values()
    )
    return [name for group in distinct for name in group]
