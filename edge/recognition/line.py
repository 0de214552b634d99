"""Line models that see each line's ink in a frame, and whose spaces are guessed from its gaps."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array, softmax
from edge.imaging.boxes import Box
from edge.ink.line import line_ink
from edge.layout.lines import Place
from edge.recognition.acceptance import Pattern, judged
from edge.recognition.ctc import Symbols, ranked_strings, symbol_steps
from edge.recognition.frames import frame_line
from edge.recognition.page import PageReader
from edge.results import NO_INK, Candidate, Reading, ReasonCode
from edge.runtime.card import Card, Frame

_PLAUSIBLE = 0.01
_PUNCTUATION = ".,-"

# What makes a gap a space.
_INKED = 64  # of 255
_WIDER_THAN_USUAL = 2.2
_NARROWEST_SPACE = 0.7  # in frame heights
_NARROWEST_LONE_SPACE = 1.2  # between two symbols, where no gap is the usual one


@dataclass(frozen=True)
class LineReader(PageReader):
    frame: Frame

    def frame_crop(self, crop: Image.Image) -> Array:
        ink = line_ink(crop)
        return frame_line(np.zeros((1, 1)) if ink is None else ink, self.frame)[..., None]

    def read_crop(
        self, logits: Array, tensor: Array, place: Place, pattern: Pattern | None
    ) -> Reading:
        return _read_line(logits, tensor[..., 0], place.ink, self.card) if tensor.any() else NO_INK


def _read_line(logits: Array, frame: Array, box: Box, card: Card) -> Reading:
    """The confidence is the probability of the whole string, so one doubtful character sinks it."""
    chances = softmax(logits.reshape(-1, card.outputs) / card.temperature)
    ranked = ranked_strings(chances)
    unknown = len(card.labels)
    best = ranked[0][0]
    spaces = _spaces(symbol_steps(chances) / len(chances), frame, len(best))

    def spelled(symbols: Symbols) -> str:
        gaps = spaces if len(symbols) == len(best) else set()
        letters = (*card.labels, "")
        return " ".join(
            "".join(" " * (i in gaps) + letters[s] for i, s in enumerate(symbols)).split()
        )

    known = [Candidate(spelled(symbols), p) for symbols, p in ranked if unknown not in symbols]
    # Where a character may be unknown, a plausible full reading is a better guess than a hole.
    text = known[0].text if known and known[0].confidence > _PLAUSIBLE else spelled(best)
    confidence = next((one.confidence for one in known if one.text == text), 0.0)
    others = tuple(one for one in known if one.text != text)
    reading = Reading(text, confidence, alternatives=others, box=box)
    if unknown in best:
        return reading.refused(ReasonCode.UNKNOWN_CHARACTER)
    if not text.strip(_PUNCTUATION + " "):
        return reading.refused(ReasonCode.NO_CHARACTERS)
    return judged(reading, card.threshold)


def _spaces(places: Array, frame: Array, count: int) -> set[int]:
    """Which symbols, at `places` from 0 to 1 along the frame, follow a clear gap."""
    inked = (frame.max(axis=0) > _INKED).nonzero()[0]
    if len(places) != count or count < 2 or len(inked) < 2:
        return set()
    widths = np.diff(inked) - 1
    # Touching characters have gaps of 0, which count towards the writer's usual spacing.
    usual = np.sort(widths)[::-1][: count - 1][(count - 1) // 2] if count > 2 else 0
    narrowest = _NARROWEST_SPACE if count > 2 else _NARROWEST_LONE_SPACE
    clear = widths > max(_WIDER_THAN_USUAL * usual, narrowest * len(frame))
    middles = (inked[:-1] + widths / 2)[clear] / frame.shape[1]
    return set(np.searchsorted(places, middles).tolist())
