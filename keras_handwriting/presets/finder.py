"""Train the ink finder on generated scenes."""

import logging
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
from keras import ops

from converters.tflite import quantize
from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.ink.finder import PAPER, against_paper
from edge.outputs.files import replacing
from keras_handwriting.data.batches import Batch
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.models.finder import ink_finder
from keras_handwriting.optimizers import ConvolutionMuon, warm_cosine
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, glyphs, scenes, spoiled
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.training.loop import train

_SIZE = 96
_BATCH = 16
_LONELY = 0.15  # the share of ink around a stroke
log = logging.getLogger(__name__)


def build(sources: Sources, run: Run, size: Size) -> None:
    """Write the finder as the run's `.tflite` file. It has no card: `edge` fixes its input."""
    real_glyphs, scene_count, epochs = sources.pen_paths(), size(40_000), size(6)
    rng = np.random.default_rng(0)
    keras.utils.set_random_seed(0)
    log.info("Generating %d scenes", scene_count)
    photos = np.full((scene_count, _SIZE, _SIZE, 3), PAPER, np.uint8)
    inks = np.zeros((scene_count, _SIZE, _SIZE), np.uint8)
    for photo, ink in zip(photos, inks, strict=True):
        _fill(photo, ink, real_glyphs, rng)

    def batches(rng: Rng) -> Iterator[Batch]:
        for chosen in rng.permutation(scene_count)[: steps * _BATCH].reshape(steps, _BATCH):
            x, y = photos[chosen], inks[chosen]
            if rng.random() < 0.5:  # ink is ink in a mirror too
                x, y = x[:, :, ::-1], y[:, :, ::-1]
            if rng.random() < 0.25:
                x, y = x.swapaxes(1, 2), y.swapaxes(1, 2)
            blocks = y.reshape(-1, _SIZE // 2, 2, _SIZE // 2, 2).swapaxes(2, 3)
            yield x.astype(np.float32), blocks.reshape(*blocks.shape[:3], 4) / np.float32(255)

    steps = scene_count // _BATCH
    model = ink_finder()
    model.compile(ConvolutionMuon(warm_cosine(0.004, steps * epochs), kernel_decay=0.03), _loss)
    train(model, batches, epochs=epochs, steps=steps, seed=0, checkpoint=run.checkpoint_file)

    result = keras.Model(model.input, model.output, name=model.name)  # without the optimiser
    with replacing(run.keras_file) as scratch:
        result.save(scratch)
    with replacing(run.tflite_file) as scratch:
        scratch.write_bytes(quantize(result, photos[:300]))


def _fill(photo: Array, ink: Array, real_glyphs: list[Array], rng: Rng) -> None:
    """Draw one scene, padded with paper if it is not square."""

    def any_glyph(rng: Rng) -> Array:
        draw = rng.random()
        if draw < 0.1:
            return arabic_shapes.letter(rng.choice(list(LETTERS)), rng)
        if draw < 0.52:
            path = glyphs.distorted(real_glyphs[rng.integers(len(real_glyphs))], rng)
            return spoiled.after_a_point(path, rng) if draw < 0.2 else path
        if draw < 0.6:
            return spoiled.any_way(lambda rng: digit_shapes.digit(str(rng.integers(10)), rng), rng)
        if draw < 0.88:
            return digit_shapes.digit(rng.choice(list("011123445677789")), rng)
        if draw < 0.92:
            return glyphs.dash(rng) * rng.uniform(0.3, 0.8)
        return glyphs.straight_strokes(rng) if draw < 0.98 else glyphs.scribble(rng)

    height, width = rng.permutation(
        [_SIZE, rng.choice([_SIZE, int(rng.integers(56, _SIZE))])]
    ).tolist()
    draw = rng.random()
    if draw < 0.1:
        scene = scenes.blank_scene(rng, (height, width))
    elif draw < 0.24:
        scene = scenes.page_scene(any_glyph, rng, (height, width))
    else:
        scene = scenes.character_scene(any_glyph(rng), rng, (height, width), any_glyph)
    photo[:height, :width] = against_paper(Picture(scene.photo))
    ink[:height, :width] = scene.ink * 255


def _loss(ink: Any, logits: Any) -> Any:
    """Cross-entropy, plus Dice per image so that a small character counts like a large one.

    Ink with little around it weighs more, or else a decimal point would not count at all.
    """
    found, axes = ops.sigmoid(logits), (1, 2, 3)
    around = ops.average_pool(ops.mean(ink, axis=-1, keepdims=True), 7, 1, "same")
    errors = ops.square(found - ink) * (1 + ink * ops.clip(_LONELY / (around + 0.01) - 1, 0, 8))
    dice = ops.sum(errors, axes) / (ops.sum(found * found + ink * ink, axes) + 8)
    return 4 * ops.mean(ops.binary_crossentropy(ink, logits, from_logits=True), axes) + dice
