"""Compare a converted model's answers with the Keras model's."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

import keras
import numpy as np
from scipy.stats import binomtest

from edge import Card, InputError, Reading
from edge.imaging.arrays import Array
from edge.recognition.line import decide
from edge.recognition.reader import Prepared

ALLOWED_LOSS = 0.01
_CHANCE = 0.05
_WIDTH_STEP = 128  # lines are padded to multiples of this, since JAX compiles once for each shape


class ExportError(InputError):
    """A converted model does not give the Keras model's answers, so no file was written."""


def keras_logits(model: keras.Model, tensors: Sequence[Array] | Array) -> list[Array]:
    """The float model's output for each tensor. Lines may differ in width."""
    is_line = model.input_shape[2] is None
    by_width = defaultdict(list)
    for index, tensor in enumerate(tensors):
        by_width[tensor.shape[1] + (-tensor.shape[1] % _WIDTH_STEP if is_line else 0)].append(index)
    logits: dict[int, Array] = {}
    for width, indices in by_width.items():
        height, _, channels = tensors[indices[0]].shape
        batch = np.zeros((max(4096 // width, 1), height, width, channels), np.float32)
        for start in range(0, len(indices), len(batch)):
            chosen = indices[start : start + len(batch)]
            batch[:] = 0
            for row, index in zip(batch, chosen, strict=False):
                row[:, : tensors[index].shape[1]] = tensors[index]
            for index, output in zip(chosen, model.predict_on_batch(batch), strict=False):
                steps = tensors[index].shape[1] * output.shape[1] // width if is_line else 0
                logits[index] = output[:, :steps] if is_line else output
    return [logits[index] for index in range(len(tensors))]


def keras_readings(model: keras.Model, card: Card, images: Sequence[Prepared]) -> list[Reading]:
    """What `edge` would say if it ran the float model."""
    logits = iter(keras_logits(model, [tensor for image in images for tensor in image.tensors]))
    return [
        decide(image, list(itertools.islice(logits, len(image.tensors))), card) for image in images
    ]


def comparable(text: str, card: Card) -> str:
    """Lines are compared spaces aside, and a label may separate a page's lines with "|"."""
    return text.replace(" ", "").replace("|", "\n") if card.task == "line" else text


def correct(readings: Sequence[Reading], labels: Sequence[str], card: Card) -> Array:
    pairs = zip(readings, labels, strict=True)
    return np.array([comparable(one.text, card) == comparable(label, card) for one, label in pairs])


def check_accuracy(
    before: Sequence[Reading], after: Sequence[Reading], labels: Sequence[str], card: Card
) -> None:
    """Fail if more than a point is lost, and a sign test says that this is not chance."""
    was_right, is_right = correct(before, labels, card), correct(after, labels, card)
    lost, gained = int((was_right & ~is_right).sum()), int((is_right & ~was_right).sum())
    if (
        lost - gained > ALLOWED_LOSS * len(labels)
        and binomtest(lost, lost + gained, alternative="greater").pvalue < _CHANCE
    ):
        raise ExportError(
            f"int8 accuracy is {is_right.mean():.2%} but float accuracy is {was_right.mean():.2%}, "
            f"on {len(labels)} held-out images; no .tflite was written"
        )
