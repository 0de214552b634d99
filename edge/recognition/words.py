"""From the spellings of a line to its words, and the evidence that each is right."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from edge.recognition.beam import UNKNOWN, Spelling

_SUREST = 0.9995  # int8 logits cannot tell higher probabilities apart
_RIVAL = 0.03

Stretch = list[Spelling]


class Word(NamedTuple):
    """A card's `confidence` weights turn `evidence` into the log-odds that `text` is right."""

    text: str
    first_step: int
    last_step: int
    is_unknown: bool
    evidence: tuple[float, ...]

    def confidence(self, weights: Sequence[float]) -> float:
        odds = sum(map(float.__mul__, self.evidence, weights))
        return 0.0 if self.is_unknown else 1 / (1 + math.exp(-max(odds, -30)))


def words_in(stretches: Sequence[Stretch], choices: Sequence[int]) -> list[Word]:
    """The words of a line, where each stretch has the spelling of the given rank."""
    characters = sum(len(stretch[0].text) for stretch in stretches)
    clarity = sum(math.log(stretch[0].seen + 1e-9) for stretch in stretches) / max(characters, 1)
    words = []
    for stretch, choice in zip(stretches, choices, strict=True):
        chosen, start = stretch[choice], 0
        total = sum(one.seen * one.factor for one in stretch) + 1e-300
        plausibility = math.log(chosen.factor + 1e-300) / max(len(chosen.text), 1)
        for text in chosen.text.split():
            agreeing = [one for one in stretch if f" {text} " in f" {one.text}"]
            evidence = (
                1.0,
                _log_odds(sum(one.seen for one in agreeing)),
                _log_odds(sum(one.seen * one.factor for one in agreeing) / total),
                plausibility,
                _log_odds(math.exp(clarity)),
                math.log(len(text)),
            )
            first, last = chosen.steps[start], chosen.steps[start + len(text) - 1]
            words.append(Word(text.replace(UNKNOWN, ""), first, last, UNKNOWN in text, evidence))
            start += len(text) + 1
    return words


def best_known(stretch: Stretch, rank: int) -> int:
    """An odd digit may pass for an unknown character. A rival without one is a better guess."""
    chosen = stretch[rank]
    for place, one in enumerate(stretch if UNKNOWN in chosen.text else ()):
        if one.text and UNKNOWN not in one.text and one.seen > _RIVAL * chosen.seen:
            return place
    return rank


def ranked_choices(stretches: Sequence[Stretch]) -> Iterator[tuple[int, ...]]:
    """Every way to choose a spelling for each stretch, the likeliest first."""
    costs = [[-math.log(one.seen * one.factor + 1e-300) for one in some] for some in stretches]
    waiting = [(0.0, (0,) * len(stretches), 0)]
    while waiting:
        cost, choices, first_free = heapq.heappop(waiting)
        yield choices
        for place in range(first_free, len(choices)):
            if (rank := choices[place] + 1) < len(costs[place]):
                more = costs[place][rank] - costs[place][rank - 1]
                changed = (*choices[:place], rank, *choices[place + 1 :])
                heapq.heappush(waiting, (cost + more, changed, place))


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))
