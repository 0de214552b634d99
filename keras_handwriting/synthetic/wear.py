"""Ink as a black and white scan leaves it: coarse, and blotted or broken."""

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing.written import noise_field, resized

_SIDE = (22, 48)  # pixels, to which larger ink is reduced
_LEAST_LEFT = 0.35  # of the ink


def binarised(ink: Array, rng: Rng) -> Array:
    """Both run from 0 for paper to 1 for ink."""
    zoom = min(rng.uniform(*_SIDE) / max(ink.shape), 1) if max(ink.shape) > _SIDE[0] + 10 else 1
    coarse = resized(np.pad(ink, 2).astype(np.float32), zoom, zoom)
    coarse = coarse / max(float(coarse.max()), 1e-6)
    pressed = coarse * (1 + noise_field(coarse.shape, (4, 4), rng) * rng.uniform(0, 0.22))
    kept = pressed > log_uniform(rng, 0.07, 0.62)
    return np.asarray(kept if kept.sum() > _LEAST_LEFT * coarse.sum() else coarse > 0.3, np.float32)
