"""The runs in `tests/released`, which version 0.1.0 wrote, and what they were trained with.

They stand for the runs that people have, so they are never made again. Their reports are left out.
"""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from drawing import mnist

RELEASED = Path(__file__).parents[1] / "released"
SYMBOLS = "0147"


def copy_of(name, folder):
    return Path(shutil.copytree(RELEASED / name, folder / name))


def digits(count, split="train"):
    images, labels = mnist(split)
    chosen = np.flatnonzero(np.isin(labels, list(map(int, SYMBOLS))))[:count]
    return images[chosen], labels[chosen]


def lines(count, split="train"):
    """Three digits side by side."""
    images, labels = digits(3 * count, split)
    return (
        [np.pad(np.hstack(row), 8) for row in images.reshape(count, 3, 28, 28)],
        ["".join(map(str, row)) for row in labels.reshape(count, 3)],
    )


def small_recipe():
    """The recipe of `character` and of the unfinished runs."""
    import keras_handwriting as kh

    build = partial(kh.models.small_cnn, widths=(8, 12, 16))
    return replace(kh.recipes.RECIPES["default"], build=build, validation=1 / 3)
