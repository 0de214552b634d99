"""Make confidence mean the chance of being right, and choose where to stop accepting."""

from collections.abc import Sequence
from dataclasses import replace

import keras
import numpy as np
from scipy.optimize import minimize_scalar

from converters.parity import keras_logits
from edge import Card
from edge.imaging.arrays import Array
from edge.runtime.card import CAUTIOUS_THRESHOLD
from keras_handwriting.data.samples import Samples, decode_each
from keras_handwriting.tasks import task_of

FEWEST_IMAGES = 100
_THRESHOLDS: list[float] = np.arange(0.9, 0.991, 0.005).round(3).tolist()
_FEWEST_ACCEPTED = 20  # to accept next to nothing shows nothing
_WANTED_PRECISION = 0.99
_TOLERATED_NONCHARACTERS = 0.03
_MOST_IMAGES = 3000
# The lower bound matters when validation has no mistakes, which would call for certainty.
_TEMPERATURES = (0.5, 4)


def calibrated(
    model: keras.Model, card: Card, validation: Samples, noncharacters: Sequence[Array]
) -> Card:
    """The card with a temperature and a threshold fitted to validation data, if there is enough."""
    if own := task_of(card).own_calibration(model, card, validation, noncharacters):
        return own
    if len(validation) < FEWEST_IMAGES:
        return replace(card, threshold=max(card.threshold, CAUTIOUS_THRESHOLD), calibrated=False)
    real = validation.some(_MOST_IMAGES)
    tensors = [*real.tensors, *noncharacters[: len(real) // 5]]
    logits = keras_logits(model, tensors)

    def outcomes(temperature: float) -> tuple[Array, Array]:
        readings = decode_each(replace(card, temperature=temperature), tensors, logits)
        right = task_of(card).are_right(readings[: len(real)], real.labels)
        return np.array([one.confidence for one in readings]), np.pad(
            right, (0, len(tensors) - len(real))
        )

    def surprise(temperature: float) -> float:
        confidence, right = outcomes(temperature)
        return float(-np.log(np.maximum(np.where(right, confidence, 1 - confidence), 1e-6)).mean())

    temperature = float(minimize_scalar(surprise, bounds=_TEMPERATURES, options={"xatol": 0.02}).x)
    threshold = _threshold(*outcomes(temperature), len(real))
    return replace(
        card,
        temperature=round(temperature, 3),
        threshold=threshold or _THRESHOLDS[-1],
        calibrated=threshold is not None,
    )


def calibration_note(card: Card, images: int) -> str | None:
    """Why a card that was tried on so many validation `images` is not calibrated, if it is not."""
    if card.calibrated:
        return None
    if images < FEWEST_IMAGES:
        cautious = f"the threshold is a cautious {card.threshold}"
        return f"under {FEWEST_IMAGES} validation images, so {cautious}"
    return (
        "no threshold kept the mistakes out, so check the readings that are accepted at "
        f"{card.threshold}, or train on more data"
    )


def _threshold(confidence: Array, right: Array, real: int) -> float | None:
    """The lowest threshold at which accepted readings are right and non-characters stay out."""
    for threshold in _THRESHOLDS:
        accepted = confidence >= threshold
        precise = right[accepted].sum() >= _WANTED_PRECISION * max(
            accepted[:real].sum(), _FEWEST_ACCEPTED
        )
        if precise and accepted[real:].sum() <= _TOLERATED_NONCHARACTERS * (len(right) - real):
            return threshold
    return None
