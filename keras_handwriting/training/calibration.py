"""Make confidence mean the chance of being right, and choose where to stop accepting."""

from collections.abc import Sequence
from dataclasses import replace

import keras
import numpy as np
from scipy.optimize import minimize_scalar

from converters.parity import correct, keras_logits
from edge import Card
from edge.imaging.arrays import Array
from edge.recognition.line import decide
from edge.recognition.reader import Prepared
from keras_handwriting.data.samples import Samples

FEWEST_IMAGES = 100
CAUTIOUS_THRESHOLD = 0.97
_LOWEST_THRESHOLD, _HIGHEST_THRESHOLD = 0.9, 0.99
_WANTED_PRECISION = 0.99
_TOLERATED_NONCHARACTERS = 0.03
_MOST_IMAGES = 3000


def calibrated(
    model: keras.Model, card: Card, validation: Samples, noncharacters: Sequence[Array]
) -> Card:
    """The card with a temperature and a threshold fitted to validation data, if there is enough."""
    if len(validation) < FEWEST_IMAGES:
        return replace(card, threshold=max(card.threshold, CAUTIOUS_THRESHOLD), calibrated=False)
    real = validation.take(np.random.default_rng(0).permutation(len(validation))[:_MOST_IMAGES])
    tensors = [*real.tensors, *noncharacters[: len(real) // 5]]
    images, logits = [Prepared.of(tensor) for tensor in tensors], keras_logits(model, tensors)

    def outcomes(temperature: float) -> tuple[Array, Array]:
        trial = replace(card, temperature=temperature)
        readings = [
            decide(image, [output], trial) for image, output in zip(images, logits, strict=True)
        ]
        right = correct(readings[: len(real)], real.labels, card)
        return np.array([one.confidence for one in readings]), np.pad(
            right, (0, len(tensors) - len(real))
        )

    def surprise(temperature: float) -> float:
        confidence, right = outcomes(temperature)
        return float(-np.log(np.maximum(np.where(right, confidence, 1 - confidence), 1e-6)).mean())

    # The lower bound matters when validation has no mistakes, which would call for certainty.
    temperature = float(minimize_scalar(surprise, bounds=(0.5, 4), options={"xatol": 0.02}).x)
    threshold = _threshold(*outcomes(temperature), len(real))
    return replace(card, temperature=round(temperature, 3), threshold=threshold, calibrated=True)


def _threshold(confidence: Array, right: Array, real: int) -> float:
    """The lowest threshold at which accepted readings are right and non-characters stay out."""
    for threshold in np.arange(_LOWEST_THRESHOLD, _HIGHEST_THRESHOLD, 0.005).round(3).tolist():
        accepted = confidence >= threshold
        precise = right[accepted].sum() >= _WANTED_PRECISION * accepted[:real].sum()
        if precise and accepted[real:].sum() <= _TOLERATED_NONCHARACTERS * (len(right) - real):
            return float(threshold)
    return _HIGHEST_THRESHOLD
