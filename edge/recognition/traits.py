"""Describe a picture in a few numbers, to tell whether it is like a model's training data.

A classifier gives some answer for anything, so its own confidence cannot say that. The traits are
a stored format: cards in the field describe their data in exactly these terms.
"""

import numpy as np

from edge.imaging.arrays import Array
from edge.runtime.card import Familiar

_LEVELS, _DETAIL = (0.02, 0.25, 0.5, 0.75, 0.98), (0.4, 0.75, 0.97)  # quantiles
_SCALES = 3
_GRAIN = 4  # grey levels; differences below this are the noise of a file format
_LEVEL_UNIT = 64


def traits(pictures: Array) -> Array:
    """Brightness, colour and detail of uint8 pictures of shape (count, height, width, channels)."""
    grey = pictures.mean(axis=3, dtype=np.float32)
    height, width = grey.shape[1:]
    middle = grey[:, height // 4 : height - height // 4, width // 4 : width - width // 4]
    colour = np.ptp(pictures, axis=3)
    found = [
        *_quantiles(grey, _LEVELS) / _LEVEL_UNIT,
        middle.mean(axis=(1, 2)) / _LEVEL_UNIT,
        np.log(colour.mean(axis=(1, 2)) + _GRAIN),
        np.log(colour.std(axis=(1, 2)) + _GRAIN),
    ]
    for _ in range(_SCALES):
        grey = np.pad(grey, ((0, 0), (0, 1), (0, 1)), "edge")
        here, right, below = grey[:, :-1, :-1], grey[:, :-1, 1:], grey[:, 1:, :-1]
        found += [*np.log(_quantiles(np.hypot(right - here, below - here), _DETAIL) + _GRAIN)]
        grey = (here + right + below + grey[:, 1:, 1:])[:, ::2, ::2] / 4
    return np.stack(found, axis=1)


def strangeness(described: Array, familiar: Familiar) -> Array:
    """How far each row of traits lies from the training data. Its edge is at 1."""
    away = (described - np.array(familiar.centre)) @ np.array(familiar.axes)
    return np.asarray(np.linalg.norm(away, axis=1))


def _quantiles(images: Array, shares: tuple[float, ...]) -> Array:
    ranked = np.sort(images.reshape(len(images), -1))
    return ranked[:, [round(share * (ranked.shape[1] - 1)) for share in shares]].T
