"""What `digits` is trained on, and for how long."""

from dataclasses import replace
from functools import partial

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting import models
from keras_handwriting.data.formats.ahcd import CREDIT as AHCD_CREDIT
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.data.samples import samples_of
from keras_handwriting.presets.characters import (
    by_label,
    framed_split,
    omniglot_frames,
    photographed,
    traced_writer,
    with_rejects,
)
from keras_handwriting.presets.parts import DIGITS, SHAPE, Writer, drawn, generated, preset_card
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import OMNIGLOT_CREDIT, Sources
from keras_handwriting.recipes import RECIPES
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import digit_shapes, glyphs
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.tasks.plan import Plan
from keras_handwriting.workflows.fit import complete


def build(sources: Sources, run: Run, size: Size) -> None:
    rng = np.random.default_rng(0)
    card = preset_card(
        DIGITS, "MNIST and generated digits", MNIST_CREDIT, AHCD_CREDIT, OMNIGLOT_CREDIT
    )
    shapes = generated(digit_shapes.digit, DIGITS)
    train, validation = framed_split(sources.mnist, card)
    train += drawn(shapes, size(18_000), rng) + drawn(_with_specks(shapes), size(3000), rng)
    train += photographed(shapes, size(8000), rng) + photographed(
        traced_writer(sources.mnist), size(4000), rng
    )
    validation += photographed(shapes, size(1000), rng)

    alphabets = omniglot_frames(sources, rng) | by_label(samples_of(sources.ahcd, card, SHAPE)[0])
    recipe = replace(RECIPES["default"], build=partial(models.small_cnn, widths=(32, 56, 80)))
    plan = Plan(recipe, card, SHAPE, epochs=size(6))
    complete(run, plan, with_rejects(train, validation, alphabets, size, rng))


def _with_specks(write: Writer) -> Writer:
    """Stray dots say nothing about a digit."""

    def specked(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        places = rng.normal(0, 0.4, (rng.integers(1, 3), 2))
        specks = [glyphs.stroke([place, place + rng.normal(0, 0.04, 2)]) for place in places]
        return glyphs.normalised(np.concatenate([path, *specks])), label

    return specked
