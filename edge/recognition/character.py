"""Models of one character, which see its ink in a square frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.layout.character import fault_of, find_character
from edge.recognition.acceptance import Pattern, matched
from edge.recognition.classes import likeliest_class
from edge.recognition.frames import frame_character
from edge.recognition.reader import Prepared, Reader
from edge.results import NO_INK, Reading, ReasonCode
from edge.runtime.card import Frame


@dataclass(frozen=True)
class CharacterReader(Reader):
    frame: Frame

    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        found = find_character(picture)
        if found is None:
            return Prepared([], [])
        tensor = frame_character(found.ink, self.frame)[..., None]
        return Prepared(
            [tensor],
            [found.box],
            found.view,
            found.seen,
            found.parts,
            found.crowded,
            fault=fault_of(found, picture),
        )

    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        if not logits:
            return NO_INK
        reading = likeliest_class(logits[0], self.card, prepared.boxes[0])
        if prepared.crowded or (prepared.parts > 1 and not reading.accepted):
            return reading.refused(ReasonCode.SEVERAL_CHARACTERS)
        return reading.refused(prepared.fault) if prepared.fault else matched(reading, pattern)
