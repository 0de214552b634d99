"""Read the entry of one cell or field."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from PIL import Image

from edge.imaging.picture import Picture
from edge.layout.sheets.entries import Entry
from edge.layout.sheets.flat import Flat
from edge.recognition.acceptance import Pattern, judged, matched
from edge.recognizer import Recognizer, word_list
from edge.results import Reading, ReasonCode, together

Model = str | os.PathLike[str] | bytes

_EMPTY = Reading("", 1.0)
_PLAUSIBLE = 0.5
_STEEPEST_STROKE = math.radians(28)  # from upright; a 1 leans less
_STRAIGHT = 0.9  # of the ink's spread, along its axis
_FILLED_UP = re.compile(r"(?:[xX*] ?)+(\d+)")  # crosses stand in a comb's unused boxes


@dataclass
class Models:
    """Recognisers, each loaded when it is first needed. `own` stands in for both presets."""

    own: Model | None = None
    threshold: float | None = None
    words: Iterable[str] = ()
    _loaded: dict[Model, Recognizer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.words = word_list(self.words)
        _ = self.text if self.words else self.numbers  # a fault shows before any sheet is read

    @property
    def numbers(self) -> Recognizer:
        return self.named(self.own or "numbers")

    @property
    def text(self) -> Recognizer:
        return self.named(self._text_model)

    def named(self, model: Model) -> Recognizer:
        if model not in self._loaded:
            words = self.words if model == self._text_model else ()
            self._loaded[model] = Recognizer(model, threshold=self.threshold, words=words)
        return self._loaded[model]

    @property
    def _text_model(self) -> Model:
        return self.own or "text"


def read_entry(
    entry: Entry,
    recognizer: Recognizer,
    pattern: Pattern | None = None,
    choices: Sequence[str] = (),
) -> Reading:
    """As if its place had no fault."""
    if not entry.lines:
        return _EMPTY
    if recognizer.card.task == "character":
        return _read_line(entry.whole, recognizer, pattern, choices)
    if choices and len(entry.lines) > 1:
        return _read_line(_side_by_side(entry.lines), recognizer, None, choices)
    if len(entry.lines) == 1:
        return _read_line(entry.lines[0], recognizer, pattern, choices)
    lines = [_read_line(line, recognizer, None, ()) for line in entry.lines]
    text = " ".join(line.text for line in lines if line.text)
    whole = together(lines, text, math.prod(line.confidence for line in lines))
    if not recognizer.card.has_letters:
        return whole.refused(ReasonCode.NOT_A_NUMBER)
    return matched(judged(whole, recognizer.card.threshold) if whole.accepted else whole, pattern)


def read_number(entry: Entry, models: Models, pattern: Pattern | None = None) -> Reading:
    """What has letters is not accepted, but gets its best guess from the model of text."""
    number = read_entry(entry, models.numbers, pattern)
    if number.reason_code != ReasonCode.UNKNOWN_CHARACTER or models.text is models.numbers:
        return number
    text = read_entry(entry, models.text)
    if filled := _FILLED_UP.fullmatch(text.text):
        return matched(replace(text, text=filled[1], alternatives=()), pattern)
    return text.refused(ReasonCode.NOT_A_NUMBER) if text.confidence > number.confidence else number


def placed(reading: Reading, entry: Entry, flat: Flat) -> Reading:
    """The reading with its box in the photo, and refused if its place has a fault."""
    reading = replace(reading, box=flat.in_original(entry.box), lines=(), words=())
    if not entry.fault:
        return reading
    if entry.fault == ReasonCode.TOO_FAINT and reading.confidence < _PLAUSIBLE:
        reading = replace(reading, text="")
    return replace(reading, confidence=reading.confidence * bool(reading.text)).refused(entry.fault)


def _read_line(
    crop: Image.Image, recognizer: Recognizer, pattern: Pattern | None, choices: Sequence[str]
) -> Reading:
    reading = recognizer.read_prepared(recognizer.prepare(Picture(crop)), pattern, choices)
    if reading.reason_code == ReasonCode.NO_INK:
        return reading.refused(ReasonCode.NO_CHARACTERS)
    if reading.text == "1" and abs(lean := _lean(crop)) > _STEEPEST_STROKE:
        return Reading("/" if lean < 0 else "\\", 0.0).refused(ReasonCode.NO_CHARACTERS)
    return reading


def _lean(crop: Image.Image) -> float:
    """From upright, of a straight stroke. A hooked one has none."""
    moments = cv2.moments(255 - np.asarray(crop))
    spread = moments["mu20"] + moments["mu02"]
    if math.hypot(2 * moments["mu11"], moments["mu02"] - moments["mu20"]) < _STRAIGHT * spread:
        return 0
    return math.atan2(2 * moments["mu11"], moments["mu02"] - moments["mu20"]) / 2


def _side_by_side(lines: Sequence[Image.Image]) -> Image.Image:
    return Image.fromarray(np.hstack([np.asarray(line) for line in lines]))
