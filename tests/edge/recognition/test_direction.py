import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.recognition.direction import reordered, word_order


def written(text):
    """Capitals stand for Hebrew letters."""
    return "".join(chr(ord(one) + 0x58F) if one.isupper() else one for one in text)


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("ABC DE", "ED CBA"),
        ("ABC 12.5 (DE)", "(ED) 12.5 CBA"),
        ("ABCD ab 4c EFG", "GFE ab 4c DCBA"),
        ("say AB 1 CD again", "say DC 1 BA again"),
        ("A\u05b8B", "BA\u05b8"),
        ("plain 12", "plain 12"),
    ],
)
def test_text_is_reordered_both_ways(typed, seen):
    assert (reordered(written(typed)), reordered(written(seen))) == (written(seen), written(typed))


@given(st.lists(st.sampled_from(["AB", "CDE", "12", "3.5", "ab", "F"]), min_size=1, max_size=6))
def test_a_lines_words_stay_in_step_with_its_text(words):
    seen = reordered(typed := written(" ".join(words))).split()
    assert " ".join(reordered(seen[place]) for place in word_order(seen)) == typed
