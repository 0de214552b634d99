"""Samples that remind a model of what it knew while it is fine-tuned."""

import numpy as np

from edge.recognition.frames import Frame, frame_character
from keras_handwriting.data import load
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced
from keras_handwriting.store.models import StoredModel
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, pen
from keras_handwriting.synthetic.lines import LineWriter


def replay_samples(base: StoredModel, count: int) -> Samples:
    """A run's own samples. For a preset: generated shapes, and for digits MNIST's sample too."""
    if base.run:
        return base.run.samples("train")
    if base.card is None or base.preset is None:
        return Samples([], [])
    rng, frame = np.random.default_rng(0), base.card.frame or Frame()
    digits = load("mnist-sample").train
    if base.preset == "numbers":
        writer = LineWriter(np.asarray(digits.images), digits.required_labels())
        return Samples.of(writer.framed(frame, rng) for _ in range(count))
    real = Samples([], [])
    if base.preset == "digits":
        real = samples_of(
            digits.take(balanced(digits.required_labels(), count * 3 // 4)), base.card, ()
        )[0]
    shape = digit_shapes.digit if base.preset == "digits" else arabic_shapes.letter
    labels = rng.choice(base.card.labels, count - len(real)).tolist()
    frames = [
        frame_character(pen.draw_alone(shape(label, rng), rng), frame)[..., None]
        for label in labels
    ]
    return real + Samples(frames, labels)
