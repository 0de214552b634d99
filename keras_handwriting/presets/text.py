"""What `text` is trained on, and for how long."""

import logging

import keras

from edge import Card
from edge.runtime.card import TextFormat
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.models.text import text_cnn
from keras_handwriting.presets import alignment, text_mix
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.presets.stages import Stage, deliver_lines, train_in_stages
from keras_handwriting.presets.text_sources import CREDIT, TextSources
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic.writing.strips import Source

FORMAT = TextFormat(language_weight=0.5)
CARD = Card(
    tuple(text_mix.ALPHABET), "line", data="real and generated lines", credit=CREDIT, text=FORMAT
)
SHAPE = (FORMAT.height, 640, 1)
_STRIPS = 24
_RATE = 0.002
_WATCHED = 200  # lines of each collection
log = logging.getLogger(__name__)


def build(sources: Sources, run: Run, size: Size) -> None:
    texts = TextSources(sources.folder)
    held = {name: samples_of(some, CARD, SHAPE)[0] for name, some in texts.held_out.items()}
    del held["weather-cells"]  # their labels are values, and not what is written
    lines = text_mix.text_lines(texts)

    def with_alignment(model: keras.Model) -> dict[Source, float]:
        log.info("Finding the characters in the real lines")
        writers = {
            name: alignment.pieces_by_writer(model, CARD.labels, texts.lines[name])
            for name in text_mix.SPLICED
        }
        cells = alignment.legible_cells(model, CARD.labels, texts.lines["weather-cells"])
        return lines | text_mix.spliced_lines(texts, writers) | text_mix.cells(cells, 3)

    def gently(model: keras.Model) -> dict[Source, float]:
        return text_mix.gentler(with_alignment(model))

    stages = (
        Stage(lambda model: lines, size(2500), _RATE, _RATE),
        Stage(with_alignment, size(750), _RATE, _RATE),
        Stage(gently, size(2000), _RATE, 0),
        Stage(gently, size(15_000), 0.7 * _RATE, 0),
    )
    keras.utils.set_random_seed(0)
    model = text_cnn(SHAPE, CARD.outputs)
    watched = {name: samples.some(size(_WATCHED)) for name, samples in held.items()}
    strips = (size(_STRIPS), *SHAPE[:2])
    history = train_in_stages(model, CARD.labels, stages, strips, watched, run.path)

    deliver_lines(run, CARD, model, history, lines, sum(held.values(), Samples([], [])), size)
