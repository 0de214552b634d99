import numpy as np
import pytest

from edge import Card
from edge.recognition.kinds import reader_for
from edge.recognition.reader import Prepared
from edge.runtime.card import TextFormat
from keras_handwriting.tasks.differences import differences, error_rate, words_right
from keras_handwriting.tasks.word_confidence import with_word_confidence

CARD = Card((" ", "a", "b"), "line", text=TextFormat())


def logits(chance):
    return np.log(np.array([[[1e-6, chance, 1 - chance, 1e-6, 1e-6]]], np.float32))


def calibrated(*groups):
    """Each group is the network's chance for "a", and how often that is right and wrong."""
    outputs = [logits(chance) for chance, right, wrong in groups for _ in range(right + wrong)]
    labels = [label for _, right, wrong in groups for label in "a" * right + "b" * wrong]
    return with_word_confidence(CARD, CARD.text, outputs, labels)


def read(card, chance):
    return reader_for(card).decode(Prepared.of(np.zeros((40, 4, 1), np.uint8)), [logits(chance)])


def test_confidence_becomes_the_share_that_is_right():
    card = calibrated((0.95, 700, 300), (0.999, 990, 10))
    assert card.calibrated
    assert read(card, 0.95).confidence == pytest.approx(0.7, abs=0.04)
    assert (read(card, 0.95).accepted, read(card, 0.999).accepted) == (False, True)


@pytest.mark.parametrize("group", [(0.999, 50, 0), (0.999, 900, 100)])
def test_too_few_words_or_too_many_errors_are_not_called_calibrated(group):
    card = calibrated(group)
    assert not card.calibrated
    assert card.threshold >= 0.97


def test_differences_in_characters_and_words():
    assert differences("the cot", "then cat") == [
        ("the", "the"), ("", "n"), (" c", " c"), ("o", "a"), ("t", "t"),
    ]  # fmt: skip
    assert words_right(["x", "a", "b"], "a b") == [False, True, True]
    assert error_rate(["abcd", "ef"], ["abd", "ef"]) == pytest.approx(1 / 6)
