"""CIFAR-10's binary version. Its Python version is made of pickles, which are never loaded."""

import re

import numpy as np

from edge.errors import InputError
from keras_handwriting.data.examples import Examples
from keras_handwriting.data.formats.tree import Tree, opened

CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
BATCH_NAME = re.compile(r"(?:^|/)(data|test)_batch(?:_\d)?(\.bin)?$")
_CREDIT = "CIFAR-10 by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton"
_RECORD = 1 + 3 * 32 * 32


def read_batches(tree: Tree, source: str) -> tuple[Examples, Examples | None]:
    records: dict[str, list[bytes]] = {"data": [], "test": []}
    for name, content in tree.items():
        if match := BATCH_NAME.search(name):
            if not match[2]:
                raise InputError(
                    f"{source}: {name} is a pickle, which can run code; use cifar-10-binary.tar.gz"
                )
            with opened(content) as file:
                data = file.read()
            if not data or len(data) % _RECORD or max(data[::_RECORD]) >= len(CLASSES):
                raise InputError(f"{source}: {name} is cut short, or not a CIFAR-10 batch")
            records[match[1]].append(data)
    splits = [_examples(b"".join(batches), source) for batches in records.values() if batches]
    return splits[0], splits[1] if len(splits) > 1 else None


def _examples(data: bytes, source: str) -> Examples:
    rows = np.frombuffer(data, np.uint8).reshape(-1, _RECORD)
    images = rows[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    return Examples(source, images, [CLASSES[label] for label in rows[:, 0]], credit=_CREDIT)
