"""One entry point for every kind of data."""

import logging
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from edge.errors import InputError
from keras_handwriting.data import named
from keras_handwriting.data.examples import Dataset, Examples, encodable
from keras_handwriting.data.formats.arrays import from_arrays
from keras_handwriting.data.formats.renames import read_renames
from keras_handwriting.data.layouts import read_path

PathLike = str | os.PathLike[str]
DataSource = PathLike | Dataset | tuple[Any, Any]
log = logging.getLogger(__name__)


def load(
    data: DataSource,
    test: DataSource | None = None,
    labels: PathLike | None = None,
    rename: PathLike | None = None,
    *,
    lines: bool = False,
) -> Dataset:
    """Read a named data set, a path, `(images, labels)`, or two such pairs as Keras gives them.

        dataset = kh.data.load("my-letters/")

    `labels` is "folders", "subfolders", "paths", "names", "none" or a file of labels, for when the
    layout does not say where they are. `rename` is a CSV file of old and new labels. `lines` says
    that a table's labels are text even if all are whole numbers, so that 7.0 does not become 7.
    """
    hint = None if labels is None else os.fspath(labels)
    dataset = _read(data, hint, lines)
    if test is not None:
        scheme = hint if hint and not Path(hint).is_file() else None
        dataset = _with_test(dataset, _read(test, scheme, lines).held_out)
    if rename is None:
        return dataset
    tested = dataset.test.labels if dataset.test else None
    renames = read_renames(Path(rename), {*dataset.train.required_labels(), *(tested or ())})
    test_split = dataset.test and _renamed(dataset.test, renames)
    return replace(dataset, train=_renamed(dataset.train, renames), test=test_split)


def _read(data: DataSource, labels: str | None, lines: bool) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, tuple):
        if isinstance(data[0], tuple):
            return Dataset("arrays", from_arrays(*data[0]), from_arrays(*data[1]))
        return Dataset("arrays", from_arrays(*data))
    if isinstance(data, str) and data in named.LOADERS:
        return named.LOADERS[data]()
    if not isinstance(data, str | os.PathLike):
        kind = type(data).__name__
        raise InputError(f"data must be a name, a path or a tuple (images, labels), not {kind}")
    path = Path(data)
    train, test = read_path(path, labels, lines)
    name = re.sub(r"(\.tar)?\.\w+$", "", path.name) if path.is_file() else path.resolve().name
    return Dataset(encodable(name) or "data", train, test)


def _with_test(dataset: Dataset, test: Examples) -> Dataset:
    """No file of `test` stays in the training data, as when its folder lies inside the other."""
    train = dataset.train
    if dataset.test:
        log.info("%s: its own test split is not used, since --test names another", dataset.name)
    tested = set(map(test.file, range(len(test)))) - {None}
    kept = [index for index in range(len(train)) if not tested or train.file(index) not in tested]
    is_same = not dataset.test and Path(test.source).exists() and test.source == train.source
    if is_same or not kept:
        raise InputError(f"{test.source}: is also the training data; pass other images as --test")
    if len(kept) < len(train):
        log.warning(
            "%s: %d of its images are kept for --test", train.source, len(train) - len(kept)
        )
        train = train.take(kept)
    return replace(dataset, train=train, test=test)


def _renamed(examples: Examples, renames: dict[str, str]) -> Examples:
    labels = examples.labels and [renames.get(label, label) for label in examples.labels]
    return replace(examples, labels=labels)
