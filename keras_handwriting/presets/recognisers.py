"""What each pretrained recogniser is trained on, and for how long."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from edge import Card
from edge.arrays import Array, bounds
from edge.character import find_character
from edge.framing import Frame, frame_character
from edge.images import Picture
from keras_handwriting import models
from keras_handwriting.data import Examples
from keras_handwriting.data.ahcd import CREDIT as AHCD_CREDIT
from keras_handwriting.data.ahcd import LETTERS
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.data.splits import split_validation
from keras_handwriting.frames import Samples, samples_of
from keras_handwriting.planning import Plan
from keras_handwriting.presets.sources import HIJJA_CREDIT, OMNIGLOT_CREDIT, Sources
from keras_handwriting.recipes import RECIPES
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, glyphs, pen, scenes
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.lines import UNKNOWN, LineWriter
from keras_handwriting.synthetic.noncharacters import noncharacters, resembling
from keras_handwriting.training.course import Material

_FRAME = Frame()
_SHAPE = (_FRAME.size, _FRAME.size, 1)
_DIGITS = tuple("0123456789")
log = logging.getLogger(__name__)

Writer = Callable[[Rng], tuple[Array, str]]


def digits(sources: Sources) -> tuple[Plan, Material]:
    rng = np.random.default_rng(0)
    card = _card(_DIGITS, "MNIST and generated digits", MNIST_CREDIT, AHCD_CREDIT, OMNIGLOT_CREDIT)
    shapes = _generated(digit_shapes.digit, _DIGITS)
    train, validation = _split(sources.mnist, card)
    train += _drawn(shapes, 18_000, rng) + _drawn(_with_specks(shapes), 3000, rng)
    train += _photographed(shapes, 8000, rng) + _photographed(_traced(sources.mnist), 4000, rng)
    validation += _photographed(shapes, 1000, rng)

    alphabets = _omniglot_frames(sources, rng) | _by_label(
        samples_of(sources.ahcd, card, _SHAPE)[0]
    )
    recipe = replace(RECIPES["default"], build=partial(models.small_cnn, widths=(32, 56, 80)))
    return Plan(recipe, card, _SHAPE, epochs=6), _with_rejects(train, validation, alphabets, rng)


def arabic(sources: Sources) -> tuple[Plan, Material]:
    rng = np.random.default_rng(0)
    credits = (AHCD_CREDIT, HIJJA_CREDIT, MNIST_CREDIT, OMNIGLOT_CREDIT)
    card = _card(tuple(LETTERS), "AHCD, Hijja and generated letters", *credits)
    adults, validation = _split(sources.ahcd, card)
    train = adults + adults + samples_of(sources.hijja, card, _SHAPE)[0]
    traced, shapes = _traced(sources.ahcd), _generated(arabic_shapes.letter, card.labels)
    train += _drawn(traced, 9000, rng) + _drawn(shapes, 9000, rng)
    train += _photographed(traced, 3000, rng) + _photographed(shapes, 2000, rng)

    numerals = _by_label(samples_of(sources.mnist.take(range(3000)), card, _SHAPE)[0])
    alphabets = _omniglot_frames(sources, rng) | numerals
    return Plan(RECIPES["default"], card, _SHAPE, epochs=7), _with_rejects(
        train, validation, alphabets, rng
    )


def numbers(sources: Sources) -> tuple[Plan, Material]:
    rng = np.random.default_rng(0)
    card = _card(
        (*_DIGITS, ".", "-"),
        "lines generated from MNIST",
        MNIST_CREDIT,
        AHCD_CREDIT,
        OMNIGLOT_CREDIT,
    )
    card = replace(card, task="line", rejects=False)
    bitmaps, labels = np.asarray(sources.mnist.images), sources.mnist.required_labels()
    known = _drawn(_generated(digit_shapes.digit, _DIGITS), 3000, rng)
    known += samples_of(sources.mnist.take(range(3000)), replace(card, task="character"), _SHAPE)[0]
    paths = {
        name: many * (4 if name.startswith("Latin") else 1)
        for name, many in sources.omniglot.items()
    }
    for bitmap, letter in zip(
        np.asarray(sources.ahcd.images)[::5], sources.ahcd.required_labels()[::5], strict=True
    ):
        paths.setdefault(letter, []).append(glyphs.traced(bitmap))
    frames = {name: [_framed(path, rng) for path in many] for name, many in paths.items()}
    letters = [paths[name][index] for name, index in _unlike(frames, np.stack(known.tensors), rng)]

    def lines(part: slice, count: int) -> Samples:
        writer = LineWriter(bitmaps[part], labels[part], letters)
        samples = Samples.of(writer.framed(_FRAME, rng) for _ in range(count))
        return samples.take(
            index for index, one in enumerate(samples.tensors) if one.shape[1] <= 320
        )

    train, held = lines(slice(3000, None), 50_000), lines(slice(3000), 2500)
    validation = held.take(index for index, label in enumerate(held.labels) if UNKNOWN not in label)
    words = [
        tensor for tensor, label in zip(held.tensors, held.labels, strict=True) if UNKNOWN in label
    ]
    return Plan(RECIPES["line"], card, _SHAPE, epochs=6), Material(
        train, validation, held_noncharacters=words
    )


def _card(labels: tuple[str, ...], data: str, *credits: str) -> Card:
    return Card(labels, frame=_FRAME, rejects=True, data=data, credit="; ".join(credits))


def _split(examples: Examples, card: Card) -> tuple[Samples, Samples]:
    train, validation = _parts(examples)
    return samples_of(train, card, _SHAPE)[0], samples_of(validation, card, _SHAPE)[0]


def _parts(examples: Examples) -> tuple[Examples, Examples]:
    train, validation = split_validation(examples.required_labels(), examples.writers, 0.05, seed=0)
    return examples.take(train), examples.take(validation)


def _generated(shape: Callable[[str, Rng], Array], labels: tuple[str, ...]) -> Writer:
    def write(rng: Rng) -> tuple[Array, str]:
        label = labels[rng.integers(len(labels))]
        return shape(label, rng), label

    return write


def _with_specks(write: Writer) -> Writer:
    """Stray dots say nothing about a digit."""

    def specked(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        places = rng.normal(0, 0.4, (rng.integers(1, 3), 2))
        specks = [glyphs.stroke([place, place + rng.normal(0, 0.04, 2)]) for place in places]
        return glyphs.normalised(np.concatenate([path, *specks])), label

    return specked


def _traced(examples: Examples) -> Writer:
    """Writes the training part of `examples` again, for any pen."""
    train = _parts(examples)[0]

    def write(rng: Rng) -> tuple[Array, str]:
        index = int(rng.integers(len(train)))
        return glyphs.traced(np.asarray(train.images[index])), train.required_labels()[index]

    return write


def _framed(path: Array, rng: Rng) -> Array:
    return frame_character(pen.draw_alone(path, rng), _FRAME)[..., None]


def _drawn(write: Writer, count: int, rng: Rng) -> Samples:
    return Samples.of(
        (_framed(path, rng), label) for path, label in (write(rng) for _ in range(count))
    )


def _photographed(write: Writer, count: int, rng: Rng) -> Samples:
    """Frames with the finder's own flaws, from the scenes in which it found the character."""
    log.info("Photographing %d characters", count)
    pairs = []
    for _ in range(count):
        path, label = write(rng)
        scene = scenes.character_scene(path, rng, (96, 96))
        found, truth = find_character(Picture(scene.photo)), bounds(scene.ink > 0.5)
        if found and truth and np.abs(np.subtract(found.box, truth)).max() < 0.2 * truth.side:
            pairs.append((frame_character(found.ink, _FRAME)[..., None], label))
    return Samples.of(pairs)


def _by_label(samples: Samples) -> dict[str, list[Array]]:
    groups: dict[str, list[Array]] = {}
    for tensor, label in zip(samples.tensors, samples.labels, strict=True):
        groups.setdefault(label, []).append(tensor)
    return {label: tensors[:150] for label, tensors in groups.items()}


def _omniglot_frames(sources: Sources, rng: Rng) -> dict[str, list[Array]]:
    return {
        name: [_framed(glyphs.distorted(path, rng), rng) for path in paths * 2]
        for name, paths in sources.omniglot.items()
    }


def _unlike(
    alphabets: dict[str, list[Array]], characters: Array, rng: Rng
) -> list[tuple[str, int]]:
    """The name and index of each foreign letter, but for those that often pass for a character."""
    places = [(name, index) for name, frames in alphabets.items() for index in range(len(frames))]
    alike = resembling(
        np.stack([alphabets[name][index] for name, index in places]), characters, rng
    )
    names = np.array([name for name, _ in places])
    twins = {name for name in alphabets if alike[names == name].mean() > 0.3}
    log.info("Left out as look-alikes: %s", ", ".join(sorted(twins)))
    return [
        place
        for place, similar in zip(places, alike, strict=True)
        if not similar and place[0] not in twins
    ]


def _with_rejects(
    train: Samples, validation: Samples, alphabets: dict[str, list[Array]], rng: Rng
) -> Material:
    characters = np.stack(train.tensors)
    rejects = [alphabets[name][index] for name, index in _unlike(alphabets, characters, rng)]
    rejects += list(noncharacters(characters, _FRAME, 14_000, rng))
    rejects = [rejects[index] for index in rng.permutation(len(rejects))]
    return Material(
        train, validation, noncharacters=rejects[800:], held_noncharacters=rejects[:800]
    )
