"""What to try next, for readings that another option would have read."""

import unicodedata
from dataclasses import replace

from edge.results import Reading, ReasonCode
from edge.runtime.card import Card


def with_advice(reading: Reading, card: Card) -> Reading:
    if reading.reason_code != ReasonCode.SEVERAL_CHARACTERS:
        return reading
    advice = "for words, train on the same letters with --recipe line"
    if "".join(card.labels).isdigit():
        advice = "read numbers with --model numbers, and words with --model text"
    elif any(unicodedata.bidirectional(one) == "AL" for one in "".join(card.labels)):
        return reading  # Arabic letters join
    return replace(reading, reason=f"{reading.reason}; {advice}")
