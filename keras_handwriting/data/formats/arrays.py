"""NumPy arrays, in memory or in an `.npz` file."""

import logging
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.inputs.plain import to_uint8
from keras_handwriting.data.examples import Content, Examples, clean_label, listed
from keras_handwriting.data.formats.rewritten import whole_number_labels
from keras_handwriting.data.formats.tree import check_size, damage_named, opened

_TRAIN_KEYS = [
    ("x_train", "y_train"),
    ("train_images", "train_labels"),
    ("x", "y"),
    ("images", "labels"),
    ("arr_0", "arr_1"),
]
_TEST_KEYS = [("x_test", "y_test"), ("test_images", "test_labels"), ("arr_2", "arr_3")]
log = logging.getLogger(__name__)


def from_arrays(images: Any, labels: Any = None, source: str = "arrays") -> Examples:
    """Images as (count, height, width[, channels]) or (count, pixels), or a list of arrays."""
    try:
        if isinstance(images, list):
            pixels: Sequence[Array] | Array = [to_uint8(np.asarray(image)) for image in images]
        else:
            pixels = _stack(np.asarray(images))
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return Examples(
        source, pixels, None if labels is None else _strings(np.asarray(labels), source)
    )


def read_npz(content: Content, name: str) -> tuple[Examples, Examples | None]:
    with damage_named(name), opened(content) as file:
        check_size(name, sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()))
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as saved:
                arrays = {key.lower(): saved[key] for key in saved}
        except (ValueError, MemoryError) as error:
            raise InputError(
                f"{name}: must hold plain number and string arrays ({error})"
            ) from error

    def take(keys: list[tuple[str, str]]) -> Examples | None:
        images, labels = next((pair for pair in keys if pair[0] in arrays), ("", ""))
        return from_arrays(arrays.pop(images), arrays.pop(labels, None), name) if images else None

    train, test = take(_TRAIN_KEYS), take(_TEST_KEYS)
    if train is None:
        raise InputError(
            f"{name}: needs arrays named x and y, or x_train and y_train, but has {listed(arrays)}"
        )
    if arrays:
        log.warning("%s: left out the arrays %s", name, listed(arrays))
    return train, test


def _stack(images: Array) -> Array:
    side = round(images.shape[1] ** 0.5) if images.ndim == 2 else 0
    if side and side * side == images.shape[1]:
        images = images.reshape(-1, side, side)
    if not images.size or not (
        images.ndim == 3 or (images.ndim == 4 and images.shape[3] in (1, 3, 4))
    ):
        raise InputError(f"images must be (count, height, width[, 1, 3 or 4]), not {images.shape}")
    return to_uint8(images)


def _strings(labels: Array, source: str) -> list[str]:
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    elif labels.ndim == 2 and labels.dtype.kind in "buif" and np.allclose(labels.sum(axis=1), 1):
        labels = labels.argmax(axis=1)  # one-hot, as the tutorials have them
    if labels.ndim != 1:
        raise InputError(
            f"{source}: needs one label for each image, not an array of {labels.shape}"
        )
    if labels.dtype.kind == "S":
        labels = np.char.decode(labels, "utf-8", "backslashreplace")
    strings = [clean_label(label) for label in labels.astype(str).tolist()]
    if "" in strings or (labels.dtype.kind == "f" and "nan" in strings):
        raise InputError(f"{source}: a label is empty; give every image one")
    return whole_number_labels(strings) if labels.dtype.kind == "f" else strings
