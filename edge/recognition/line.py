"""From a model's logits to a reading, and whether to accept it."""

import re
from dataclasses import replace

import numpy as np

from edge.imaging.arrays import Array, Box, softmax
from edge.recognition.ctc import Symbols, ranked_strings, symbol_steps
from edge.recognition.reader import Prepared
from edge.results import NO_INK, Candidate, Reading
from edge.runtime.card import Card

_ALTERNATIVES = 9
_PLAUSIBLE = 0.01
_PUNCTUATION = ".,-"
_LOW_CONFIDENCE = "low confidence"
_SEVERAL = "several characters"
_TRY_NUMBERS = "; read numbers with --model numbers"
_SIDEWAYS = "the writing may be sideways"


def decide(
    prepared: Prepared, logits: list[Array], card: Card, pattern: re.Pattern[str] | None = None
) -> Reading:
    """The reading of an image, given the model's output for each of its tensors."""
    readings = []
    for tensor, box, output in zip(prepared.tensors, prepared.boxes, logits, strict=True):
        is_line = card.task == "line"
        reading = (
            _read_line(output, tensor[..., 0], card) if is_line else _read_character(output, card)
        )
        reason = reading.reason
        if prepared.crowded or (prepared.parts > 1 and reason):
            reason = _SEVERAL + (_TRY_NUMBERS if "".join(card.labels).isdigit() else "")
        elif pattern and not reason and not pattern.fullmatch(reading.text):
            reason = f"does not match {pattern.pattern}"
        readings.append(replace(reading, box=box, reason=reason))
    if not readings:
        return NO_INK
    return _page(readings, prepared.boxes) if card.task == "line" else readings[0]


def _page(lines: list[Reading], boxes: list[Box]) -> Reading:
    """A page is as sure as its least sure line."""
    # Sideways, a line looks like a column of unknown characters, among which a 0 is still a 0.
    is_column = max(box.width for box in boxes) < 2.5 * max(box.height for box in boxes)
    if is_column and 2 * sum(not line.accepted for line in lines) >= max(len(lines), 3):
        lines = [replace(line, reason=line.reason or _SIDEWAYS) for line in lines]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Reading(
        text="\n".join(line.text for line in lines if line.text),
        confidence=min(line.confidence for line in lines),
        reason=next((line.reason for line in lines if line.reason), None),
        alternatives=lines[0].alternatives if len(lines) == 1 else (),
        box=Box(min(lefts), min(tops), max(rights), max(bottoms)),
        lines=tuple(lines),
    )


def probabilities(logits: Array, card: Card) -> Array:
    """A character model's calibrated probabilities. What is missing from 1 is "none of these"."""
    if not card.rejects:
        return softmax(logits / card.temperature)
    none = np.zeros((*logits.shape[:-1], 1), logits.dtype)
    return softmax(np.concatenate([logits, none], axis=-1) / card.temperature)[..., :-1]


def _read_character(logits: Array, card: Card) -> Reading:
    chances = probabilities(logits, card)
    ranking = np.argsort(-logits, kind="stable")[: _ALTERNATIVES + 1].tolist()
    best, *others = (Candidate(card.labels[index], float(chances[index])) for index in ranking)
    reason = None if best.confidence >= card.threshold else _LOW_CONFIDENCE
    return Reading(best.text, best.confidence, reason, tuple(others))


def _read_line(logits: Array, frame: Array, card: Card) -> Reading:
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
    reason = None
    if unknown in best:
        reason = "has characters that this model does not know"
    elif not text.strip(_PUNCTUATION + " "):
        reason = "no characters found"
    elif confidence < card.threshold:
        reason = _LOW_CONFIDENCE
    return Reading(text, confidence, reason, tuple(one for one in known if one.text != text))


def _spaces(places: Array, frame: Array, count: int) -> set[int]:
    """Which symbols, at `places` from 0 to 1 along the frame, follow a clear gap."""
    inked = (frame.max(axis=0) > 64).nonzero()[0]
    if len(places) != count or count < 2 or len(inked) < 2:
        return set()
    widths = np.diff(inked) - 1
    # Touching characters have gaps of 0, which count towards the writer's usual spacing.
    usual = np.sort(widths)[::-1][: count - 1][(count - 1) // 2] if count > 2 else 0
    clear = widths > max(2.2 * usual, (0.7 if count > 2 else 1.2) * len(frame))
    middles = (inked[:-1] + widths / 2)[clear] / frame.shape[1]
    return set(np.searchsorted(places, middles).tolist())
