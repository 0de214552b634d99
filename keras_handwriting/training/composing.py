"""Lines that are put together from images of single letters, for scripts that do not join."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from edge import InputError
from edge.imaging.arrays import Array
from edge.layout.character import find_character
from edge.recognition.beam import UNKNOWN
from edge.recognition.direction import reordered
from keras_handwriting import augmentation
from keras_handwriting.data import Dataset, Examples
from keras_handwriting.data.examples import listed
from keras_handwriting.data.formats.tables import read_lines
from keras_handwriting.data.splits import balanced, split_validation
from keras_handwriting.recipes import Recipe, quick_muon, showing
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.font_hand import unsteady
from keras_handwriting.synthetic.writing.written import Written, in_a_row, pick, resized, trimmed

_LINES, _HELD_LINES = 4000, 300
_MOST_LETTERS = 8000
_FORMS = 12_000  # of all the letters together, so that few are seen twice in one form
_VARIETY = 1.5  # the strength of augmentation
_MISFITS, _MISFIT_SHARE = 2000, 0.1  # of the letters in lines
_HEIGHT = 40  # pixels, of the usual letter
_OWN_TEXT = 0.6  # of the lines; the others are random, so that rare letters get practice
_LONGEST_WORD = 24
log = logging.getLogger(__name__)

Letters = dict[str, list[Array]]


def are_letters(examples: Examples) -> bool:
    """Refuses classes with names such as "alpha", which would be taken for written words."""
    counts = Counter(examples.required_labels())
    names = [
        label
        for label in counts
        if sum(not unicodedata.category(one).startswith("M") for one in label) > 1
    ]
    if not names:
        return True
    if min(counts.values()) < 3 or len(counts) < 2:
        return False
    sizes = [
        examples.picture(index).image.size
        for index in range(0, len(examples), len(examples) // 20 + 1)
    ]
    is_square = np.median([width / height for width, height in sizes]) < 1.3
    if is_square and np.mean([len(label) for label in counts]) > 4:
        raise InputError(
            f"{examples.source}: the images show single letters, but their labels are names, "
            f"such as {listed(names, 2)}; give each its own letter with --rename TABLE"
        )
    return bool(is_square and max(map(len, names)) <= 4 and not any(map(str.isascii, names)))


def for_composed_lines(recipe: Recipe) -> Recipe:
    """They repeat a few letters, which a model learns quickly, and then learns by heart."""
    return replace(recipe, optimizer=quick_muon(0.0016, 0.05), epochs=showing(6000), batch_size=8)


def composed(dataset: Dataset, text: Path | None, seed: int) -> Dataset:
    """The lines for validation, and those of the test split, have letters of their own."""
    log.info(
        "The images are single letters, so lines are composed from them. That suits only "
        "scripts whose letters do not join"
    )
    rng, train = np.random.default_rng(seed), dataset.train
    learned, held = (_letters(train.take(part)) for part in _parts(train, seed))
    words = _words(text, list(learned)) if text else []
    forms = {label: _varied(inks, _FORMS // len(learned), rng) for label, inks in learned.items()}
    misfits = _misfits(forms, rng)
    lines = [_line(forms, words, rng, misfits) for _ in range(_LINES)]
    # More lines of the same few letters would only seem to be enough to calibrate on.
    count = min(sum(map(len, held.values())) // 2 + 1, _HELD_LINES)
    lines += [_line(held, words, rng) for _ in range(count)]
    writers = ["learned"] * _LINES + ["held"] * count
    test = None
    if dataset.test and dataset.test.labels:
        tested = _letters(dataset.test)
        test = _examples(
            dataset.test, [_line(tested, words, rng) for _ in range(_HELD_LINES)], None
        )
    return replace(dataset, train=_examples(train, lines, writers), test=test)


def _parts(examples: Examples, seed: int) -> tuple[list[int], list[int]]:
    parts = split_validation(examples.required_labels(), examples.writers, 0.1, seed)
    if not parts[1]:
        raise InputError(
            f"{examples.source}: composing lines takes two images of each letter or more"
        )
    return parts


def _letters(examples: Examples) -> Letters:
    """Each one's ink. They keep their sizes against each other, within limits."""
    labels, found = examples.required_labels(), []
    for index in balanced(labels, _MOST_LETTERS):
        if character := find_character(examples.picture(index)):
            found.append(
                (
                    labels[index],
                    trimmed((character.ink * 255).astype(np.uint8)).ink,
                    character.box.side,
                )
            )
    if not found:
        raise InputError(f"{examples.source}: no ink was found in the images")
    letters: Letters = {}
    usual = np.median([side for _, _, side in found])
    for label, ink, side in found:
        zoom = _HEIGHT * np.clip(side / usual, 0.5, 1.4) / max(ink.shape)
        ink = resized(ink, zoom, zoom)
        letters.setdefault(label, []).append(
            (ink * (255 / max(int(ink.max()), 1))).astype(np.uint8)
        )
    return letters


def _varied(inks: list[Array], count: int, rng: Rng) -> list[Array]:
    """The letters, and others up to `count` as other hands might write them."""
    side = round(1.4 * max(max(ink.shape) for ink in inks))
    squares = np.zeros((len(inks), side, side, 1), np.uint8)
    for square, ink in zip(squares, inks, strict=True):
        top, left = (side - np.array(ink.shape)) // 2
        square[top : top + len(ink), left : left + ink.shape[1], 0] = ink
    chosen = squares[rng.integers(len(inks), size=max(count - len(inks), 1))]
    varied = augmentation.handwriting(chosen, rng, _VARIETY)[..., 0].astype(np.uint8)
    return inks + [trimmed(ink).ink for ink in varied if ink.max() > 127]


def _misfits(letters: Letters, rng: Rng) -> list[Array]:
    """Parts of two letters as one. A model that has seen none is sure of whatever it is shown."""
    misfits, labels = [], list(letters)
    for _ in range(_MISFITS * (len(labels) > 1)):
        one, other = (pick(rng, letters[label]) for label in rng.choice(labels, 2, replace=False))
        misfit = resized(other, one.shape[1] / other.shape[1], len(one) / len(other))
        axis = int(rng.random() < one.shape[1] / sum(one.shape))
        cut = round(one.shape[axis] * rng.uniform(0.35, 0.65))
        misfits.append(np.where(np.indices(one.shape)[axis] < cut, one, misfit))
    return misfits


def _words(file: Path, letters: Sequence[str]) -> list[str]:
    """In their order, without those that have other symbols."""
    text = unicodedata.normalize("NFC", " ".join(read_lines(file, str(file))))
    signs = "".join({one for one in text if unicodedata.category(one)[0] == "P"} - {*letters})
    spelled = re.compile(f"(?:{_any_of(letters)}){{1,{_LONGEST_WORD}}}")
    words = [word for word in (one.strip(signs) for one in text.split()) if spelled.fullmatch(word)]
    if not words:
        raise InputError(f"{file}: has no word that is spelled with the letters {listed(letters)}")
    log.info(
        "%s: %d of its %d words can be written with these letters",
        file,
        len(words),
        len(text.split()),
    )
    return words


def _any_of(letters: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(letters, key=len, reverse=True)))


def _line(
    letters: Letters, words: Sequence[str], rng: Rng, misfits: Sequence[Array] = ()
) -> tuple[Array, str]:
    count, labels = pick(rng, (1, 1, 1, 2, 2, 3)), list(letters)
    chosen = ["".join(pick(rng, labels) for _ in range(rng.integers(1, 7))) for _ in range(count)]
    if words and rng.random() < _OWN_TEXT:
        start = int(rng.integers(len(words)))
        chosen = [
            word for word in words[start : start + count] if not re.sub(_any_of(labels), "", word)
        ] or chosen
    text = " ".join(chosen)
    gap, evenness, lifted = (
        rng.uniform(0, 0.4) * _HEIGHT,
        rng.uniform(-0.5, 1.5),
        pick(rng, (0, 0.5, 0.5)),
    )
    pieces, gaps, written = [], [], ""
    for space, symbol in re.findall(
        f"( ?)({_any_of([reordered(one) for one in labels])})", reordered(text)
    ):
        is_misfit = bool(misfits) and rng.random() < _MISFIT_SHARE
        ink = pick(rng, misfits if is_misfit else letters[reordered(symbol)])
        written += space + (UNKNOWN if is_misfit else symbol)
        # Some write all their letters as tall as each other.
        zoom = (_HEIGHT / max(len(ink), 0.6 * ink.shape[1])) ** np.clip(evenness, 0, 1)
        ink = resized(ink, zoom, zoom)
        pieces.append(unsteady(Written(ink, round(len(ink) * (1 - lifted))), 1.0, rng))
        gaps.append(
            gap * rng.uniform(0.5, 1.4) + len(space) * (gap + rng.uniform(0.5, 1) * _HEIGHT)
        )
    return 255 - np.pad(in_a_row(pieces, gaps).ink, ((3, 3), (8, 8))), reordered(written)


def _examples(
    letters: Examples, lines: list[tuple[Array, str]], writers: list[str] | None
) -> Examples:
    images, labels = [image for image, _ in lines], [label for _, label in lines]
    return Examples(letters.source, images, labels, writers, credit=letters.credit)
