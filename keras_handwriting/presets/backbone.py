"""Pretrain the network that new alphabets start from, on thousands of letters of many scripts."""

import logging
import string
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import keras
import numpy as np

from edge.imaging.arrays import Array
from edge.outputs.files import replacing
from edge.recognition.frames import frame_character
from keras_handwriting import augmentation
from keras_handwriting.data.batches import Batch, shuffled
from keras_handwriting.models.modern import ALPHABET_WIDTHS, small_cnn
from keras_handwriting.optimizers import ConvolutionMuon, warm_cosine
from keras_handwriting.presets.parts import FRAME, SHAPE
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.presets.text_sources import TextSources
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import alphabets, glyphs, pen
from keras_handwriting.synthetic.alphabets import Letter
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.wear import binarised
from keras_handwriting.synthetic.writing.written import pick
from keras_handwriting.training.loop import train

HELD_ALPHABET = "Balinese"  # of Omniglot: never trained on, so that it can stand for a new one
_BATCH = 128
_EPOCH = 500  # steps
_TURNS = 8  # a real letter is another letter when it is turned or mirrored
# Their capitals look the same in a frame.
_LATIN = [one for one in string.ascii_letters if one not in "ckmopsuvwxzl"]
log = logging.getLogger(__name__)


class _Stock(NamedTuple):
    """Frames of letters that are numbered from 0, and how many of them a batch takes."""

    frames: Array
    letters: Array
    taken: int
    turns: int = 1

    @property
    def classes(self) -> int:
        return (int(self.letters.max()) + 1) * self.turns


def build(sources: Sources, run: Run, size: Size) -> None:
    """Write the network without its head, as the run's float model."""
    keras.utils.set_random_seed(0)
    stocks = _stocks(sources, size, np.random.default_rng(0))
    firsts = np.cumsum([0, *(stock.classes for stock in stocks)])
    log.info("%d letters in %d frames", firsts[-1], sum(len(stock.frames) for stock in stocks))

    def batches(rng: Rng) -> Iterator[Batch]:
        streams = [shuffled(len(stock.frames), stock.taken, rng) for stock in stocks]
        while True:
            frames, classes = list[Array](), []
            for stock, stream, first in zip(stocks, streams, firsts, strict=False):
                chosen, turns = next(stream), rng.integers(stock.turns, size=stock.taken)
                frames += map(_turned, stock.frames[chosen], turns.tolist())
                classes.append(first + stock.letters[chosen] * stock.turns + turns)
            yield augmentation.handwriting(np.stack(frames), rng), np.concatenate(classes)

    model, epochs, steps = (
        small_cnn(SHAPE, int(firsts[-1]), ALPHABET_WIDTHS),
        size(16),
        size(_EPOCH),
    )
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(ConvolutionMuon(warm_cosine(0.007, epochs * steps), 0.05), loss)
    train(model, batches, epochs=epochs, steps=steps, seed=0, checkpoint=run.checkpoint_file)
    with replacing(run.keras_file) as scratch:
        keras.Model(model.input, model.layers[-1].input, name="backbone").save(scratch)


def _stocks(sources: Sources, size: Size, rng: Rng) -> list[_Stock]:
    texts = TextSources(sources.folder)
    drawn = [some for name, some in sources.omniglot.items() if not name.startswith(HELD_ALPHABET)]
    drawn = [[path[::2] for path in some] for some in drawn]
    simple = sorted(drawn, key=lambda some: sum(map(len, some)))[: len(drawn) // 2 + 1]
    pairs = [
        partial(alphabets.joined, pick(rng, simple), pick(rng, simple), rng.random() < 0.4)
        for _ in range(size(400))
    ]
    printed = alphabets.of_fonts(texts.script_fonts, size(20), rng)
    return [
        _Stock(*_written([partial(_one_of, some) for some in drawn], size(80), rng), 34, _TURNS),
        _Stock(*_framed(_latin(texts, size, rng), rng), 24, _TURNS),
        _Stock(*_written(printed, size(14), rng), 40),
        _Stock(*_written(alphabets.invented(size(800), rng), size(24), rng), 20),
        _Stock(*_written(pairs, size(24), rng), 10),
    ]


def _latin(texts: TextSources, size: Size, rng: Rng) -> Iterator[list[Array]]:
    """Real digits and capitals, and the letters of handwriting fonts."""
    for symbol in (*string.digits[1:9], *_LATIN):
        real = [
            one
            for writer in (*texts.digit_writers, texts.capitals)
            for one in writer.get(symbol, ())[:60]
        ]
        inks = [pick(rng, real) for _ in range(size(350) if real else 0)]
        for font in texts.handwriting_fonts:
            with suppress(LookupError):
                inks.append(font.draw(symbol).ink)
        yield [ink / np.float32(255) for ink in inks]


def _one_of(paths: Sequence[Array], rng: Rng) -> Array:
    return glyphs.distorted(pick(rng, paths), rng, amount=0.6)


def _written(letters: Sequence[Letter], each: int, rng: Rng) -> tuple[Array, Array]:
    def ink(letter: Letter) -> Array:
        side = int(rng.integers(26, 50))
        return pen.draw(
            letter(rng) * 0.8 * side + side / 2,
            side * pen.log_uniform(rng, 0.03, 0.1),
            (side, side),
        )

    return _framed(([ink(letter) for _ in range(each)] for letter in letters), rng)


def _framed(letters: Iterable[list[Array]], rng: Rng) -> tuple[Array, Array]:
    frames, numbers = [], []
    for number, inks in enumerate(letters):
        worn = (binarised(ink, rng) if rng.random() < 0.15 else ink for ink in inks)
        frames += [frame_character(ink, FRAME)[..., None] for ink in worn]
        numbers += [number] * len(inks)
    return np.stack(frames), np.array(numbers)


def _turned(frame: Array, way: int) -> Array:
    return np.rot90(frame[:, ::-1] if way >= 4 else frame, way)
