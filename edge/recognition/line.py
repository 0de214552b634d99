"""Line models that see each line's ink in a frame, and whose spaces are guessed from its gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array, softmax
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.layout.ink_lines import find_ink_lines
from edge.recognition.acceptance import Pattern, judged, matched
from edge.recognition.ctc import Symbols, ranked_strings, symbol_steps
from edge.recognition.frames import frame_line
from edge.recognition.page import page_of
from edge.recognition.reader import Prepared, Reader
from edge.results import Candidate, Reading, ReasonCode
from edge.runtime.card import Card, Frame

_PLAUSIBLE = 0.01
_PUNCTUATION = ".,-"
_COLUMN_ASPECT = 2.5  # lines no wider than this many heights may be single characters
_FEWEST_IN_COLUMN = 3

# What makes a gap a space.
_INKED = 64  # of 255
_WIDER_THAN_USUAL = 2.2
_NARROWEST_SPACE = 0.7  # in frame heights
_NARROWEST_LONE_SPACE = 1.2  # between two symbols, where no gap is the usual one


@dataclass(frozen=True)
class LineReader(Reader):
    frame: Frame

    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        page = find_ink_lines(picture)
        tensors = [frame_line(line.ink, self.frame)[..., None] for line in page.lines]
        return Prepared(tensors, [line.box for line in page.lines], page.view, page.seen)

    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        lines = [
            matched(_read_line(output, tensor[..., 0], box, self.card), pattern)
            for tensor, box, output in zip(prepared.tensors, prepared.boxes, logits, strict=True)
        ]
        return page_of(_doubting_columns(lines, prepared.boxes))


def _doubting_columns(lines: list[Reading], boxes: list[Box]) -> list[Reading]:
    """Sideways, a line looks like a column of unknown characters, among which a 0 is still a 0."""
    if 2 * sum(not line.accepted for line in lines) < max(len(lines), _FEWEST_IN_COLUMN):
        return lines
    if max(box.width for box in boxes) >= _COLUMN_ASPECT * max(box.height for box in boxes):
        return lines
    return [line.refused(ReasonCode.SIDEWAYS) if line.accepted else line for line in lines]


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
