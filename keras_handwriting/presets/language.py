"""Build the character n-gram that `edge.recognition.language` reads."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from edge.imaging.arrays import Array
from edge.outputs.files import replacing
from edge.recognition.language import COST_UNIT, LANGUAGE_FILE
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.presets.text_mix import ALPHABET
from keras_handwriting.presets.text_sources import TextSources
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic.writing.texts import Texts, code

_NODES = 800_000  # about as many as fit into 2 MB
_ORDER = 7
_DISCOUNT = 0.9
_SMOOTHING = 2.0  # a context counts as seen this much more often, before unknown symbols


def build(sources: Sources, run: Run, size: Size) -> None:
    sentences = TextSources(sources.folder).sentences
    with replacing(run.path / LANGUAGE_FILE.name) as scratch:
        scratch.write_bytes(ngram_file(corpus(sentences, size), ALPHABET, size(_NODES)))


def corpus(sentences: Mapping[str, Sequence[str]], size: Size) -> list[str]:
    """All the text, and enough of what else people write that it is not taken for a misspelling."""
    rng, texts = np.random.default_rng(0), Texts(sentences, ALPHABET)
    kinds = {texts.name: 12_000, texts.amount: 12_000, code: 4000, texts.program: 16_000}
    generated = [kind(rng) for kind, count in kinds.items() for _ in range(size(count))]
    return [*(line for lines in sentences.values() for line in lines), *generated]


class _Level(NamedTuple):
    """The n-grams of one length, in order. A key has a byte a symbol, the last one lowest."""

    keys: Array
    chances: Array
    worth: Array  # the surprise that the n-gram saves on the whole text


def ngram_file(lines: Iterable[str], labels: str, nodes: int) -> bytes:
    """The `nodes` n-grams of `lines` that help most, as the content of an `.npz` file."""
    alphabet = re.sub("[1-9]", "", labels)
    codes = np.zeros(0x110000, np.uint8)
    codes[[ord(symbol) for symbol in alphabet]] = range(1, len(alphabet) + 1)
    text = " ".join([alphabet, *map(_as_looked_up, lines)])
    symbols = codes[np.frombuffer(text.encode("utf-32-le"), np.uint32)]
    levels = _pruned(_counted(symbols[symbols > 0].astype(np.int64)), nodes)

    root = np.zeros(1, np.int64)
    backoffs: list[Array] = [np.ones(1)]
    for length, (level, longer) in enumerate(pairwise(levels), 1):
        # What a context leaves for the symbols that it lacks, against what the shorter one does.
        parents = level.keys.searchsorted(longer.keys >> 8)
        shorter = _chances(levels, backoffs, longer.keys, length)
        own, other = (
            np.bincount(parents, one, len(level.keys)) for one in (longer.chances, shorter)
        )
        backoffs.append(np.maximum(1 - own, 1e-6) / np.maximum(1 - other, 1e-6))
    backoffs.append(np.ones(len(levels[-1].keys)))
    keys = [root, *(level.keys for level in levels)]
    children = [
        np.bincount(above.searchsorted(below >> 8), minlength=len(above))
        for above, below in zip(keys, [*keys[1:], root[:0]], strict=True)
    ]
    file = io.BytesIO()
    np.savez_compressed(
        file,
        alphabet=alphabet,
        symbols=np.concatenate(keys).astype(np.uint8),
        costs=_units([np.ones(1), *(level.chances for level in levels)], 0, 255).astype(np.uint8),
        backoffs=_units(backoffs, -127, 127).astype(np.int8),
        children=np.concatenate(children).astype(np.uint8),
    )
    return file.getvalue()


def _as_looked_up(line: str) -> str:
    line = re.sub(r"[A-ZÀ-Þ]{2}[^a-zß-ÿ]*", lambda run: run[0].capitalize(), line)
    return re.sub(r"\d", "0", line)


def _counted(symbols: Array) -> list[_Level]:
    """Each length's chances are discounted, and the rest is shared as the length before has it."""
    levels: list[_Level] = []
    grams = symbols
    for length in range(1, _ORDER + 1):
        keys, counts = np.unique(grams, return_counts=True)
        _, contexts = np.unique(keys >> 8, return_inverse=True)
        totals = np.bincount(contexts, counts)[contexts] + _SMOOTHING
        spare = (_DISCOUNT * np.bincount(contexts)[contexts] + _SMOOTHING) / totals
        shorter = np.full(len(keys), 1 / len(keys))
        if levels:
            shorter = levels[-1].chances[levels[-1].keys.searchsorted(_last(keys, length - 1))]
        chances = (counts - _DISCOUNT) / totals + spare * shorter
        worth = (counts - _DISCOUNT) * np.abs(np.log(chances / shorter))
        levels.append(_Level(keys, chances, worth if levels else np.full(len(keys), np.inf)))
        grams = grams[:-1] << 8 | symbols[length:]
    return levels


def _pruned(levels: list[_Level], nodes: int) -> list[_Level]:
    """A context is worth as much as the best n-gram that needs it."""
    for shorter, longer in reversed(list(pairwise(levels))):
        np.maximum.at(shorter.worth, shorter.keys.searchsorted(longer.keys >> 8), longer.worth)
    worths = np.sort(np.concatenate([level.worth for level in levels]))[::-1]
    least = worths[min(nodes, len(worths) - 1)]
    return [_Level(*(part[level.worth > least] for part in level)) for level in levels]


def _chances(levels: list[_Level], backoffs: list[Array], keys: Array, length: int) -> Array:
    """The chance of each key's last symbol, given no more than its last `length` symbols."""
    places, is_there = _find(levels[length - 1], _last(keys, length))
    chances = levels[length - 1].chances[places]
    if length > 1:
        missing = keys[~is_there]
        contexts, is_known = _find(levels[length - 2], _last(missing, length) >> 8)
        backoff = np.where(is_known, backoffs[length - 1][contexts], 1)
        chances[~is_there] = backoff * _chances(levels, backoffs, missing, length - 1)
    return np.asarray(chances)


def _find(level: _Level, keys: Array) -> tuple[Array, Array]:
    places = np.minimum(level.keys.searchsorted(keys), len(level.keys) - 1)
    return places, level.keys[places] == keys


def _last(keys: Array, count: int) -> Array:
    return keys & ((1 << 8 * count) - 1)


def _units(parts: list[Array], low: int, high: int) -> Array:
    """Costs in steps of an eighth, which is precise enough and packs better."""
    return np.asarray(2 * np.rint(-np.log(np.concatenate(parts)) / COST_UNIT / 2)).clip(low, high)
