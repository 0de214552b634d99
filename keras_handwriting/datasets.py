"""The named data sets as arrays, shaped like `keras.datasets`.

(x_train, y_train), (x_test, y_test) = kh.datasets.ahcd.load_data()
kh.datasets.ahcd.labels[y_train[0]]  # 'ا'
"""

import os
from dataclasses import dataclass

import numpy as np

from edge.errors import InputError
from edge.imaging.arrays import Array
from keras_handwriting.data import Examples, load
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.formats.cifar import CLASSES

Split = tuple[Array, Array]


@dataclass(frozen=True)
class NamedDataset:
    name: str
    labels: tuple[str, ...]
    label_shape: tuple[int, ...] = (-1,)

    def load_data(self, path: str | os.PathLike[str] | None = None) -> tuple[Split, Split]:
        """uint8 images, upright, and indices into `labels`. `path` is a copy that you have."""
        dataset = load(path or self.name)
        if dataset.test is None:
            raise InputError(f"{path}: has no test split, so it is not a whole copy of {self.name}")
        return self._arrays(dataset.train), self._arrays(dataset.test)

    def _arrays(self, examples: Examples) -> Split:
        if unknown := set(examples.required_labels()) - set(self.labels):
            raise InputError(f"{examples.source}: '{min(unknown)}' is not a label of {self.name}")
        images = np.stack([np.asarray(examples.picture(i).image) for i in range(len(examples))])
        indices = np.array([self.labels.index(one) for one in examples.required_labels()], np.uint8)
        return images, indices.reshape(self.label_shape)


mnist_sample = NamedDataset("mnist-sample", tuple("0123456789"))
mnist = NamedDataset("mnist", tuple("0123456789"))
ahcd = NamedDataset("ahcd", tuple(LETTERS))
cifar10 = NamedDataset("cifar10", CLASSES, label_shape=(-1, 1))
