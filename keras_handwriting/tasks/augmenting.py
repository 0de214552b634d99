"""Where a run's handwriting is augmented: on the accelerator if there is one, else in NumPy.

Either way it is a step of its own, so the network and its checkpoints hold nothing of it.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import keras
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting import augmentation, backend
from keras_handwriting.layers import RandomHandwriting

Augment = Callable[[Array, np.random.Generator], Array]


def augmenter(strength: float, lines: bool = False) -> Augment:
    if backend.has_accelerator():
        return _compiled(strength, lines)
    return partial(augmentation.lines if lines else augmentation.handwriting, strength=strength)


class _AlwaysTraining(keras.Model):  # type: ignore[misc]
    def __init__(self, layer: RandomHandwriting) -> None:
        super().__init__(name="augmenter")
        self.layer = layer

    def call(self, images: Any) -> Any:
        return self.layer(images, training=True)


@cache
def _compiled(strength: float, lines: bool) -> Augment:
    model = _AlwaysTraining(RandomHandwriting(strength, lines, seed=0))

    def augment(images: Array, rng: np.random.Generator) -> Array:
        # Seeded from `rng`, so that a resumed run sees the same batches.
        model.layer.generator.state.assign([rng.integers(2**31), 0])
        return np.asarray(model.predict_on_batch(images))

    return augment
