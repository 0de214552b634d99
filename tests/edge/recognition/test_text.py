"""The search and the words of text models, on logits whose truth is known."""

import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from edge import Card, InputError, Recognizer
from edge.outputs.printing import with_doubts_marked
from edge.recognition.beam import stretches
from edge.recognition.grey_frame import dark_on_light, frame_crop
from edge.recognition.kinds import reader_for
from edge.recognition.language import Language
from edge.recognition.reader import Prepared
from edge.runtime.card import TextFormat

CARD = Card(tuple(" 017Oabl"), "line", text=TextFormat())
COLUMNS = {symbol: index for index, symbol in enumerate([*CARD.labels, "?", "_"])}


def read(*steps, pattern=None, words=(), card=CARD):
    """Each step is a sure symbol or a dict of chances, with "?" for unknown. Blanks part them."""
    chances = np.full((2 * len(steps), len(COLUMNS)), 1e-7, np.float32)
    chances[1::2, -1] = 1
    for row, step in zip(chances[::2], steps, strict=True):
        for symbol, chance in ({step: 1} if isinstance(step, str) else step).items():
            row[COLUMNS[symbol]] = chance
    prepared = Prepared.of(np.zeros((40, 8 * len(steps), 1), np.uint8))
    pattern = pattern and re.compile(pattern)
    return reader_for(card, words).decode(prepared, [np.log(chances)[None]], pattern)


def test_the_search_sums_the_alignments_of_a_spelling():
    chances = np.random.RandomState(0).dirichlet([4, 4], 5)
    exact = {}
    for path in itertools.product(range(2), repeat=5):
        text = "".join("a" for symbol, _ in itertools.groupby(path) if symbol == 0)
        exact[text] = exact.get(text, 0) + chances[range(5), path].prod()
    (found,) = stretches(np.insert(chances, [0, 1], 0, axis=1), " a", Language())
    assert {one.text.strip(): one.seen for one in found} == pytest.approx(exact, abs=2e-3)


def test_only_the_doubtful_word_is_refused_and_marked():
    (line,) = read(*"ab  ", {"1": 0.6, "l": 0.4}, *"7 a").lines
    assert [(word.text, word.accepted) for word in line.words] == [
        ("ab", True),
        ("17", False),
        ("a", True),
    ]
    assert line.words[1].confidence == pytest.approx(0.6, abs=0.01)
    assert (line.text, line.alternatives[0].text) == ("ab 17 a", "ab l7 a")
    assert with_doubts_marked(line) == "ab [17?] a"
    assert line.words[0].box.right <= line.words[1].box.left + 1 < line.words[2].box.left
    assert json.loads(json.dumps(line.as_dict()))["words"][1]["reason_code"] == "low_confidence"


def test_words_that_each_just_pass_do_not_pass_together():
    (line,) = read({"a": 0.93, "b": 0.07}, " ", {"a": 0.92, "b": 0.08}).lines
    assert (line.accepted, with_doubts_marked(line)) == (False, "a [a?]")


def test_a_doubtful_space_is_a_doubtful_reading():
    reading = read("1", {" ": 0.45, "_": 0.55}, "7")
    assert (reading.text, reading.accepted, reading.alternatives[0].text) == ("17", False, "1 7")


def test_an_unknown_symbol_refuses_its_word():
    (line,) = read(*"1?7 ? a").lines
    assert (line.text, line.reason_code) == ("17 a", "unknown_character")
    assert with_doubts_marked(line) == "[17?] [?] a"


def test_a_known_symbol_is_the_best_guess_for_an_unknown_one_but_is_refused():
    reading = read("1", {"?": 0.9, "0": 0.1}, "7")
    assert (reading.text, reading.reason_code) == ("107", "unknown_character")
    assert not reading.lines[0].words[0].accepted


def test_a_pattern_picks_the_best_match_but_adds_no_confidence():
    steps = ("1", {"O": 0.95, "0": 0.05})
    assert read(*steps).text == "1O"
    picked = read(*steps, pattern=r"\d+")
    assert (picked.text, picked.accepted) == ("10", False)
    assert picked.confidence == pytest.approx(0.05, abs=0.01)
    assert read(*steps, pattern=r"1\w").confidence == read(*steps).confidence
    assert read(*steps, pattern="7+").reason_code == "pattern_mismatch"


def test_the_users_words_settle_a_doubt_but_not_what_is_clear():
    doubtful, clear = ({"1": chance, "l": 1 - chance} for chance in (0.7, 0.999))
    assert read(*"ba", doubtful).text == "ba1"
    assert read(*"ba", doubtful, words=["BAL", "other"]).text == "bal"
    assert read(*"ba", clear, words=["BAL"]).text == "ba1"
    with pytest.raises(InputError, match="needs a model that reads text"):
        Recognizer("digits", words=["7"])


def test_the_threshold_can_be_set():
    assert read({"1": 0.7, "l": 0.3}, card=replace(CARD, threshold=0.6)).accepted
    assert Recognizer("numbers", threshold=0.5).card.threshold == 0.5
    with pytest.raises(InputError, match="from 0 to 1, not 90"):
        Recognizer(threshold=90)


@given(st.lists(st.lists(st.floats(-12, 12), min_size=10, max_size=10), min_size=1, max_size=25))
def test_any_logits_give_a_consistent_reading(rows):
    prepared = Prepared.of(np.zeros((40, 4 * len(rows), 1), np.uint8))
    reading = reader_for(CARD).decode(prepared, [np.array([rows], np.float32)])
    words = [word.text for line in reading.lines for word in line.words if word.text]
    assert reading.text == " ".join(words)
    assert 0 <= reading.confidence + sum(one.confidence for one in reading.alternatives) <= 1.001


def test_the_card_survives_its_file_and_names_a_bad_format():
    assert Card.from_json(CARD.to_json(), "m") == CARD
    fields = json.loads(CARD.to_json())
    assert (fields["format_version"], fields["input"]) == (2, "grey")
    fields["text"]["confidence"] = [1]
    with pytest.raises(InputError, match="'text' must be"):
        Card.from_json(json.dumps(fields), "m")


def test_the_grey_frame_is_free_of_light_shadow_and_polarity():
    ink = np.zeros((40, 120))
    ink[8:32, 10:110:20] = ink[8:32, 11:111:20] = 1
    shadow = np.where(np.arange(120) < 60, 1, 0.5)
    for pixels in (240 - 200 * ink, 90 - 30 * ink, (240 - 200 * ink) * shadow, 30 + 200 * ink):
        crop = dark_on_light(Image.fromarray(pixels.astype(np.uint8)))
        frame = frame_crop(crop, TextFormat())[..., 0]
        np.testing.assert_allclose(frame, np.pad(255 * ink, ((0, 0), (24, 24))), atol=3)


def test_a_right_to_left_line_and_its_words_come_as_they_are_typed():
    card = replace(CARD, labels=tuple(" 017Oאבl"))
    (line,) = read(*"ab 17 bb", card=card, pattern="בב 17 בא").lines
    assert (line.text, line.accepted) == ("בב 17 בא", True)
    assert [word.text for word in line.words] == line.text.split()
    assert line.words[0].box.left > line.words[2].box.left


def test_a_faint_guess_in_the_blank_margin_costs_no_confidence():
    guess = {"_": 0.8, "1": 0.2}
    assert read(guess, *"___7").confidence > 0.99
    assert read(*"___7", guess).confidence == pytest.approx(0.8, abs=0.01)
