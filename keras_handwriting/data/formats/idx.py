"""IDX files, as MNIST and EMNIST come: plain or gzipped."""

import gzip
import math
import re

import numpy as np

from edge.errors import InputError
from edge.imaging.arrays import Array
from keras_handwriting.data.examples import Content, Examples
from keras_handwriting.data.formats import emnist
from keras_handwriting.data.formats.tree import Tree, check_size, damage_named, nearest, opened

IMAGES_NAME = re.compile(r"(.*)images[-._]idx3[-._]ubyte(\.gz)?", re.IGNORECASE)


def read_idx(content: Content, name: str, dimensions: int) -> Array:
    with damage_named(name), opened(content) as raw:
        file = gzip.GzipFile(fileobj=raw) if name.lower().endswith(".gz") else raw
        header = file.read(4 + 4 * dimensions)
        if header[:4] != bytes([0, 0, 8, dimensions]) or len(header) < 4 + 4 * dimensions:
            raise InputError(
                f"{name}: not an IDX file of {'images' if dimensions == 3 else 'labels'}"
            )
        shape = np.frombuffer(header[4:], ">u4").tolist()
        size = math.prod(shape)
        check_size(name, size)
        data = file.read(size + 1)
    if len(data) != size:
        cause = "truncated" if len(data) < size else "longer than its header says"
        raise InputError(f"{name}: {cause}: expected {size:,} bytes of data, found {len(data):,}")
    return np.frombuffer(data, np.uint8).reshape(shape)


def read_examples(tree: Tree, images_name: str, source: str) -> Examples:
    """The images in `images_name`, with the labels from the file named like it."""
    images = read_idx(tree[images_name], f"{source}/{images_name}", 3)
    prefix = IMAGES_NAME.sub(r"\1", images_name.rpartition("/")[2])
    labels_name = nearest(
        tree, images_name, re.escape(prefix) + r"labels[-._]idx1[-._]ubyte(\.gz)?"
    )
    if labels_name is None:
        raise InputError(
            f"{source}/{images_name}: its labels, {prefix}labels-idx1-ubyte, are missing"
        )
    numbers = read_idx(tree[labels_name], f"{source}/{labels_name}", 1)
    labels = list(map(str, numbers.tolist()))
    stored = Examples(f"{source}/{images_name}", images).with_labels(labels, labels_name)
    return emnist.as_written(stored, tree, images_name, source)
