"""Train the page network on generated pages."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import Any

import keras
import numpy as np
from keras import ops
from PIL import Image

from converters.tflite import quantize
from edge.imaging.arrays import Array
from edge.layout.maps import MAPS, contrasts
from edge.outputs.files import replacing
from keras_handwriting.backend import fastest_dtype
from keras_handwriting.data.batches import Batch
from keras_handwriting.models.page import page_cnn
from keras_handwriting.optimizers import ConvolutionMuon, Ramp
from keras_handwriting.presets.page_stock import page_stock
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.presets.text_sources import TextSources
from keras_handwriting.store.copies import copy_weights, uncompiled
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pages.photos import photo_of
from keras_handwriting.synthetic.pages.sheets import Stock, written_sheet
from keras_handwriting.synthetic.pages.truth import IGNORED, true_maps
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing.written import weighted
from keras_handwriting.training.loop import train
from keras_handwriting.training.networks import compute_in

# Batches of (count, height, width). Small ones are all edge, as a much reduced picture is.
_SHAPES = {(10, 176, 272): 2.5, (24, 96, 160): 1.3, (48, 56, 88): 1.5, (64, 32, 48): 1.0}
_HEIGHTS = {(1.5, 7): 1.0, (7, 12): 1.2, (12, 48): 7, (48, 260): 2.2}
_SMALL_SIDE = 9
_EPOCHS, _STEPS = 60, 250
_WEIGHTS = {
    "core": 6.0,
    "printed": 0.6,
    "struck": 0.5,
    "sideways": 2.0,
    "body": 2.0,
    "covered": 3.0,
}
_DOUBT = 0.001  # keeps the logits within a range that int8 resolves well
log = logging.getLogger(__name__)


def build(sources: Sources, run: Run, size: Size) -> None:
    """Write the network as the run's `.tflite` file. It has no card: `edge` fixes its input."""
    keras.utils.set_random_seed(0)
    log.info("Writing the lines that the pages are made of")
    stock = page_stock(TextSources(sources.folder), size)
    model, epochs, steps = page_cnn(), size(_EPOCHS), size(_STEPS)
    learner, dtype = uncompiled(model), fastest_dtype()
    compute_in(learner, dtype)
    rate = Ramp(0.004, 0, epochs * steps, warmup=60)
    learner.compile(ConvolutionMuon(rate, 0.05, dtype, global_clipnorm=2.0), _loss)
    batches = partial(_batches, stock)
    train(learner, batches, epochs=epochs, steps=steps, seed=0, checkpoint=run.checkpoint_file)
    copy_weights(learner, model)
    deliver(model, stock, run, size)


def deliver(model: keras.Model, stock: Stock, run: Run, size: Size) -> None:
    rng = np.random.default_rng(0)
    samples = np.stack([example(stock, (128, 192), rng)[0] for _ in range(size(300))])
    with replacing(run.keras_file) as scratch:
        model.save(scratch)
    with replacing(run.tflite_file) as scratch:
        scratch.write_bytes(quantize(model, samples))


def example(stock: Stock, shape: tuple[int, int], rng: Rng) -> tuple[Array, Array]:
    """The network's input for a generated photo, and its true maps."""
    height = log_uniform(rng, *weighted(rng, _HEIGHTS))
    if rng.random() < _SMALL_SIDE / min(shape):  # most small pictures are pages seen from afar
        height = log_uniform(rng, 1.5, 12)
    sheet = written_sheet(stock, max(shape) + 24, height, rng)
    photo = photo_of(sheet, shape, height, rng)
    return contrasts(Image.fromarray(photo.grey)), true_maps(photo, sheet.places)


def _batches(stock: Stock, rng: Rng) -> Iterator[Batch]:
    while True:
        count, height, width = weighted(rng, _SHAPES)
        inputs, maps = zip(
            *(example(stock, (height, width), rng) for _ in range(count)), strict=True
        )
        blocks = np.stack(maps).reshape(count, height // 8, 2, width // 8, 2, -1).swapaxes(2, 3)
        yield np.stack(inputs).astype(np.float32), blocks.reshape(*blocks.shape[:3], -1)


def _loss(truth: Any, outputs: Any) -> Any:
    """Each map's mean error over the cells where it counts."""
    truth, outputs = (
        ops.reshape(ops.cast(one, "float32"), (-1, len(MAPS))) for one in (truth, outputs)
    )
    counts = ops.cast(truth > IGNORED, "float32")
    surprise = ops.softplus(outputs) - outputs * ops.clip(truth, _DOUBT, 1 - _DOUBT)
    is_chance = np.array([name in _WEIGHTS for name in MAPS])
    errors = ops.where(is_chance, surprise, ops.abs(outputs - truth)) * counts
    weights = np.array([_WEIGHTS.get(name, 0.15) for name in MAPS], np.float32)
    return ops.sum(weights * ops.sum(errors, axis=0) / (ops.sum(counts, axis=0) + 100))
