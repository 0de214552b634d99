"""Training material for the presets that read one character."""

import logging
from dataclasses import replace

import numpy as np

from edge import Card
from edge.imaging.arrays import Array
from edge.imaging.boxes import bounds
from edge.imaging.picture import Picture
from edge.layout.character import find_character
from edge.recognition.frames import frame_character
from keras_handwriting.data import Examples
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import split_validation
from keras_handwriting.presets.parts import (
    FRAME,
    SHAPE,
    Writer,
    framed,
    unlike,
)
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.recipes import RECIPES, muon
from keras_handwriting.store.backbone import on_backbone
from keras_handwriting.synthetic import glyphs, scenes
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.noncharacters import noncharacters
from keras_handwriting.tasks.plan import Material

RECIPE = replace(RECIPES["default"], build=on_backbone, optimizer=muon(0.003), batch_size=128)
log = logging.getLogger(__name__)


def framed_split(examples: Examples, card: Card) -> tuple[Samples, Samples]:
    train, validation = training_parts(examples)
    return samples_of(train, card, SHAPE)[0], samples_of(validation, card, SHAPE)[0]


def training_parts(examples: Examples) -> tuple[Examples, Examples]:
    train, validation = split_validation(examples.required_labels(), examples.writers, 0.05, seed=0)
    return examples.take(train), examples.take(validation)


def traced_writer(train: Samples) -> Writer:
    """Writes framed characters again, for any pen."""

    def write(rng: Rng) -> tuple[Array, str]:
        index = int(rng.integers(len(train)))
        return glyphs.traced(train.tensors[index][..., 0]), train.labels[index]

    return write


def photographed(write: Writer, count: int, rng: Rng) -> Samples:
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


def by_label(samples: Samples) -> dict[str, list[Array]]:
    groups: dict[str, list[Array]] = {}
    for tensor, label in zip(samples.tensors, samples.labels, strict=True):
        groups.setdefault(label, []).append(tensor)
    return {label: tensors[:150] for label, tensors in groups.items()}


def omniglot_frames(sources: Sources, rng: Rng) -> dict[str, list[Array]]:
    return {
        name: [framed(glyphs.distorted(path, rng), rng) for path in paths * 2]
        for name, paths in sources.omniglot.items()
    }


def with_rejects(
    train: Samples,
    validation: Samples,
    alphabets: dict[str, list[Array]],
    others: list[Array],
    size: Size,
    rng: Rng,
) -> Material:
    """`others` are rejected even if they resemble a character."""
    characters = np.stack(train.tensors)
    rejects = [alphabets[name][index] for name, index in unlike(alphabets, characters, rng)]
    rejects += [*noncharacters(characters, FRAME, size(12_000), rng), *others]
    rejects = [rejects[index] for index in rng.permutation(len(rejects))]
    held = size(800)
    return Material(
        train, validation, noncharacters=rejects[held:], held_noncharacters=rejects[:held]
    )
