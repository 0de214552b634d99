"""Train `numbers` in two stages: on lines of every kind, then on those that it finds hard."""

import logging
from dataclasses import replace

import numpy as np

from edge import Card, Recognizer
from edge.imaging.arrays import Array
from edge.recognition.beam import UNKNOWN
from edge.recognition.frames import frame_line
from edge.recognition.reader import Prepared
from keras_handwriting.data.formats.ahcd import CREDIT as AHCD_CREDIT
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.presets.parts import (
    DIGITS,
    FRAME,
    SHAPE,
    drawn,
    framed,
    generated,
    preset_card,
    unlike,
)
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import OMNIGLOT_CREDIT, Sources
from keras_handwriting.recipes import RECIPES, muon
from keras_handwriting.store.models import find_model
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import digit_shapes, glyphs
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.lines import LineWriter, number_text
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.workflows.fit import complete

_WIDEST = 320
_HELD_OUT = 3000  # MNIST training digits, for validation
log = logging.getLogger(__name__)


def build(sources: Sources, run: Run, size: Size) -> None:
    rng = np.random.default_rng(0)
    credits = (MNIST_CREDIT, AHCD_CREDIT, OMNIGLOT_CREDIT)
    characters = preset_card(DIGITS, "lines generated from MNIST", *credits)
    card = replace(characters, labels=(*DIGITS, ".", "-"), task="line", rejects=False)
    bitmaps, labels = np.asarray(sources.mnist.images), sources.mnist.required_labels()
    letters = _letters(sources, characters, size, rng)
    writer, held_out = (
        LineWriter(bitmaps[part], labels[part], letters)
        for part in (slice(size(_HELD_OUT), None), slice(size(_HELD_OUT)))
    )
    held = _lines(held_out, size(2500), rng)
    is_word = np.array([UNKNOWN in label for label in held.labels])
    validation, words = (held.take(np.flatnonzero(mask)) for mask in (~is_word, is_word))

    def stage(run: Run, plan: Plan, train: Samples) -> None:
        complete(run, plan, Material(train, validation, held_noncharacters=words.tensors))

    first = Run(run.path / "first-stage")
    if not first.is_finished:
        stage(
            first,
            Plan(RECIPES["line"], card, SHAPE, epochs=size(6)),
            _lines(writer, size(64_000), rng),
        )
    rng = np.random.default_rng(1)
    gentle = replace(RECIPES["line"], optimizer=muon(0.0015), augmentation=0.65)
    train = _lines(writer, size(22_000), rng) + _hardest(
        writer, first.recognizer(), size(26_000), rng
    )
    stage(run, Plan(gentle, card, SHAPE, find_model(first.path), epochs=size(4)), train)


def _letters(sources: Sources, card: Card, size: Size, rng: Rng) -> list[Array]:
    """Pen paths of letters that are unlike any digit."""
    known = drawn(generated(digit_shapes.digit, DIGITS), size(3000), rng)
    known += samples_of(sources.mnist.take(range(size(3000))), card, SHAPE)[0]
    paths = {
        name: many * (4 if name.startswith("Latin") else 1)
        for name, many in sources.omniglot.items()
    }
    for bitmap, letter in zip(
        np.asarray(sources.ahcd.images)[::5], sources.ahcd.required_labels()[::5], strict=True
    ):
        paths.setdefault(letter, []).append(glyphs.traced(bitmap))
    frames = {name: [framed(path, rng) for path in many] for name, many in paths.items()}
    return [paths[name][index] for name, index in unlike(frames, np.stack(known.tensors), rng)]


def _lines(writer: LineWriter, count: int, rng: Rng) -> Samples:
    log.info("Writing %d lines", count)
    lines = (writer.framed(FRAME, rng) for _ in range(count))
    return Samples.of((line, text) for line, text in lines if line.shape[1] <= _WIDEST)


def _hardest(writer: LineWriter, model: Recognizer, count: int, rng: Rng) -> Samples:
    """Of four times as many lines of MNIST's bitmaps, those that `model` is least sure of."""
    log.info("Looking for %d hard lines", count)
    scored = []
    for _ in range(4 * count):
        text = number_text(rng, longest=7)
        line = frame_line(writer.pasted(text, rng), FRAME)[..., None]
        if line.shape[1] <= _WIDEST:
            reading = model.read_prepared(Prepared.of(line))
            scored.append(
                (reading.confidence * (reading.text.replace(" ", "") == text), line, text)
            )
    scored.sort(key=lambda one: one[0])
    return Samples.of((line, text) for _, line, text in scored[:count])
