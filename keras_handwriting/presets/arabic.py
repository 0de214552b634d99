"""What `arabic` is trained on, and for how long."""

import re

import numpy as np

from edge import Card
from edge.imaging.arrays import Array
from keras_handwriting.data import Examples
from keras_handwriting.data.formats.ahcd import CREDIT as AHCD_CREDIT
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced
from keras_handwriting.presets.characters import (
    RECIPE,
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
from keras_handwriting.presets.sources import HIJJA_CREDIT, OMNIGLOT_CREDIT, Sources
from keras_handwriting.store import backbone
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, glyphs, spoiled
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.noncharacters import resembling
from keras_handwriting.tasks.character import binarised_copies
from keras_handwriting.tasks.plan import Plan
from keras_handwriting.workflows.delivery import complete

_ISOLATED = re.compile(r"/(\d+\.1|26\.4)/")  # Hijja's folders of letters that stand alone
_JOINED_SHARE = 0.2  # a joined form often looks like another letter standing alone


def build(sources: Sources, run: Run, size: Size) -> None:
    rng = np.random.default_rng(0)
    credits = (AHCD_CREDIT, HIJJA_CREDIT, MNIST_CREDIT, OMNIGLOT_CREDIT, backbone.CREDIT)
    card = preset_card(tuple(LETTERS), "AHCD, Hijja and generated letters", *credits)
    adults, validation = framed_split(sources.ahcd, card)
    children = samples_of(_mostly_isolated(sources.hijja, rng), card, SHAPE)[0]
    train = adults + adults + children
    train += binarised_copies(training_parts(sources.ahcd)[0], size(12_000), FRAME, rng)
    traced, shapes = traced_writer(adults), generated(arabic_shapes.letter, card.labels)
    train += drawn(traced, size(6000), rng) + drawn(shapes, size(8000), rng)
    train += drawn(_worn(traced), size(5000), rng) + drawn(_worn(shapes), size(4000), rng)
    train += photographed(traced, size(2000), rng) + photographed(shapes, size(1200), rng)

    others = _numerals(sources, card, train, size, rng)
    others += drawn(
        lambda rng: (spoiled.crossed_out(shapes(rng)[0], rng), ""), size(1500), rng
    ).tensors
    plan = Plan(RECIPE, card, SHAPE, epochs=size(5))
    alphabets = omniglot_frames(sources, rng)
    complete(run, plan, with_rejects(train, validation, alphabets, others, size, rng))


def _mostly_isolated(hijja: Examples, rng: Rng) -> Examples:
    return hijja.take(
        [
            index
            for index in range(len(hijja))
            if _ISOLATED.search(hijja.name(index)) or rng.random() < _JOINED_SHARE
        ]
    )


def _numerals(sources: Sources, card: Card, letters: Samples, size: Size, rng: Rng) -> list[Array]:
    """A plain 1 is an alif, and a round 0 a ه. Other digits are none, however alike."""
    digits = generated(digit_shapes.digit, DIGITS)
    found = drawn(digits, size(2500), rng) + photographed(digits, size(800), rng)
    for real in (sources.mnist, sources.characters("swiss-digits")):
        some = real.take(balanced(real.required_labels(), size(2500)))
        found += samples_of(some, card, SHAPE)[0]
    frames, labels = np.stack(found.tensors), np.array(found.labels)
    is_letter = np.isin(labels, ["0", "1"]) & resembling(frames, np.stack(letters.tensors), rng)
    return list(frames[~is_letter])


def _worn(write: Writer) -> Writer:
    """Scans break thin strokes, and the crumbs that this leaves are not a letter's dots."""

    def worn(rng: Rng) -> tuple[Array, str]:
        path, label = write(rng)
        return glyphs.broken(path, rng), label

    return worn
