"""Search a text model's output for the likeliest spellings, one word at a time.

The output has a row of probabilities for each step along the line. Its columns are the labels, then
"unknown", then CTC's blank.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from edge.imaging.arrays import Array
from edge.recognition.language import Language

UNKNOWN = "\ufffd"  # in a label or a spelling: what the model cannot write
_WIDTH = 8
_NEGLIGIBLE = 0.004  # a symbol below this is not tried, however much the language wants it
_HOPELESS = 0.002  # nor is a spelling kept that is this much less likely than the best
_SURE_SPACE = 0.98

# For each text: its probability when it ends in a blank, and when in its last symbol; the
# language's factor and state; and the step at which each symbol began.
_Beam = dict[str, list[Any]]


class Spelling(NamedTuple):
    text: str  # ends in a space, or is empty
    seen: float  # the network's probability, summed over the ways to align the text
    factor: float  # the language's
    steps: tuple[int, ...]


def stretches(
    chances: Array, labels: Sequence[str], language: Language
) -> Iterator[list[Spelling]]:
    """The spellings of each stretch between two sure spaces, best first."""
    beam, previous = _empty(language.start), -1
    for step, blank, symbols in _busy_steps(chances, (*labels, UNKNOWN)):
        if step > previous + 1:  # blanks lay between
            for entry in beam.values():
                entry[0], entry[1] = entry[0] + entry[1], 0.0
        beam, previous = _advanced(beam, step, blank, symbols, language), step
        if symbols[0][0] == " " and (ended := _ended(beam, is_last=step == len(chances))):
            yield [Spelling(text, one[0] + one[1], one[2], one[4]) for text, one in ended]
            beam = _empty(ended[0][1][3])


def _empty(state: Hashable) -> _Beam:
    return {"": [1.0, 0.0, 1.0, state, ()]}


def _busy_steps(
    chances: Array, symbols: Sequence[str]
) -> list[tuple[int, float, list[tuple[str, float]]]]:
    """Each step that may not be blank, with any space first. A last one ends the last word."""
    rows, columns = np.nonzero(chances[:, :-1] > _NEGLIGIBLE)
    blanks, busy = chances[:, -1].tolist(), []
    last, here = -1, list[tuple[str, float]]()
    found = zip(rows.tolist(), columns.tolist(), chances[rows, columns].tolist(), strict=True)
    for step, column, chance in found:
        if step != last:
            last, here = step, []
            busy.append((step, blanks[step], here))
        here.insert(0 if symbols[column] == " " else len(here), (symbols[column], chance))
    return [*busy, (len(chances), 0.0, [(" ", 1.0)])]


def _advanced(
    beam: _Beam, step: int, blank: float, symbols: list[tuple[str, float]], language: Language
) -> _Beam:
    grown = {
        text: [(blanked + going) * blank, 0.0, factor, state, steps]
        for text, (blanked, going, factor, state, steps) in beam.items()
    }
    best = 0.0
    for text, (blanked, going, factor, state, steps) in beam.items():
        last, same = text[-1:] or " ", grown[text]
        for symbol, chance in symbols:
            longer = (blanked + going) * chance
            if symbol == last:  # a repeat counts only after a blank, and of a space never
                if symbol == " ":
                    same[0] += longer
                    continue
                same[1] += going * chance
                longer = blanked * chance
            if entry := grown.get(text + symbol):
                entry[1] += longer
            elif longer * factor > _HOPELESS * best / 4:
                gain, after = language.step(state, symbol)
                grown[text + symbol] = [0.0, longer, factor * gain, after, (*steps, step)]
                best = max(best, longer * factor * gain)
    ranked = sorted([((one[0] + one[1]) * one[2], text) for text, one in grown.items()])[::-1]
    least = _HOPELESS * ranked[0][0]
    return {text: grown[text] for score, text in ranked[:_WIDTH] if score >= least}


def _ended(beam: _Beam, is_last: bool) -> list[tuple[str, list[Any]]]:
    """The beam's entries that end in a space, if there is no doubt that a word has ended."""
    ended, sure, total = [], 0.0, 0.0
    for text, entry in beam.items():
        score = (entry[0] + entry[1]) * entry[2]
        total += score
        if text[-1:] == " " or (is_last and not text):
            ended.append((text, entry))
            sure += score
    return ended if is_last or sure > _SURE_SPACE * total else []
