import json

import numpy as np
import pytest
from drawing import ROOT, ink

from edge import Card, ReasonCode, Recognizer
from edge.recognition.kinds import reader_for
from edge.recognition.reader import Prepared
from edge.runtime.card import Frame

ONE, POINT, UNKNOWN, BLANK = range(4)


def read_line(path, margin):
    """A page from logits that favour `path` by `margin`."""
    page, logits = Prepared.of(np.ones((32, 32, 1), np.uint8)), [np.eye(4)[path] * margin]
    return reader_for(Card(("1", "."), "line", Frame())).decode(page, logits)


@pytest.mark.parametrize(
    ("path", "margin", "code"),
    [
        ([ONE, BLANK], 20, None),
        ([ONE, BLANK], 2, "low_confidence"),
        ([ONE, UNKNOWN], 20, "unknown_character"),
        ([POINT, BLANK], 20, "no_characters"),
    ],
)
def test_a_page_has_the_code_of_its_refused_line(path, margin, code):
    page = read_line(path, margin=margin)
    assert (page.reason_code, page.lines[0].reason_code) == (code, code)
    assert page.accepted == (code is None)


@pytest.mark.parametrize("model", ["digits", "numbers"])
@pytest.mark.parametrize(
    ("text", "code"), [("7", None), ("3", "pattern_mismatch"), (" ", "no_ink")]
)
def test_codes_are_plain_strings_in_json(model, text, code):
    reading = Recognizer(model, pattern="7{1}").read(ink(text))
    assert json.loads(json.dumps(reading.as_dict()))["reason_code"] == code


def test_the_manual_lists_every_code():
    manual = (ROOT / "docs" / "reading.md").read_text("utf-8")
    assert [code for code in ReasonCode if f"| `{code}` |" not in manual] == []
