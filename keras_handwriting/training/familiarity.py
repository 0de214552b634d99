"""Record in a `pixels` model's card what its training data looks like."""

from dataclasses import replace

import numpy as np

from edge import Card
from edge.imaging.arrays import Array
from edge.recognition.traits import strangeness, traits
from edge.runtime.card import Familiar
from keras_handwriting.data.samples import Samples

MOST_DESCRIBED = 3000
# The edge lies a margin beyond most pictures, so that a few odd ones cannot move it.
_MOST, _MARGIN = 0.9, 1.35
_LEAST_RADIUS = 5  # in standard deviations
_LEAST_SPREAD = 0.2  # a trait that never varied may still move this much, as by resizing
_FOLDS = 10


def with_familiar(card: Card, train: Samples) -> Card:
    """The card with an ellipsoid around the traits of `train`. Other inputs have no need of one."""
    if card.input != "pixels":
        return card
    described = traits(np.stack(train.spread(MOST_DESCRIBED).tensors)).astype(np.float64)
    # Pictures lie nearer to an ellipsoid that was fitted to them than new ones will.
    folds = np.random.default_rng(0).permutation(len(described)) % _FOLDS
    distances = [
        strangeness(described[folds == fold], _ellipsoid(described[folds != fold], 1))
        for fold in np.unique(folds)
        if len(described) > 1
    ]
    radius = max(_MARGIN * np.quantile(np.concatenate([[0], *distances]), _MOST), _LEAST_RADIUS)
    return replace(card, familiar=_ellipsoid(described, radius))


def _ellipsoid(described: Array, radius: float) -> Familiar:
    variances, axes = np.linalg.eigh(np.cov(described.T, bias=True))
    axes = axes / np.sqrt(variances + _LEAST_SPREAD**2) / radius
    centre = described.mean(axis=0).round(4)
    return Familiar(tuple(centre.tolist()), tuple(map(tuple, axes.round(4).tolist())))
