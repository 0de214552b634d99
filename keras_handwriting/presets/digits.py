"""What `digits` is trained on, and for how long."""

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced
from keras_handwriting.presets.characters import (
    RECIPE,
    by_label,
    framed_split,
    omniglot_frames,
    photographed,
    traced_writer,
    training_parts,
    with_rejects,
)
from keras_handwriting.presets.parts import (
    DIGITS,
    FRAME,
    SHAPE,
    Writer,
    drawn,
    generated,
    preset_card,
)
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import OMNIGLOT_CREDIT, Sources
from keras_handwriting.store import backbone
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, glyphs, spoiled
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.written import pick
from keras_handwriting.tasks.character import binarised_copies
from keras_handwriting.tasks.plan import Plan
from keras_handwriting.workflows.delivery import complete

_FROM_MNIST = 30_000  # so that its one style does not outweigh the others
_OTHERS_CREDIT = (
    "digits by Schroeder and contributors (CC0) and by wblachowski (MIT); capitals from "
    "CrowdFlower (CC0)"
)


def build(sources: Sources, run: Run, size: Size) -> None:
    rng = np.random.default_rng(0)
    card = preset_card(
        DIGITS,
        "MNIST, other real digits and generated ones",
        MNIST_CREDIT,
        _OTHERS_CREDIT,
        OMNIGLOT_CREDIT,
        backbone.CREDIT,
    )
    shapes = generated(digit_shapes.digit, DIGITS)
    mnist = sources.mnist.take(balanced(sources.mnist.required_labels(), _FROM_MNIST))
    symbols = sources.characters("symbols")
    is_digit = np.isin(symbols.required_labels(), DIGITS)
    digits, pluses = (symbols.take(np.flatnonzero(one).tolist()) for one in (is_digit, ~is_digit))
    sets = (mnist, sources.characters("swiss-digits"), digits)
    parts = [framed_split(one, card) for one in sets]
    train, validation = (sum(side, Samples([], [])) for side in zip(*parts, strict=True))
    train += drawn(shapes, size(16_000), rng) + drawn(_with_specks(shapes), size(3000), rng)
    train += binarised_copies(training_parts(mnist)[0], size(3000), FRAME, rng)
    writers = (shapes, traced_writer(parts[0][0]), traced_writer(parts[1][0]))
    for write, count in zip(writers, (5000, 1500, 2500), strict=True):
        train += photographed(write, size(count), rng)
    validation += photographed(shapes, size(1000), rng)

    def spoil(rng: Rng) -> tuple[Array, str]:
        return spoiled.any_way(lambda rng: pick(rng, writers)(rng)[0], rng), ""

    others = drawn(spoil, size(9000), rng) + photographed(spoil, size(1500), rng)
    others += drawn(lambda rng: (spoiled.box(rng, least_shake=0), ""), size(500), rng)
    letters = drawn(generated(arabic_shapes.letter, tuple(LETTERS)), size(3000), rng)
    for examples in (sources.characters("capitals"), sources.characters("signs"), pluses):
        letters += samples_of(examples, card, SHAPE)[0]
    alphabets = omniglot_frames(sources, rng) | by_label(letters)
    plan = Plan(RECIPE, card, SHAPE, epochs=size(4))
    complete(run, plan, with_rejects(train, validation, alphabets, others.tensors, size, rng))


def _with_specks(write: Writer) -> Writer:
    """Stray dots say nothing about a digit, unless they stand where a point before it would."""

    def specked(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        places = rng.normal(0, 0.4, (rng.integers(1, 3), 2))
        places[(places[:, 0] < path[:, 0].min()) & (places[:, 1] > 0.1), 1] *= -1
        specks = [glyphs.stroke([place, place + rng.normal(0, 0.04, 2)]) for place in places]
        return glyphs.normalised(np.concatenate([path, *specks])), label

    return specked
