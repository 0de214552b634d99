"""What a recogniser returns."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from edge.imaging.boxes import Box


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


NO_INK = Reading("", 0.0).refused(ReasonCode.NO_INK)
