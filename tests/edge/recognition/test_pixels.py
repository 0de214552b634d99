import json

import numpy as np
import pytest
from drawing import mnist

from edge import Card, InputError, ReasonCode
from edge.recognition.kinds import reader_for
from edge.recognition.reader import Prepared
from edge.recognition.traits import traits
from edge.runtime.card import Familiar

DIGIT = mnist()[0][0][..., None]
CENTRE = traits(DIGIT[None])[0].tolist()
CARD = Card(("a", "b"), familiar=Familiar(tuple(CENTRE), tuple(map(tuple, np.eye(17).tolist()))))


def code(card, tensor):
    return reader_for(card).decode(Prepared.of(tensor), [np.array([9.0, 0.0])]).reason_code


def test_a_sure_answer_is_refused_outside_the_familiar():
    assert (code(CARD, DIGIT), code(CARD, 255 - DIGIT)) == (None, ReasonCode.UNFAMILIAR)


def test_a_card_of_format_1_still_refuses_a_blank():
    old = Card.from_json(Card(("a", "b")).to_json(), "old")
    assert json.loads(old.to_json()).keys().isdisjoint({"familiar", "text"})
    assert json.loads(old.to_json())["format_version"] == 1
    assert (code(old, DIGIT), code(old, DIGIT | 255)) == (None, ReasonCode.UNFAMILIAR)


def test_the_card_keeps_the_familiar_and_checks_it():
    fields = json.loads(CARD.to_json())
    assert (fields["format_version"], Card.from_json(CARD.to_json(), "m")) == (2, CARD)
    fields["familiar"]["centre"].pop()
    with pytest.raises(InputError, match="'familiar' must be"):
        Card.from_json(json.dumps(fields), "m")


def test_the_traits_are_a_stored_format():
    golden = [
        0.0, 0.0, 0.0, 0.0, 3.77, 0.56, 1.39, 1.39,
        1.39, 1.39, 5.26, 1.39, 1.39, 5.31, 1.39, 3.77, 4.95,
    ]  # fmt: skip
    np.testing.assert_allclose(CENTRE, golden, atol=0.01)
