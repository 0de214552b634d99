"""Text models, which see the grey crop of each line and write its spaces too."""

import itertools
import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array, softmax
from edge.imaging.boxes import Box
from edge.layout.lines import Place
from edge.recognition.acceptance import Pattern, judged
from edge.recognition.beam import UNKNOWN, stretches
from edge.recognition.choices import likeliest_of
from edge.recognition.direction import is_right_to_left, reordered, word_order
from edge.recognition.grey_frame import PIXELS_PER_STEP, dark_on_light, frame_crop
from edge.recognition.language import LANGUAGE_FILE, Language, WithWords, shared_ngram
from edge.recognition.page import PageReader
from edge.recognition.reader import Prepared
from edge.recognition.words import Stretch, Word, best_known, ranked_choices, words_in
from edge.results import NO_INK, Candidate, Reading, ReasonCode
from edge.runtime.card import TextFormat

_ALTERNATIVES = 4
_TRIED_FOR_PATTERN = 300
_SURELY_OTHER = 0.001  # with less for all choices together, the best guess is what is written
_RATHER_BLANK = 0.7
_INKED, _FAINT = 96, 48  # of 255
_BEFORE_INK = 8  # columns, within which a model may write a symbol early
_REACH = 0.5  # how far a word's ink may lie from its first or last symbol, in frame heights


@dataclass(frozen=True)
class TextReader(PageReader):
    format: TextFormat
    own_words: tuple[str, ...] = ()

    def frame_crop(self, crop: Image.Image) -> Array:
        return frame_crop(dark_on_light(crop), self.format)

    def search(self, logits: Array, blank: int = 0) -> list[Stretch]:
        """The frame's first `blank` columns hold no ink."""
        return list(stretches(self._chances(logits, blank), self.card.labels, self._language))

    def choose(
        self, prepared: Prepared, logits: Sequence[Array], choices: Sequence[str]
    ) -> Reading:
        if not logits:
            return NO_INK
        chances = self._chances(np.concatenate(logits, axis=1))
        best, *others = likeliest_of(chances, self.card.labels, choices)
        if sum(one.confidence for one in (best, *others)) < _SURELY_OTHER:
            return self.decode(prepared, logits).refused(ReasonCode.NOT_A_CHOICE)
        reading = Reading(*best, alternatives=tuple(others[:_ALTERNATIVES]))
        return judged(reading, self.card.threshold)

    def _chances(self, logits: Array, blank: int = 0) -> Array:
        chances = softmax(logits.reshape(-1, self.card.outputs) / self.card.temperature)
        # Strips in training start with little blank space, so a model expects writing in a margin.
        margin = chances[: max(blank, self.format.margin) // PIXELS_PER_STEP]
        margin[margin[:, -1] > _RATHER_BLANK] = (
            np.arange(self.card.outputs) == self.card.outputs - 1
        )
        return chances

    @cached_property
    def _language(self) -> Language:
        weight = self.format.language_weight
        language = shared_ngram(LANGUAGE_FILE, weight) if weight else Language()
        return WithWords(language, map(reordered, self.own_words)) if self.own_words else language

    def read_crop(
        self, logits: Array, tensor: Array, place: Place, pattern: Pattern | None
    ) -> Reading:
        """A line is as sure as all its words together."""
        found = self.search(logits, int((tensor.max(axis=0) > _FAINT).argmax()) - _BEFORE_INK)
        ranked = itertools.islice(ranked_choices(found), _TRIED_FOR_PATTERN)
        leading = list(itertools.islice(ranked, _ALTERNATIVES + 1))
        fitting = (one for one in itertools.chain(leading, ranked) if _fits(found, one, pattern))
        choices = next(fitting, None)
        guess = choices or leading[0]
        is_unknown = any(UNKNOWN in one.text for one in map(list.__getitem__, found, guess))
        guess = tuple(map(best_known, found, guess))
        words = words_in(found, guess)
        if not words:
            return NO_INK
        spans = _word_spans(words, tensor[..., 0], logits.shape[1])
        margin, width = self.format.margin, place.crop.width / place.crop.height * len(tensor)
        boxes = [
            place.part((start - margin) / width, (end - margin) / width) for start, end in spans
        ]
        readings = tuple(map(self._word, words, boxes))
        text = _text(found, guess)
        if is_right_to_left(text):
            typed = iter(text.split())
            readings = tuple(
                replace(readings[place], text=words[place].text and next(typed))
                for place in word_order([word.text for word in words])
            )
        confidence = math.prod(word.confidence for word in readings)
        others = _alternatives(found, leading, guess, confidence)
        line = Reading(text, confidence, alternatives=others, box=place.ink, words=readings)
        if is_unknown:
            return replace(line, confidence=0.0).refused(ReasonCode.UNKNOWN_CHARACTER)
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
    return reordered(" ".join(text.replace(UNKNOWN, "").split()))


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


def _word_spans(words: list[Word], frame: Array, steps: int) -> list[tuple[float, float]]:
    """Each word's columns in the frame: it reaches to the last ink near its outer symbols."""
    height, width = frame.shape
    inked, pitch = np.flatnonzero(frame.max(axis=0) > _INKED).tolist(), width / steps
    symbols = [((word.first_step + 0.5) * pitch, (word.last_step + 1) * pitch) for word in words]
    gaps = [0, *((one[1] + other[0]) / 2 for one, other in itertools.pairwise(symbols)), width]
    spans = []
    for (first, last), before, after in zip(symbols, gaps, gaps[1:], strict=False):
        left, right = max(first - _REACH * height, before), min(last + _REACH * height, after)
        within = inked[bisect_left(inked, left) : bisect_left(inked, right)]
        spans.append((within[0], within[-1] + 1) if within else (left, right))
    return spans
