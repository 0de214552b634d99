"""What a recogniser returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from edge.imaging.boxes import Box, around


class ReasonCode(StrEnum):
    """Why a reading was not accepted. Programs may rely on these, unlike a reason's wording."""

    NO_INK = "no_ink"
    NO_CHARACTERS = "no_characters"
    LOW_CONFIDENCE = "low_confidence"
    SEVERAL_CHARACTERS = "several_characters"
    UNKNOWN_CHARACTER = "unknown_character"
    SIDEWAYS = "sideways"
    PATTERN_MISMATCH = "pattern_mismatch"
    UNFAMILIAR = "unfamiliar"
    CUT_OFF = "cut_off"
    TOO_SMALL = "too_small"
    TOO_FAINT = "too_faint"
    STRUCK_OUT = "struck_out"
    PRINTED = "printed"
    NOT_A_LINE = "not_a_line"
    CROSSES_BORDER = "crosses_border"
    COVERED = "covered"
    NOT_A_NUMBER = "not_a_number"
    NOT_A_CHOICE = "not_a_choice"
    NOT_THIS_FORM = "not_this_form"
    MISSING_PAGE = "missing_page"


_REASONS = {
    ReasonCode.NO_INK: "no ink found",
    ReasonCode.NO_CHARACTERS: "no characters found",
    ReasonCode.LOW_CONFIDENCE: "low confidence",
    ReasonCode.SEVERAL_CHARACTERS: "several characters",
    ReasonCode.UNKNOWN_CHARACTER: "has characters that this model does not know",
    ReasonCode.SIDEWAYS: "the writing may be sideways",
    ReasonCode.PATTERN_MISMATCH: "does not match {pattern}",
    ReasonCode.UNFAMILIAR: "unlike the pictures that this model was trained on",
    ReasonCode.CUT_OFF: "cut by the edge",
    ReasonCode.TOO_SMALL: "too small",
    ReasonCode.TOO_FAINT: "too faint",
    ReasonCode.STRUCK_OUT: "struck out",
    ReasonCode.PRINTED: "may be print",
    ReasonCode.NOT_A_LINE: "writing that is in no line",
    ReasonCode.CROSSES_BORDER: "writing crosses the border",
    ReasonCode.COVERED: "covered, or not where it should be",
    ReasonCode.NOT_A_NUMBER: "not a number",
    ReasonCode.NOT_A_CHOICE: "none of the choices",
    ReasonCode.NOT_THIS_FORM: "the sheet is not this form",
    ReasonCode.MISSING_PAGE: "its page is missing",
}


class Candidate(NamedTuple):
    text: str
    confidence: float


@dataclass(frozen=True)
class Reading:
    """The best guess for an image, and whether to trust it.

    `text` is "" when there is no ink. `alternatives` are the other candidates, best first. `box`
    is in pixels of the upright image. `reason` tells people why the reading was not accepted, and
    `reason_code` tells programs. A line model also gives each line's own reading in `lines`,
    and a line of text each word's in `words`.
    """

    text: str
    confidence: float
    reason: str | None = None
    alternatives: tuple[Candidate, ...] = ()
    box: Box | None = None
    lines: tuple["Reading", ...] = ()
    reason_code: ReasonCode | None = None
    words: tuple["Reading", ...] = ()

    @property
    def accepted(self) -> bool:
        return self.reason is None

    def refused(self, code: ReasonCode, **details: str) -> "Reading":
        """This reading, not accepted. `details` fill the gaps in the reason's wording."""
        return replace(self, reason=_REASONS[code].format(**details), reason_code=code)

    def as_dict(self) -> dict[str, Any]:
        fields = {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "accepted": self.accepted,
            "reason": self.reason,
            "reason_code": self.reason_code,
            "alternatives": [
                {"text": text, "confidence": round(confidence, 4)}
                for text, confidence in self.alternatives
            ],
            "box": self.box and list(self.box),
        }
        parts = {"lines": self.lines, "words": self.words}
        return fields | {
            key: [one.as_dict() for one in some] for key, some in parts.items() if some
        }


@dataclass(frozen=True)
class Table:
    """`rows` are all as long, and the first holds the headings if there are any.

    `merged` has a box of column and row numbers for each merged cell. Its reading stands at the
    top left, and the rest of it is empty.
    """

    rows: list[list[Reading]]
    box: Box
    merged: tuple[Box, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        return {
            "box": list(self.box),
            "rows": [[cell.as_dict() for cell in row] for row in self.rows],
            "merged": [list(area) for area in self.merged],
        }


def together(parts: Sequence[Reading], text: str, confidence: float) -> Reading:
    """One reading for several, with the reason of the first that is not accepted."""
    telling = next((part for part in parts if not part.accepted), parts[0])
    boxes = [part.box for part in parts if part.box]
    box = around(boxes) if boxes else None
    return Reading(text, confidence, telling.reason, box=box, reason_code=telling.reason_code)


NO_INK = Reading("", 0.0).refused(ReasonCode.NO_INK)
