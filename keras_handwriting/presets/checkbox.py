"""Train the network that tells a marked box or bubble from an empty one."""

import logging
from collections.abc import Iterator

import keras
import numpy as np
from PIL import Image

from converters.tflite import quantize
from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.outputs.files import replacing
from edge.recognition.checkbox import LABELS, SIZE, frame_checkbox
from keras_handwriting.data import Examples
from keras_handwriting.data.batches import Batch, shuffled
from keras_handwriting.data.splits import split_validation
from keras_handwriting.models import small_cnn
from keras_handwriting.optimizers import ConvolutionMuon, warm_cosine
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic.checkboxes import checkbox
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.training.loop import Epoch, train

_BATCH = 64
log = logging.getLogger(__name__)


def build(sources: Sources, run: Run, size: Size) -> None:
    """Write the network as the run's `.tflite` file. It has no card: `edge` fixes its input."""
    rng = np.random.default_rng(0)
    keras.utils.set_random_seed(0)
    real = sources.characters("checkboxes")
    learned, held = map(real.take, split_validation(real.required_labels(), None, 0.2, seed=0))
    log.info("Generating boxes")
    x, y = map(
        np.concatenate,
        zip(_generated(size(50_000), rng), _real(learned, size(6000), rng), strict=True),
    )
    watched = {"generated": _generated(size(2000), rng), "real": _real(held, size(1000), rng)}

    def batches(rng: Rng) -> Iterator[Batch]:
        for chosen in shuffled(len(x), _BATCH, rng):
            yield x[chosen].astype(np.float32), y[chosen]

    def validate() -> Epoch:
        return {
            name: float((model.predict(frames, 256, verbose=0).argmax(axis=1) == labels).mean())
            for name, (frames, labels) in watched.items()
        }

    model, epochs, steps = (
        small_cnn((SIZE, SIZE, 1), len(LABELS), (16, 24, 32)),
        size(4),
        len(x) // _BATCH + 1,
    )
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(ConvolutionMuon(warm_cosine(0.004, epochs * steps)), loss)
    train(
        model,
        batches,
        epochs=epochs,
        steps=steps,
        seed=0,
        validate=validate,
        checkpoint=run.checkpoint_file,
    )
    with replacing(run.keras_file) as scratch:
        keras.Model(model.input, model.output).save(scratch)
    with replacing(run.tflite_file) as scratch:
        scratch.write_bytes(quantize(model, x[:300]))


def _generated(count: int, rng: Rng) -> tuple[Array, Array]:
    labels = rng.integers(2, size=count)
    drawn = (checkbox(bool(label), rng) for label in labels)
    return np.stack([frame_checkbox(Image.fromarray(grey), box) for grey, box in drawn]), labels


def _real(examples: Examples, count: int, rng: Rng) -> tuple[Array, Array]:
    """Their print fills the middle half, and each gets a field of its own around that."""
    images = [examples.picture(index).image.convert("L") for index in range(len(examples))]
    chosen, frames = rng.integers(len(images), size=count), []
    for image in (images[index] for index in chosen):
        field = 0.5 + np.array([-1, -1, 1, 1]) * rng.uniform(0.26, 0.36) + rng.normal(0, 0.02, 4)
        box = Box(*(field * np.tile(image.size, 2)).round().astype(int).tolist())
        frames.append(np.rot90(frame_checkbox(image, box), int(rng.integers(4))))
    return np.stack(frames), (np.array(examples.required_labels()) == LABELS[1])[chosen].astype(int)
