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
_WIDTH = 10
# A symbol below this is not tried, however much the language wants it. Nor is a spelling that is
# this much less likely than the best.
_NEGLIGIBLE = 0.006
_SURE_SPACE = 0.98

# For each text: its probability when it ends in a blank, and when in its last symbol; the
# language's factor and state; and the step at which each symbol began.
_Beam = dict[str, list[Any]]
_Symbols = dict[str, float]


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
        if " " in symbols and (ended := _ended(beam, is_last=step == len(chances))):
            yield [Spelling(text, one[0] + one[1], one[2], one[4]) for text, one in ended]
            beam = _empty(ended[0][1][3])


def _empty(state: Hashable) -> _Beam:
    return {"": [1.0, 0.0, 1.0, state, ()]}


def _busy_steps(chances: Array, symbols: Sequence[str]) -> list[tuple[int, float, _Symbols]]:
    """Each step that may not be blank, with its likeliest symbol first. One more ends the line."""
    rows, columns = np.divmod(np.flatnonzero(chances > _NEGLIGIBLE), chances.shape[1])
    rows, columns = rows[columns < len(symbols)], columns[columns < len(symbols)]
    order = np.lexsort((-chances[rows, columns], rows))
    rows, columns = rows[order], columns[order]
    blanks, busy = chances[:, -1].tolist(), []
    last, here = -1, _Symbols()
    found = zip(rows.tolist(), columns.tolist(), chances[rows, columns].tolist(), strict=True)
    for step, column, chance in found:
        if step != last:
            last, here = step, {}
            busy.append((step, blanks[step], here))
        here[symbols[column]] = chance
    return [*busy, (len(chances), 0.0, {" ": 1.0})]


def _advanced(beam: _Beam, step: int, blank: float, symbols: _Symbols, language: Language) -> _Beam:
    """`beam` is in order, best first, and so is the result."""
    grown = {
        text: [(blanked + going) * blank, 0.0, factor, state, steps]
        for text, (blanked, going, factor, state, steps) in beam.items()
    }
    floor, next_of = 0.0, language.step
    for text, (blanked, going, factor, state, steps) in beam.items():
        last, seen = text[-1:] or " ", blanked + going
        if (worth := seen * blank * factor * _NEGLIGIBLE) > floor:
            floor = worth
        for symbol, chance in symbols.items():
            if (longer := seen * chance) * factor <= floor:
                break
            if symbol == last:  # a repeat counts only after a blank, and of a space never
                if symbol == " ":
                    grown[text][0] += longer
                    continue
                grown[text][1] += going * chance
                if (longer := blanked * chance) * factor <= floor:
                    continue
            if entry := grown.get(extended := text + symbol):
                entry[1] += longer
                continue
            gain, after = next_of(state, symbol)
            grown[extended] = [0.0, longer, factor * gain, after, (*steps, step)]
            if (worth := longer * factor * gain * _NEGLIGIBLE) > floor:
                floor = worth
    ranked = [((one[0] + one[1]) * one[2], text) for text, one in grown.items()]
    ranked.sort(reverse=True)
    least = _NEGLIGIBLE * ranked[0][0]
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
