"""One entry point for every kind of data."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from edge.errors import InputError
from keras_handwriting.data import named
from keras_handwriting.data.arrays import from_arrays
from keras_handwriting.data.examples import Dataset, Examples, listed
from keras_handwriting.data.layouts import read_path
from keras_handwriting.data.tables import read_renames

PathLike = str | os.PathLike[str]
DataSource = PathLike | Dataset | tuple[Any, Any]


def load(
    data: DataSource,
    test: DataSource | None = None,
    labels: PathLike | None = None,
    rename: PathLike | None = None,
) -> Dataset:
    """Read a named data set, a path, `(images, labels)`, or two such pairs as Keras gives them.

        dataset = kh.data.load("my-letters/")

    `labels` is "folders", "subfolders", "paths", "names", "none" or a CSV file, for when the layout
    does not say where the labels are. `rename` is a CSV file of old and new labels.
    """
    hint = None if labels is None else os.fspath(labels)
    dataset = _read(data, hint)
    if test is not None:
        scheme = hint if hint and not Path(hint).is_file() else None
        dataset = replace(dataset, test=_read(test, scheme).held_out)
    if rename is None:
        return dataset
    renames = read_renames(Path(rename), os.fspath(rename))
    if not renames.keys() & set(dataset.train.required_labels()):
        found = listed(dict.fromkeys(dataset.train.required_labels()))
        raise InputError(f"{rename}: its first column has none of the data's labels: {found}")
    test_split = dataset.test and _renamed(dataset.test, renames)
    return replace(dataset, train=_renamed(dataset.train, renames), test=test_split)


def _read(data: DataSource, labels: str | None) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, tuple):
        if isinstance(data[0], tuple):
            return Dataset("arrays", from_arrays(*data[0]), from_arrays(*data[1]))
        return Dataset("arrays", from_arrays(*data))
    if isinstance(data, str) and data in named.LOADERS:
        return named.LOADERS[data]()
    path = Path(data)
    train, test = read_path(path, labels)
    name = re.sub(r"(\.tar)?\.\w+$", "", path.name) if path.is_file() else path.resolve().name
    return Dataset(name or "data", train, test)


def _renamed(examples: Examples, renames: dict[str, str]) -> Examples:
    labels = examples.labels and [renames.get(label, label) for label in examples.labels]
    return replace(examples, labels=labels)
