"""The tests that a reading of any kind must pass to be accepted."""

import re

from edge.results import Reading, ReasonCode

Pattern = re.Pattern[str]


def judged(reading: Reading, threshold: float) -> Reading:
    """Refuse a reading that is not confident enough."""
    is_sure = reading.confidence >= threshold
    return reading if is_sure else reading.refused(ReasonCode.LOW_CONFIDENCE)


def matched(reading: Reading, pattern: Pattern | None) -> Reading:
    """Refuse a reading that does not match in full. An earlier reason stands."""
    if pattern and reading.accepted and not pattern.fullmatch(reading.text):
        return reading.refused(ReasonCode.PATTERN_MISMATCH, pattern=pattern.pattern)
    return reading
