"""What a recogniser returns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from edge.imaging.arrays import Box


class Candidate(NamedTuple):
    text: str
    confidence: float


@dataclass(frozen=True)
class Reading:
    """The best guess for an image, and whether to trust it.

    `text` is "" when there is no ink. `alternatives` are the other candidates, best first. `box`
    is in pixels of the upright image. `reason` says why the reading was not accepted. A line
    model also gives each line's own reading in `lines`.
    """

    text: str
    confidence: float
    reason: str | None = None
    alternatives: tuple[Candidate, ...] = ()
    box: Box | None = None
    lines: tuple["Reading", ...] = ()

    @property
    def accepted(self) -> bool:
        return self.reason is None

    def as_dict(self) -> dict[str, Any]:
        fields = {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "accepted": self.accepted,
            "reason": self.reason,
            "alternatives": [
                {"text": text, "confidence": round(confidence, 4)}
                for text, confidence in self.alternatives
            ],
            "box": self.box and list(self.box),
        }
        return fields | ({"lines": [line.as_dict() for line in self.lines]} if self.lines else {})


NO_INK = Reading("", 0.0, "no ink found")
