"""Right-to-left text, which a model sees and writes from the left like any other."""

import re
import unicodedata

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
# By each symbol's kind: R and L for letters, N for digits, s for a sign within a number.
_LEFT_TO_RIGHT = re.compile(r"(?:N+[s ]+)*N*L[LN]*(?:[s ]+[LN]+)*|N(?:s?N)*")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?")
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "N", "AN": "N", "CS": "s", "ES": "s"}


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and "R" in map(_kind, text)


def reordered(text: str) -> str:
    """From the order in which it is typed to that on the paper, or back: it is the same step.

    A line runs from the right if most of its letters do. Numbers always run from the left.
    """
    if not is_right_to_left(text):
        return text
    clusters = _clusters(text)
    return "".join(
        clusters[place].translate(_MIRRORED) if is_turned else clusters[place]
        for place, is_turned in _order(clusters)
    )


def word_order(words: list[str]) -> list[int]:
    """The place of each word in the other order."""
    spaced = [part for word in words for part in (word, " ")]
    return [place // 2 for place, _ in _order(spaced) if not place % 2]


def _order(parts: list[str]) -> list[tuple[int, bool]]:
    """The place of each symbol or word in the other order, and whether it runs from the right."""
    kinds = "".join(min(map(_kind, part), key="RLNs ".index, default=" ") for part in parts)
    whole = "".join(map(_kind, "".join(parts)))
    places = [(place, False) for place in range(len(parts))]
    is_leftwards = whole.count("R") >= whole.count("L")
    runs = (
        [(0, len(parts))]
        if is_leftwards
        else [run.span() for run in _RIGHT_TO_LEFT.finditer(kinds)]
    )
    for start, end in runs:
        places[start:end] = [(place, True) for place in reversed(range(start, end))]
        for inner in _LEFT_TO_RIGHT.finditer(kinds, start, end):
            at = start + end - inner.end()
            places[at : at + len(inner[0])] = [(place, False) for place in range(*inner.span())]
    return places


def _clusters(text: str) -> list[str]:
    """A vowel mark stays behind its letter."""
    clusters: list[str] = []
    for symbol in text:
        if clusters and unicodedata.bidirectional(symbol) == "NSM":
            clusters[-1] += symbol
        else:
            clusters.append(symbol)
    return clusters


def _kind(symbol: str) -> str:
    return _KINDS.get(unicodedata.bidirectional(symbol), " ")
