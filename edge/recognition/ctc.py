"""Decode a line model's output: one row of probabilities for each step along the line.

The columns are the labels, then "an unknown character", then CTC's blank.
"""

import numpy as np

from edge.imaging.arrays import Array

_BEAM = 6
_NEGLIGIBLE = 1e-3

Symbols = tuple[int, ...]


def ranked_strings(probabilities: Array) -> list[tuple[Symbols, float]]:
    """The likeliest strings, each with the summed probability of the ways to align it."""
    blank = probabilities.shape[1] - 1
    # For each string: its probability when it ends in a blank, and when it ends in its last symbol.
    beam: dict[Symbols, list[float]] = {(): [1.0, 0.0]}
    for step in probabilities.tolist():
        symbols = [(symbol, p) for symbol, p in enumerate(step[:blank]) if p > _NEGLIGIBLE]
        grown = {string: [(one + two) * step[blank], 0.0] for string, (one, two) in beam.items()}
        for symbol, probability in symbols:
            for string, (after_blank, after_symbol) in beam.items():
                longer = grown.setdefault((*string, symbol), [0.0, 0.0])
                if string and string[-1] == symbol:  # a repeat counts only after a blank
                    grown[string][1] += after_symbol * probability
                    longer[1] += after_blank * probability
                else:
                    longer[1] += (after_blank + after_symbol) * probability
        if len(grown) > _BEAM:
            totals = {string: one + two for string, (one, two) in grown.items()}
            for string in sorted(totals, key=totals.__getitem__)[:-_BEAM]:
                del grown[string]
        beam = grown
    ranked = [(string, blanked + unblanked) for string, (blanked, unblanked) in beam.items()]
    ranked.sort(key=lambda one: -one[1])
    return ranked[:1] + [one for one in ranked[1:] if one[1]]


def symbol_steps(probabilities: Array) -> Array:
    """The step at which each symbol of the single likeliest path starts."""
    path = probabilities.argmax(axis=1)
    starts: Array = (path != probabilities.shape[1] - 1) & (path != np.append(-1, path[:-1]))
    return starts.nonzero()[0]
