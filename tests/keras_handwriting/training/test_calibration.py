"""Calibration of a network whose logits are its input's pixels, so that the truth is known."""

import keras
import numpy as np
import pytest

from edge import Card
from keras_handwriting.data.samples import Samples
from keras_handwriting.training.calibration import calibrated, calibration_note

CARD = Card(("a", "b"))
LEVELS = 10  # pixel levels to a logit


def inputs(margins):
    return [np.array([[[round(margin * LEVELS)], [0]]], np.uint8) for margin in margins]


def calibrate(*groups, noncharacters=()):
    """Each group is the margin in favour of "a", and how often that is right and wrong."""
    model = keras.Sequential(
        [keras.Input((1, 2, 1)), keras.layers.Rescaling(1 / LEVELS), keras.layers.Flatten()]
    )
    samples = Samples([], [])
    for margin, right, wrong in groups:
        samples += Samples(inputs([margin] * (right + wrong)), ["a"] * right + ["b"] * wrong)
    return calibrated(model, CARD, samples, inputs(noncharacters))


@pytest.mark.parametrize("temperature", [0.7, 1, 2.5])
def test_the_temperature_undoes_too_much_or_too_little_confidence(temperature):
    card = calibrate((temperature * np.log(4), 160, 40), (temperature * np.log(19), 190, 10))
    assert card.temperature == pytest.approx(temperature, rel=0.05)


def test_flawless_validation_does_not_call_for_certainty():
    card = calibrate((3, 200, 0))
    assert (card.temperature, card.threshold) == (pytest.approx(0.5, abs=0.03), 0.9)


@pytest.mark.parametrize(
    ("doubtful", "noncharacters"), [((2.9, 380, 20), ()), ((2.9, 100, 0), [2.9] * 5)]
)
def test_the_threshold_is_the_lowest_that_keeps_errors_out(doubtful, noncharacters):
    card = calibrate(doubtful, (9, 600, 0), noncharacters=noncharacters)
    confidence = 1 / (1 + np.exp(-2.9 / card.temperature))
    assert card.calibrated
    assert 0.9 < confidence < card.threshold <= confidence + 0.005


def test_too_few_images_leave_a_cautious_card():
    card = calibrate((3, 80, 19))
    assert (card.calibrated, card.temperature, card.threshold) == (False, 1, 0.97)


@pytest.mark.parametrize(
    ("group", "noncharacters"),
    [((20, 970, 30), ()), ((1, 140, 60), ()), ((9, 200, 0), [9] * 20)],
    ids=["sure and wrong", "never sure", "sure of non-characters"],
)
def test_a_card_is_not_calibrated_if_no_threshold_meets_the_aim(group, noncharacters):
    card = calibrate(group, noncharacters=noncharacters)
    assert (card.calibrated, card.threshold) == (False, 0.99)
    assert "no threshold" in calibration_note(card, 200)
