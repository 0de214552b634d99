"""Text models, which see the grey crop of each line and write its spaces too."""

import itertools
import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from edge.imaging.arrays import Array, softmax
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.layout.crops import crop_lines
from edge.recognition.acceptance import Pattern, judged
from edge.recognition.beam import UNKNOWN, stretches
from edge.recognition.grey_frame import frame_crop
from edge.recognition.language import LANGUAGE_FILE, Language, WithWords, shared_ngram
from edge.recognition.page import page_of
from edge.recognition.reader import Prepared, Reader
from edge.recognition.words import Stretch, Word, ranked_choices, words_in
from edge.results import NO_INK, Candidate, Reading, ReasonCode
from edge.runtime.card import TextFormat

_ALTERNATIVES = 4
_TRIED_FOR_PATTERN = 300
_INKED = 96  # of 255
_REACH = 0.5  # how far a word's ink may lie from its first or last symbol, in frame heights


@dataclass(frozen=True)
class TextReader(Reader):
    format: TextFormat
    own_words: tuple[str, ...] = ()

    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        found = crop_lines(picture)
        tensors = [frame_crop(crop.image, self.format) for crop in found.crops]
        return Prepared(tensors, [crop.box for crop in found.crops], found.view, found.seen)

    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        lines = [
            self._line(self.search(output), tensor[..., 0], output.shape[1], box, pattern)
            for tensor, box, output in zip(prepared.tensors, prepared.boxes, logits, strict=True)
        ]
        if len(lines) == 1 and lines[0].reason_code == ReasonCode.NO_CHARACTERS:
            return lines[0] if lines[0].words else NO_INK
        return page_of(lines, prepared.boxes)

    def search(self, logits: Array) -> list[Stretch]:
        chances = softmax(logits.reshape(-1, self.card.outputs) / self.card.temperature)
        return list(stretches(chances, self.card.labels, self._language))

    @cached_property
    def _language(self) -> Language:
        weight = self.format.language_weight
        language = shared_ngram(LANGUAGE_FILE, weight) if weight else Language()
        return WithWords(language, self.own_words) if self.own_words else language

    def _line(
        self, found: list[Stretch], frame: Array, steps: int, box: Box, pattern: Pattern | None
    ) -> Reading:
        """A line is as sure as all its words together."""
        ranked = itertools.islice(ranked_choices(found), _TRIED_FOR_PATTERN)
        leading = list(itertools.islice(ranked, _ALTERNATIVES + 1))
        fitting = (one for one in itertools.chain(leading, ranked) if _fits(found, one, pattern))
        choices = next(fitting, None)
        words = words_in(found, choices or leading[0])
        boxes = _word_boxes(words, frame, steps, self.format.margin, box)
        readings = tuple(map(self._word, words, boxes))
        text = _text(found, choices or leading[0])
        confidence = math.prod(word.confidence for word in readings) if readings else 0.0
        others = _alternatives(found, leading, choices or leading[0], confidence)
        line = Reading(text, confidence, alternatives=others, box=box, words=readings)
        if any(word.is_unknown for word in words):
            return line.refused(ReasonCode.UNKNOWN_CHARACTER)
        if not any(map(str.isalnum, text)):
            return line.refused(ReasonCode.NO_CHARACTERS)
        if pattern and choices is None:
            return line.refused(ReasonCode.PATTERN_MISMATCH, pattern=pattern.pattern)
        if choices != leading[0]:  # what the pattern picked is no surer than what it passed over
            best = (word.confidence(self.format.confidence) for word in words_in(found, leading[0]))
            line = replace(line, confidence=min(confidence, math.prod(best)))
        return judged(line, self.card.threshold)

    def _word(self, word: Word, box: Box) -> Reading:
        reading = Reading(word.text, word.confidence(self.format.confidence), box=box)
        if word.is_unknown:
            return reading.refused(ReasonCode.UNKNOWN_CHARACTER)
        return judged(reading, self.card.threshold)


def _text(found: list[Stretch], choices: Sequence[int]) -> str:
    text = "".join([stretch[choice].text for stretch, choice in zip(found, choices, strict=True)])
    return " ".join(text.replace(UNKNOWN, "").split())


def _fits(found: list[Stretch], choices: Sequence[int], pattern: Pattern | None) -> bool:
    return pattern is None or bool(pattern.fullmatch(_text(found, choices)))


def _alternatives(
    found: list[Stretch], leading: list[tuple[int, ...]], chosen: tuple[int, ...], confidence: float
) -> tuple[Candidate, ...]:
    """Other readings of the line, which share what the chosen one's confidence leaves."""
    totals = [sum(one.seen * one.factor for one in stretch) + 1e-300 for stretch in found]
    shares: dict[str, float] = {}
    for choices in (chosen, *leading):
        spellings = map(list.__getitem__, found, choices)
        parts = (
            one.seen * one.factor / total for one, total in zip(spellings, totals, strict=True)
        )
        shares.setdefault(_text(found, choices), math.prod(parts))
    (_, own), *others = shares.items()
    scale = min((1 - confidence) / max(1 - own, 1e-9), confidence / max(own, 1e-9))
    return tuple(Candidate(text, share * scale) for text, share in others if text)


def _word_boxes(words: list[Word], frame: Array, steps: int, margin: int, line: Box) -> list[Box]:
    """Each word reaches to the last ink near its outer symbols, and is as high as its line."""
    height, width = frame.shape
    inked = np.flatnonzero(frame.max(axis=0) > _INKED).tolist()
    pitch, zoom = width / steps, line.height / height
    spans = [((word.first_step + 0.5) * pitch, (word.last_step + 1) * pitch) for word in words]
    gaps = [0, *((one[1] + other[0]) / 2 for one, other in itertools.pairwise(spans)), width]
    boxes = []
    for (first, last), before, after in zip(spans, gaps, gaps[1:], strict=False):
        left, right = max(first - _REACH * height, before), min(last + _REACH * height, after)
        if within := inked[bisect_left(inked, left) : bisect_left(inked, right)]:
            left, right = within[0], within[-1] + 1
        left, right = (
            min(max(line.left + (x - margin) * zoom, line.left), line.right) for x in (left, right)
        )
        boxes.append(Box(math.floor(left), line.top, math.ceil(right), line.bottom))
    return boxes
