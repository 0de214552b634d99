"""Which of a few given texts a line is, if it is any."""

from collections.abc import Sequence

import numpy as np

from edge.imaging.arrays import Array
from edge.recognition.direction import reordered
from edge.results import Candidate

_OTHER = 0.02  # how likely any other text is beforehand, against one of the choices
_SLIP = 1e-4  # the least chance of any symbol at any step


def likeliest_of(chances: Array, labels: Sequence[str], choices: Sequence[str]) -> list[Candidate]:
    """`chances` has a row for each step, of the labels, "unknown" and CTC's blank.

    Case does not count, and spaces and signs may be left out.
    """
    folded = [label.casefold() if label.isalnum() else "" for label in labels] + ["?", ""]
    symbols = sorted({*folded})
    merged = chances @ (np.array(folded)[:, None] == np.array(symbols)) + _SLIP
    columns = {symbol: index for index, symbol in enumerate(symbols)}
    best_path = merged.argmax(axis=1)
    seen = best_path[(np.diff(best_path, prepend=0) != 0) & (best_path != 0)].tolist()
    spelled = [
        [columns.get(one.casefold(), columns["?"]) for one in reordered(text) if one.isalnum()]
        for text in choices
    ]
    logs = np.array([_log_chance(merged, spelling) for spelling in spelled])
    other = -np.inf if seen in spelled else _log_chance(merged, seen) + np.log(_OTHER)
    shares = np.exp(logs - np.logaddexp.reduce([*logs, other]))
    return [
        Candidate(choices[index], float(shares[index]))
        for index in np.argsort(-logs, kind="stable")
    ]


def _log_chance(chances: Array, spelling: list[int]) -> float:
    """Summed over all the ways to align it. Column 0 is the blank."""
    states = np.zeros(2 * len(spelling) + 1, int)
    states[1::2] = spelling
    may_skip = states[2:] != states[:-2]
    reached, total = np.eye(1, len(states))[0], 0.0
    for row in chances[:, states]:
        moved = reached.copy()
        moved[1:] += reached[:-1]
        moved[2:] += reached[:-2] * may_skip
        reached = moved * row
        total += np.log(scale := reached.sum())
        reached /= scale
    return float(total + np.log(reached[-2:].sum() + 1e-300))
