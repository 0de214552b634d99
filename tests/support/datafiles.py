"""Small data sets on disk."""

import numpy as np
from drawing import mnist
from PIL import Image

IMAGES, LABELS = mnist()[0][:6], [str(label) for label in mnist()[1][:6]]
HEADER = ["label", *(f"pixel{n}" for n in range(784))]
ROWS = [[label, *map(str, image.ravel())] for label, image in zip(LABELS, IMAGES, strict=True)]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            Image.fromarray(IMAGES[0]).save(folder / name)
        else:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def images(*names):
    return dict.fromkeys(names)


def table(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def idx(array):
    return (
        bytes([0, 0, 8, array.ndim])
        + np.array(array.shape, ">u4").tobytes()
        + array.astype(np.uint8).tobytes()
    )


def assert_digits(examples):
    np.testing.assert_array_equal(examples.images, IMAGES)
    assert examples.labels == LABELS
