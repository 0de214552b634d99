"""Samples that remind a preset of what it knew while it is fine-tuned."""

from collections.abc import Callable

import numpy as np

from edge import Card
from edge.imaging.arrays import Array
from edge.recognition.frames import frame_character
from edge.runtime.card import Frame
from keras_handwriting.data import load
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, pen
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.lines import LineWriter


def digits(card: Card, count: int) -> Samples:
    """Three quarters from MNIST's sample, and the rest generated."""
    mnist = load("mnist-sample").train
    real = samples_of(mnist.take(balanced(mnist.required_labels(), count * 3 // 4)), card, ())[0]
    return real + _drawn(digit_shapes.digit, card, count - len(real))


def arabic_letters(card: Card, count: int) -> Samples:
    return _drawn(arabic_shapes.letter, card, count)


def number_lines(card: Card, count: int) -> Samples:
    rng, mnist = np.random.default_rng(0), load("mnist-sample").train
    writer = LineWriter(np.asarray(mnist.images), mnist.required_labels())
    return Samples.of(writer.framed(card.frame or Frame(), rng) for _ in range(count))


def _drawn(shape: Callable[[str, Rng], Array], card: Card, count: int) -> Samples:
    rng, frame = np.random.default_rng(0), card.frame or Frame()
    return Samples.of(
        (frame_character(pen.draw_alone(shape(label, rng), rng), frame)[..., None], label)
        for label in rng.choice(card.labels, count).tolist()
    )
