"""One reading for a page, from those of its lines."""

from collections.abc import Sequence

from edge.imaging.boxes import Box
from edge.results import NO_INK, Reading, ReasonCode

_COLUMN_ASPECT = 2.5  # lines no wider than this many heights may be single characters
_FEWEST_IN_COLUMN = 3


def page_of(lines: Sequence[Reading], boxes: Sequence[Box]) -> Reading:
    """A page is as sure as its least sure line."""
    if not lines:
        return NO_INK
    # Sideways, a line looks like a column of unknown characters, among which a 0 is still a 0.
    is_column = max(box.width for box in boxes) < _COLUMN_ASPECT * max(box.height for box in boxes)
    if is_column and 2 * sum(not one.accepted for one in lines) >= max(
        len(lines), _FEWEST_IN_COLUMN
    ):
        lines = [line.refused(ReasonCode.SIDEWAYS) if line.accepted else line for line in lines]
    telling = next((line for line in lines if not line.accepted), lines[0])
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Reading(
        text="\n".join(line.text for line in lines if line.text),
        confidence=min(line.confidence for line in lines),
        reason=telling.reason,
        reason_code=telling.reason_code,
        alternatives=lines[0].alternatives if len(lines) == 1 else (),
        box=Box(min(lefts), min(tops), max(rights), max(bottoms)),
        lines=tuple(lines),
    )
