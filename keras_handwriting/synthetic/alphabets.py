"""Letters of many scripts, real and invented, each as a way to write it anew as a pen's path."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic import glyphs
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.font_hand import Font
from keras_handwriting.synthetic.writing.written import pick

Letter = Callable[[Rng], Array]

_LONGEST_PATH = 5.5  # in the glyph's sides; a longer one is a picture, and does not fit a frame


def of_fonts(fonts: Iterable[Font], most: int, rng: Rng) -> list[Letter]:
    """Up to `most` letters of each script, each from all the fonts that have it."""
    owners: dict[str, list[Font]] = defaultdict(list)
    for font in fonts:
        for symbol in filter(str.isalpha, font.symbols):
            owners[symbol].append(font)
    scripts = defaultdict(list)
    for symbol in sorted(owners):
        if len(unicodedata.normalize("NFKD", symbol)) == 1:
            scripts[unicodedata.name(symbol, "?").split()[0]].append(symbol)
    letters: list[Letter] = []
    for symbols in scripts.values():
        # A script's everyday letters come first in Unicode.
        for symbol in rng.permutation(symbols[: 2 * most])[:most].tolist():
            if paths := [path for font in owners[symbol][:4] for path in _traced(font, symbol)]:
                letters.append(partial(_by_hand, paths))
    return letters


def invented(count: int, rng: Rng) -> list[Letter]:
    """In families that share all strokes but one, as the letters of a real script do."""
    letters: list[Letter] = []
    while len(letters) < count:
        shared = [_stroke([], rng)]
        shared += [_stroke(shared, rng) for _ in range(pick(rng, (0, 1, 1, 2)))]
        letters += [partial(_restroked, [*shared, _stroke(shared, rng)]) for _ in range(5)]
    return letters[:count]


def joined(first: Sequence[Array], second: Sequence[Array], is_stacked: bool, rng: Rng) -> Array:
    """Two real characters as one, like the parts of a syllable."""
    squeeze, offset = np.array([rng.uniform(0.5, 0.8), 1]), np.array([1.0, 0])
    one, other = (
        pick(rng, some) * (squeeze[::-1] if is_stacked else squeeze) for some in (first, second)
    )
    offset = offset[::-1] if is_stacked else offset
    gap = (one.max(axis=0) - other.min(axis=0) + rng.normal(0.04, 0.07)) * offset
    return glyphs.normalised(np.concatenate([one, other + gap + rng.normal(0, 0.04, 2)]))


def _traced(font: Font, symbol: str) -> list[Array]:
    try:
        ink = font.draw(symbol).ink
    except LookupError:
        return []
    path = glyphs.traced(cv2.GaussianBlur(np.pad(ink, 2), (3, 3), 0.5))
    return [path[::2]] * (20 < len(path) < _LONGEST_PATH * 4 * max(ink.shape))


def _by_hand(paths: Sequence[Array], rng: Rng) -> Array:
    """No hand keeps a font's proportions: its parts swell, shrink and waver."""
    path = pick(rng, paths)
    for frequency, amount in ((3, 0.045), (6, 0.025), (12, 0.011)):
        waves = np.sin(path @ rng.normal(0, frequency, (2, 2)) + rng.uniform(0, 6.3, 2))
        path = path + waves * rng.normal(0, amount, 2)
    return glyphs.distorted(path, rng)


def _stroke(others: list[Array], rng: Rng) -> Array:
    """The knots of a dot, a straight stroke, a bowl or a curve. Most start on another stroke."""
    kind = rng.random() if others else rng.uniform(0.12, 1)
    if kind < 0.12:
        return np.asarray(rng.uniform(-0.2, 1.2, 2) + np.zeros((2, 2)))
    if kind < 0.4:
        angle = pick(rng, (0, np.pi / 2, rng.uniform(0, np.pi))) + np.pi * rng.integers(2)
        knots = np.outer((0, rng.uniform(0.4, 1)), (np.cos(angle), np.sin(angle)))
    elif kind < 0.65:
        turns = rng.uniform(0, 6.3) + np.linspace(0, rng.uniform(3, 6.8), 6)
        knots = np.column_stack([np.cos(turns), np.sin(turns)]) * rng.uniform(0.14, 0.4, 2)
    else:
        knots = rng.uniform(0, 0.9, (pick(rng, (3, 3, 4)), 2))
    if others and rng.random() < 0.8:
        return np.asarray(knots - knots[0] + pick(rng, list(glyphs.stroke(pick(rng, others)))))
    return np.asarray(knots - knots.mean(axis=0) + rng.uniform(0.2, 0.8, 2))


def _restroked(strokes: list[Array], rng: Rng) -> Array:
    """Each stroke is a little off on its own, so that joints open and overshoot."""
    care, parts = rng.uniform(0.02, 0.055), []
    for knots in strokes:
        shake = rng.normal(0, care if np.ptp(knots, axis=0).any() else 0.015, knots.shape)
        moved = knots[0] + (knots - knots[0]) * rng.normal(1, 2.5 * care) + shake
        parts.append(glyphs.stroke(moved + rng.normal(0, 0.7 * care, 2))[::2])
    return glyphs.distorted(glyphs.normalised(np.concatenate(parts)), rng)
