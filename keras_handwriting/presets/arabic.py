"""What `arabic` is trained on, and for how long."""

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.data.formats.ahcd import CREDIT as AHCD_CREDIT
from keras_handwriting.data.formats.ahcd import LETTERS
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
from keras_handwriting.presets.parts import SHAPE, Writer, drawn, generated, preset_card
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import HIJJA_CREDIT, OMNIGLOT_CREDIT, Sources
from keras_handwriting.recipes import RECIPES
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import arabic_shapes, glyphs
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.tasks.plan import Plan
from keras_handwriting.workflows.delivery import complete


def build(sources: Sources, run: Run, size: Size) -> None:
    rng = np.random.default_rng(0)
    credits = (AHCD_CREDIT, HIJJA_CREDIT, MNIST_CREDIT, OMNIGLOT_CREDIT)
    card = preset_card(tuple(LETTERS), "AHCD, Hijja and generated letters", *credits)
    adults, validation = framed_split(sources.ahcd, card)
    train = adults + adults + samples_of(sources.hijja, card, SHAPE)[0]
    traced, shapes = traced_writer(adults), generated(arabic_shapes.letter, card.labels)
    train += drawn(traced, size(7000), rng) + drawn(shapes, size(9000), rng)
    train += drawn(_worn(traced), size(4000), rng) + drawn(_worn(shapes), size(4000), rng)
    train += photographed(traced, size(3000), rng) + photographed(shapes, size(2000), rng)

    numerals = by_label(samples_of(sources.mnist.take(range(size(3000))), card, SHAPE)[0])
    del numerals["6"], numerals["8"]  # with a small or open loop, they are how some write ه
    alphabets = omniglot_frames(sources, rng) | numerals
    plan = Plan(RECIPES["default"], card, SHAPE, epochs=size(6))
    complete(run, plan, with_rejects(train, validation, alphabets, [], size, rng))


def _worn(write: Writer) -> Writer:
    """Scans break thin strokes, and the crumbs that this leaves are not a letter's dots."""

    def worn(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        return glyphs.broken(path, rng), label

    return worn
