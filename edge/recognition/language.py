"""What makes one spelling likelier than another: a character n-gram, and the user's own words.

A language multiplies a reading's probability by a factor for each character.
"""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from edge.runtime.presets import MODELS

LANGUAGE_FILE = MODELS / "language.npz"
COST_UNIT = 1 / 16  # stored costs are negative logarithms, in this unit
# A character that costs this has a factor of 1. Most cost less: a network that is torn between
# several symbols would otherwise write none.
USUAL_COST = 3.1
_HIGHEST_COST = 7.5  # so that a clearly written name or code outweighs the language
_ADDED_COST = 4.2  # of a symbol that fine-tuning added
_DIGIT_COST = math.log(10)  # the n-gram knows only that some digit comes
# By the number of capitals that came last: the costs of one more, and of a small letter.
_CAPITAL_COSTS, _SMALL_COSTS = (0, 2.0, 0), (0, 0, 3.0)
_OWN_WORDS_SHARE = 0.3  # of the words in a text, if the user lists some
_OWN_WORDS_WEIGHT = 0.5


class Language:
    """No language: every spelling is as likely as any other."""

    start: Hashable = None

    def step(self, state: Any, symbol: str) -> tuple[float, Hashable]:
        """The factor for `symbol`, and the state after it."""
        return 1.0, None


class NGram(Language):
    """A trie in breadth-first order. Each node has a symbol, a cost, a back-off and its children.

    Words in capitals are looked up in small letters, and every digit as 0.
    """

    def __init__(self, path: Path, weight: float) -> None:
        with np.load(path) as stored:
            self._codes = {symbol: code for code, symbol in enumerate(str(stored["alphabet"]), 1)}
            self._symbols, self._costs = stored["symbols"].tobytes(), stored["costs"].tobytes()
            self._backoffs = array("b", stored["backoffs"].tobytes())
            counts = np.append(np.uint8(1), stored["children"])
        self._firsts = array("i", counts.cumsum(dtype=np.intc).tobytes())
        self._suffixes = array("i", bytes(4 * len(self._symbols)))
        self._path, self._weight = path, weight
        self._looked_up = cache(self._look_up)
        self.start = self.step(0, " ")[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_ngram, (self._path, self._weight)

    def step(self, state: Any, symbol: str) -> tuple[float, Hashable]:
        code, cost, capitals = self._looked_up(symbol)[state % 3]
        units, node = self._walk(state // 3, code) if code else (0, 0)
        cost += min(units * COST_UNIT, _HIGHEST_COST)
        return math.exp(self._weight * (USUAL_COST - cost)), 3 * node + capitals

    def _look_up(self, symbol: str) -> list[tuple[int, float, int]]:
        """After no, one and more capitals: its code, its own cost, and the count after it."""
        found = []
        for capitals in range(3):
            cost, plain, after = 0.0, symbol, 2 if capitals == 2 else 0
            if symbol.isupper():
                cost, plain = _CAPITAL_COSTS[capitals], symbol.lower() if capitals else symbol
                after = 2 if capitals else 1
            elif symbol.islower():
                cost, after = _SMALL_COSTS[capitals], 0
            elif symbol.isdecimal():
                cost, plain = _DIGIT_COST, "0"
            code = self._codes.get(plain, 0)
            found.append((code, cost if code else _ADDED_COST, after))
        return found

    def _walk(self, node: int, code: int) -> tuple[int, int]:
        """The cost of `code` after the context `node`, and the longest context that results."""
        units, firsts = 0, self._firsts
        while (child := self._symbols.find(code, firsts[node], firsts[node + 1])) < 0:
            units += self._backoffs[node]
            node = self._suffixes[node] or self._suffix(node)
        return units + self._costs[child], child

    def _suffix(self, node: int) -> int:
        """The context without its oldest symbols. Finding these on demand keeps the file small."""
        parent = bisect_right(self._firsts, node) - 1
        if parent:
            shorter = self._suffixes[parent] or self._suffix(parent)
            self._suffixes[node] = self._walk(shorter, self._symbols[node])[1]
        return self._suffixes[node]


@cache
def shared_ngram(path: Path, weight: float) -> NGram:
    return NGram(path, weight)


class WithWords(Language):
    """Each word is either one of `words`, in any case, or else spelled as `language` has it."""

    def __init__(self, language: Language, words: Iterable[str]) -> None:
        self._language = language
        parts = ("".join(one if one.isalnum() else " " for one in word.lower()) for word in words)
        self._words = sorted({word for part in parts for word in part.split()})
        self.start = (language.start, "", 1.0, 1.0)

    def step(self, state: Any, symbol: str) -> tuple[float, Hashable]:
        inner, word, spelled, before = state
        factor, inner = self._language.step(inner, symbol)
        spelled *= factor
        is_end = not symbol.isalnum()
        word += "" if is_end else symbol.lower()
        count = bisect_right(self._words, word if is_end else word + "\U0010ffff")
        count -= bisect_left(self._words, word)
        if count:
            cost = -math.log(_OWN_WORDS_SHARE * count / len(self._words))
            listed = math.exp(_OWN_WORDS_WEIGHT * (USUAL_COST * (len(word) + is_end) - cost))
        both = max(spelled, listed) if count else spelled
        return both / before, (inner, "", 1.0, 1.0) if is_end else (inner, word, spelled, both)
