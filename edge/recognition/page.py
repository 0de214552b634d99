"""Models of lines: one reading for a page, from those of its crops."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.layout.lines import Place, find_lines
from edge.recognition.acceptance import Pattern, judged, matched
from edge.recognition.direction import is_right_to_left, word_order
from edge.recognition.reader import Prepared, Reader
from edge.results import NO_INK, Reading, ReasonCode, together

# What a model makes of these is noise, unless it is sure.
_NO_GUESS = (ReasonCode.NOT_A_LINE, ReasonCode.TOO_SMALL, ReasonCode.SIDEWAYS)
_SPECK = 0.3  # of the tallest line; so is what it makes of a doubtful mark that is lower


@dataclass(frozen=True)
class PageReader(Reader):
    @abstractmethod
    def frame_crop(self, crop: Image.Image) -> Array:
        """The network's input for one crop."""

    @abstractmethod
    def read_crop(
        self, logits: Array, tensor: Array, place: Place, pattern: Pattern | None
    ) -> Reading:
        """`NO_INK` for a crop in which the model sees nothing."""

    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        # `numbers` is for what people fill in, so it and its descendants pass over a form's print.
        found = find_lines(picture, with_print=self.card.has_letters or not self.card.text)
        tensors = [self.frame_crop(image) for image in found.images]
        boxes = [place.ink for place in found.places]
        return Prepared(tensors, boxes, places=found.places, is_sideways=found.is_sideways)

    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        places = prepared.places or [Place.whole(box) for box in prepared.boxes]
        crops = zip(logits, prepared.tensors, places, strict=True)
        lines, speck = [], _SPECK * max((place.ink.height for place in places), default=0)
        for _, group in itertools.groupby(crops, lambda crop: crop[2].row):
            row = list(group)
            own = pattern if len(row) == 1 else None
            read = ((self.read_crop(*crop, own), crop[2]) for crop in row)
            items = [
                _accounted(reading, place, place.may_be_blank and place.ink.height < speck)
                for reading, place in read
                if not (reading is NO_INK and place.may_be_blank)
            ]
            if items:
                lines.append(matched(_joined(items, self.card.threshold), pattern))
        return page_of(lines)


def _accounted(reading: Reading, place: Place, is_doubtful: bool) -> Reading:
    """Writing that was found stays in the result, even if the model makes nothing of it."""
    is_noise = (is_doubtful or place.fault in _NO_GUESS) and not reading.accepted
    if reading is NO_INK or is_noise:
        reading = replace(NO_INK, box=place.ink).refused(ReasonCode.NO_CHARACTERS)
    if not place.fault:
        return reading
    words = tuple(word.refused(place.fault) for word in reading.words)
    return replace(reading, words=words).refused(place.fault)


def _joined(items: Sequence[Reading], threshold: float) -> Reading:
    """Items side by side are one line, with a space between."""
    if len(items) == 1:
        return items[0]
    if any(is_right_to_left(item.text) for item in items):
        items = [items[place] for place in word_order([item.text for item in items])]
    confidence = math.prod(item.confidence for item in items)
    line = _together(items, " ", confidence)
    if any(item.words for item in items):  # what could not be read stays, as a word without text
        line = replace(line, words=tuple(word for item in items for word in item.words or [item]))
    return judged(line, threshold) if line.accepted else line


def page_of(lines: Sequence[Reading]) -> Reading:
    """A page is as sure as its least sure line."""
    if not lines:
        return NO_INK
    page = _together(lines, "\n", min(line.confidence for line in lines))
    alternatives = lines[0].alternatives if len(lines) == 1 else ()
    return replace(page, alternatives=alternatives, lines=tuple(lines))


def _together(parts: Sequence[Reading], between: str, confidence: float) -> Reading:
    return together(parts, between.join(part.text for part in parts if part.text), confidence)
