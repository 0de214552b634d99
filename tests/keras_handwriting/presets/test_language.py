"""The n-gram that is built here, as `edge` reads it."""

import math
import string

import numpy as np
import pytest

from edge.recognition.beam import stretches
from edge.recognition.language import USUAL_COST, NGram
from keras_handwriting.presets.language import ngram_file

LABELS = " 0123456789" + string.ascii_letters
LINES = ["the quick brown fox", "the lazy dog took the book", "Tom took 25 books", "a b"] * 30


def built(folder, nodes, weight):
    (folder / "language.npz").write_bytes(ngram_file(LINES, LABELS, nodes))
    return NGram(folder / "language.npz", weight)


def surprise(language, text):
    state, total = language.start, 0
    for symbol in text:
        factor, state = language.step(state, symbol)
        total += USUAL_COST - math.log(factor)
    return total


@pytest.mark.parametrize("nodes", [90, 10_000])
@pytest.mark.parametrize("context", ["", "the ", "too", "zq"])
def test_the_chances_after_a_context_add_up_however_much_is_pruned(tmp_path, nodes, context):
    language = built(tmp_path, nodes, 1)
    before = surprise(language, context)
    chances = [math.exp(before - surprise(language, context + one)) for one in LABELS]
    assert sum(chances) == pytest.approx(1, abs=0.12)


def test_capitals_and_other_digits_are_as_likely_as_what_was_seen(tmp_path):
    language = built(tmp_path, 10_000, 1)
    assert surprise(language, "took 25") == pytest.approx(surprise(language, "took 90"))
    assert surprise(language, "TOM TOOK") < surprise(language, "Tom took") + 3
    assert surprise(language, "TOM TOOK") < surprise(language, "TMO KOOT") - 10


@pytest.mark.parametrize(("chance", "text"), [(0.6, "book "), (0.997, "b00k ")])
def test_it_settles_a_doubt_but_does_not_rewrite_a_clear_code(tmp_path, chance, text):
    chances = np.zeros((8, len(LABELS) + 2))
    chances[1::2, -1] = chances[0, LABELS.index("b")] = chances[6, LABELS.index("k")] = 1
    chances[[2, 4], LABELS.index("0")], chances[[2, 4], LABELS.index("o")] = chance, 1.003 - chance
    (found,) = stretches(chances, LABELS, built(tmp_path, 10_000, 0.5))
    assert found[0].text == text
