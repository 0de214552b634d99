"""Samples that remind a preset of what it knew while it is fine-tuned."""

import string
from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

from edge import Card
from edge.imaging.arrays import Array
from edge.recognition.frames import frame_character, frame_line
from edge.recognition.grey_frame import frame_crop
from edge.recognition.language import LANGUAGE_FILE, shared_ngram
from edge.runtime.card import Frame, TextFormat
from keras_handwriting.data import load
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, pen
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.glyph_hand import GlyphHand, glyphs_of
from keras_handwriting.synthetic.writing.lines import written_by
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.strips import Source
from keras_handwriting.synthetic.writing.texts import number
from keras_handwriting.synthetic.writing.written import pick, weighted

_COMMON = string.ascii_letters + " .,'éèàüöäß"


def digits(card: Card, count: int) -> Samples:
    """Three quarters from MNIST's sample, and the rest generated."""
    mnist = load("mnist-sample").train
    real = samples_of(mnist.take(balanced(mnist.required_labels(), count * 3 // 4)), card, ())[0]
    return real + _drawn(digit_shapes.digit, card, count - len(real))


def arabic_letters(card: Card, count: int) -> Samples:
    return _drawn(arabic_shapes.letter, card, count)


def text(card: Card, count: int) -> Samples:
    """The sentences come from the language model, since no text ships with the package."""
    language = shared_ngram(LANGUAGE_FILE, 1)
    common = [symbol for symbol in card.labels if symbol in _COMMON]

    def prose(rng: Rng) -> str:
        state, line = language.start, ""
        for _ in range(rng.integers(8, 36)):
            steps = {symbol: language.step(state, symbol) for symbol in common}
            line += weighted(rng, {symbol: factor for symbol, (factor, _) in steps.items()})
            state = steps[line[-1]][1]
        return line.upper() if rng.random() < 0.1 else line

    def rare(rng: Rng) -> str:
        return "".join(pick(rng, card.labels) for _ in range(rng.integers(3, 12)))

    sources = {written_by(PenHand, prose): 14.0, written_by(PenHand, rare): 2}
    return _written(sources | _entries(), card, count)


def numbers(card: Card, count: int) -> Samples:
    return _written(_entries(), card, count)


def inked_numbers(card: Card, count: int) -> Samples:
    rng, frame, sources = np.random.default_rng(0), card.frame or Frame(), _entries(combs=0)
    lines = (weighted(rng, sources)(rng) for _ in range(count))
    return Samples.of(
        (frame_line(line.ink / np.float32(255), frame)[..., None], line.label.replace(" ", ""))
        for line in lines
    )


def _entries(combs: float = 0.07) -> dict[Source, float]:
    glyphs = glyphs_of(load("mnist-sample").train)
    real = written_by(partial(GlyphHand, glyphs), number, combs=combs)
    return {real: 3, written_by(PenHand, number, combs=combs): 2}


def _written(sources: dict[Source, float], card: Card, count: int) -> Samples:
    """Clean, since training photographs them as it does the user's lines."""
    rng, format = np.random.default_rng(0), card.text or TextFormat()
    lines = (weighted(rng, sources)(rng) for _ in range(count))
    return Samples.of(
        (frame_crop(Image.fromarray(255 - line.ink), format), line.label) for line in lines
    )


def _drawn(shape: Callable[[str, Rng], Array], card: Card, count: int) -> Samples:
    rng, frame = np.random.default_rng(0), card.frame or Frame()
    return Samples.of(
        (frame_character(pen.draw_alone(shape(label, rng), rng), frame)[..., None], label)
        for label in rng.choice(card.labels, count).tolist()
    )
