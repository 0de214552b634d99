"""What `digits` and `arabic` are trained on, and for how long."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from edge import Card
from edge.imaging.arrays import Array, bounds
from edge.inputs.images import Picture
from edge.layout.character import find_character
from edge.recognition.frames import frame_character
from keras_handwriting import models
from keras_handwriting.data import Examples
from keras_handwriting.data.formats.ahcd import CREDIT as AHCD_CREDIT
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import split_validation
from keras_handwriting.presets.parts import (
    DIGITS,
    FRAME,
    SHAPE,
    Writer,
    drawn,
    framed,
    generated,
    preset_card,
    unlike,
)
from keras_handwriting.presets.sources import HIJJA_CREDIT, OMNIGLOT_CREDIT, Sources
from keras_handwriting.recipes import RECIPES
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, glyphs, scenes
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.noncharacters import noncharacters
from keras_handwriting.training.course import Material
from keras_handwriting.training.planning import Plan

log = logging.getLogger(__name__)


def digits(sources: Sources) -> tuple[Plan, Material]:
    rng = np.random.default_rng(0)
    card = preset_card(
        DIGITS, "MNIST and generated digits", MNIST_CREDIT, AHCD_CREDIT, OMNIGLOT_CREDIT
    )
    shapes = generated(digit_shapes.digit, DIGITS)
    train, validation = _split(sources.mnist, card)
    train += drawn(shapes, 18_000, rng) + drawn(_with_specks(shapes), 3000, rng)
    train += _photographed(shapes, 8000, rng) + _photographed(_traced(sources.mnist), 4000, rng)
    validation += _photographed(shapes, 1000, rng)

    alphabets = _omniglot_frames(sources, rng) | _by_label(samples_of(sources.ahcd, card, SHAPE)[0])
    recipe = replace(RECIPES["default"], build=partial(models.small_cnn, widths=(32, 56, 80)))
    return Plan(recipe, card, SHAPE, epochs=6), _with_rejects(train, validation, alphabets, rng)


def arabic(sources: Sources) -> tuple[Plan, Material]:
    rng = np.random.default_rng(0)
    credits = (AHCD_CREDIT, HIJJA_CREDIT, MNIST_CREDIT, OMNIGLOT_CREDIT)
    card = preset_card(tuple(LETTERS), "AHCD, Hijja and generated letters", *credits)
    adults, validation = _split(sources.ahcd, card)
    train = adults + adults + samples_of(sources.hijja, card, SHAPE)[0]
    traced, shapes = _traced(sources.ahcd), generated(arabic_shapes.letter, card.labels)
    train += drawn(traced, 7000, rng) + drawn(shapes, 9000, rng)
    train += drawn(_worn(traced), 4000, rng) + drawn(_worn(shapes), 4000, rng)
    train += _photographed(traced, 3000, rng) + _photographed(shapes, 2000, rng)

    numerals = _by_label(samples_of(sources.mnist.take(range(3000)), card, SHAPE)[0])
    del numerals["6"], numerals["8"]  # with a small or open loop, they are how some write ه
    alphabets = _omniglot_frames(sources, rng) | numerals
    return Plan(RECIPES["default"], card, SHAPE, epochs=6), _with_rejects(
        train, validation, alphabets, rng
    )


def _split(examples: Examples, card: Card) -> tuple[Samples, Samples]:
    train, validation = _parts(examples)
    return samples_of(train, card, SHAPE)[0], samples_of(validation, card, SHAPE)[0]


def _parts(examples: Examples) -> tuple[Examples, Examples]:
    train, validation = split_validation(examples.required_labels(), examples.writers, 0.05, seed=0)
    return examples.take(train), examples.take(validation)


def _with_specks(write: Writer) -> Writer:
    """Stray dots say nothing about a digit."""

    def specked(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        places = rng.normal(0, 0.4, (rng.integers(1, 3), 2))
        specks = [glyphs.stroke([place, place + rng.normal(0, 0.04, 2)]) for place in places]
        return glyphs.normalised(np.concatenate([path, *specks])), label

    return specked


def _worn(write: Writer) -> Writer:
    """Scans break thin strokes, and the crumbs that this leaves are not a letter's dots."""

    def worn(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        return glyphs.broken(path, rng), label

    return worn


def _traced(examples: Examples) -> Writer:
    """Writes the training part of `examples` again, for any pen."""
    train = _parts(examples)[0]

    def write(rng: Rng) -> tuple[Array, str]:
        index = int(rng.integers(len(train)))
        return glyphs.traced(np.asarray(train.images[index])), train.required_labels()[index]

    return write


def _photographed(write: Writer, count: int, rng: Rng) -> Samples:
    """Frames with the finder's own flaws, from the scenes in which it found the character."""
    log.info("Photographing %d characters", count)
    pairs = []
    for _ in range(count):
        path, label = write(rng)
        scene = scenes.character_scene(path, rng, (96, 96))
        found, truth = find_character(Picture(scene.photo)), bounds(scene.ink > 0.5)
        if found and truth and np.abs(np.subtract(found.box, truth)).max() < 0.2 * truth.side:
            pairs.append((frame_character(found.ink, FRAME)[..., None], label))
    return Samples.of(pairs)


def _by_label(samples: Samples) -> dict[str, list[Array]]:
    groups: dict[str, list[Array]] = {}
    for tensor, label in zip(samples.tensors, samples.labels, strict=True):
        groups.setdefault(label, []).append(tensor)
    return {label: tensors[:150] for label, tensors in groups.items()}


def _omniglot_frames(sources: Sources, rng: Rng) -> dict[str, list[Array]]:
    return {
        name: [framed(glyphs.distorted(path, rng), rng) for path in paths * 2]
        for name, paths in sources.omniglot.items()
    }


def _with_rejects(
    train: Samples, validation: Samples, alphabets: dict[str, list[Array]], rng: Rng
) -> Material:
    characters = np.stack(train.tensors)
    rejects = [alphabets[name][index] for name, index in unlike(alphabets, characters, rng)]
    rejects += list(noncharacters(characters, FRAME, 14_000, rng))
    rejects = [rejects[index] for index in rng.permutation(len(rejects))]
    return Material(
        train, validation, noncharacters=rejects[800:], held_noncharacters=rejects[:800]
    )
