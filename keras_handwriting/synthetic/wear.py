"""Ink as a black and white scan leaves it: coarse, and blotted or broken."""

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing.written import noise_field, resized

_SIDE = (22, 48)  # pixels, to which larger ink is reduced
_BLOTTED, _SPECKED = 0.5, 0.06  # shares of the scans
_LEAST_LEFT = 0.35  # of the ink


def binarised(ink: Array, rng: Rng) -> Array:
    """Both run from 0 for paper to 1 for ink."""
    zoom = min(rng.uniform(*_SIDE) / max(ink.shape), 1) if max(ink.shape) > _SIDE[0] + 10 else 1
    coarse = resized(np.pad(ink, 2).astype(np.float32), zoom, zoom)
    coarse = coarse / max(float(coarse.max()), 1e-6)
    if rng.random() < _BLOTTED:  # the faintest grey turns black, so dots join their letter
        kept = cv2.GaussianBlur(coarse, (3, 3), rng.uniform(0.25, 0.42)) > rng.uniform(0.005, 0.03)
    else:
        pressed = coarse * (1 + noise_field(coarse.shape, (4, 4), rng) * rng.uniform(0, 0.22))
        kept = pressed > log_uniform(rng, 0.07, 0.62)
        kept = kept if kept.sum() > _LEAST_LEFT * coarse.sum() else coarse > 0.3
    if rng.random() < _SPECKED:
        kept[rng.choice((2, -3)), rng.integers(kept.shape[1])] = True
    return np.asarray(kept, np.float32)
