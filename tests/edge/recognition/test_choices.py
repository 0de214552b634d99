import numpy as np

from edge.recognition.choices import likeliest_of

LABELS = tuple(" -EHNOSTUWehnorstuw")


def seen(*steps):
    """Each step is a symbol, or several that share it evenly. Blanks lie between."""
    chances = np.zeros((2 * len(steps), len(LABELS) + 2))
    chances[1::2, -1] = 1
    for row, symbols in zip(chances[::2], steps, strict=True):
        row[[LABELS.index(symbol) for symbol in symbols]] = 1 / len(symbols)
    return chances


def test_case_signs_and_a_doubtful_letter_do_not_hide_a_choice():
    best, other = likeliest_of(seen("N", "O", "rn", *"th-west"), LABELS, ["South", "North West"])
    assert (best.text, other.text) == ("North West", "South")
    assert best.confidence > 0.97


def test_a_clear_word_that_is_no_choice_is_not_taken_for_the_nearest():
    assert likeliest_of(seen(*"Worth"), LABELS, ["North", "South"])[0].confidence < 0.05


def test_choices_that_fit_alike_share_the_confidence():
    ranked = likeliest_of(seen("NS", "o", "ru", "t", "h"), LABELS, ["North", "South"])
    assert [round(one.confidence, 1) for one in ranked] == [0.5, 0.5]
