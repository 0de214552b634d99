"""What to try next, for readings that another option would have read."""

from dataclasses import replace

from edge.results import Reading, ReasonCode
from edge.runtime.card import Card


def with_advice(reading: Reading, card: Card) -> Reading:
    if reading.reason_code == ReasonCode.SEVERAL_CHARACTERS and "".join(card.labels).isdigit():
        return replace(reading, reason=f"{reading.reason}; read numbers with --model numbers")
    return reading
