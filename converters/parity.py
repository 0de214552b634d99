"""Compare a converted model's answers with the Keras model's."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from scipy.stats import binomtest

from edge import Card, InputError, Reading, Recognizer
from edge.imaging.arrays import Array
from edge.recognition.kinds import reader_for
from edge.recognition.reader import Prepared

ALLOWED_LOSS = 0.01
_CHANCE = 0.05
_WIDTH_STEP = 128  # lines are padded to multiples of this, since JAX compiles once for each shape


class ExportError(InputError):
    """A converted model does not give the Keras model's answers, so no file was written."""


@dataclass(frozen=True)
class Check:
    """What a written file is tried on."""

    samples: Array  # typical inputs, which also set the int8 ranges
    held_out: Sequence[Prepared]
    are_right: Callable[[Sequence[Reading]], Array]  # given readings of `held_out`
    figures: Callable[[Recognizer], dict[str, Any]]  # for a card that states no accuracy yet


def keras_logits(model: keras.Model, tensors: Sequence[Array] | Array) -> list[Array]:
    """The float model's output for each tensor. Lines may differ in width."""
    is_resizable = model.input_shape[2] is None
    by_width = defaultdict(list)
    for index, tensor in enumerate(tensors):
        by_width[tensor.shape[1] + (-tensor.shape[1] % _WIDTH_STEP if is_resizable else 0)].append(
            index
        )
    logits: dict[int, Array] = {}
    for width, indices in by_width.items():
        height, _, channels = tensors[indices[0]].shape
        batch = np.zeros((max(4096 // width, 1), height, width, channels), np.float32)
        for start in range(0, len(indices), len(batch)):
            chosen = indices[start : start + len(batch)]
            batch[:] = 0
            for row, index in zip(batch, chosen, strict=False):
                row[:, : tensors[index].shape[1]] = tensors[index]
            outputs = np.asarray(model.predict_on_batch(batch), np.float32)
            for index, output in zip(chosen, outputs, strict=False):
                steps = tensors[index].shape[1] * output.shape[1] // width if is_resizable else 0
                logits[index] = output[:, :steps] if is_resizable else output
    return [logits[index] for index in range(len(tensors))]


def keras_readings(model: keras.Model, card: Card, images: Sequence[Prepared]) -> list[Reading]:
    """What `edge` would say if it ran the float model."""
    logits = iter(keras_logits(model, [tensor for image in images for tensor in image.tensors]))
    reader = reader_for(card)
    return [
        reader.decode(image, list(itertools.islice(logits, len(image.tensors)))) for image in images
    ]


def check_accuracy(was_right: Array, is_right: Array) -> None:
    """Fail if more than a point is lost, and a sign test says that this is not chance."""
    lost, gained = int((was_right & ~is_right).sum()), int((is_right & ~was_right).sum())
    if (
        lost - gained > ALLOWED_LOSS * len(is_right)
        and binomtest(lost, lost + gained, alternative="greater").pvalue < _CHANCE
    ):
        raise ExportError(
            f"int8 accuracy is {is_right.mean():.2%} but float accuracy is {was_right.mean():.2%}, "
            f"on {len(is_right)} held-out images; no .tflite was written"
        )
