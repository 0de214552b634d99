"""Start a narrow text network from the strongest channels of a wide one."""

import keras
import numpy as np
from keras import layers

from edge.imaging.arrays import Array


def copy_strongest(wide: keras.Model, narrow: keras.Model) -> None:
    """Both are a `text_cnn` with the same outputs. `narrow` may lack the last blocks."""
    sources, targets = _convolutions(wide), _convolutions(narrow)
    sources = [*sources[: len(targets) - 1], sources[-1]]
    kept = [np.arange(wide.input_shape[-1])]
    for source, following, target in zip(sources, [*sources[1:], None], targets, strict=True):
        kernel, bias = source.get_weights()
        if following is None:
            kept.append(np.arange(len(bias)))
        elif source.activation is keras.activations.linear:
            kept.append(kept[-2])  # a branch ends in the channels that it is added to
        else:
            strengths = _norms(kernel, 3) * _norms(following.get_weights()[0], 2)
            kept.append(np.argsort(-strengths)[: target.filters])
        target.set_weights([kernel[:, :, kept[-2]][..., kept[-1]], bias[kept[-1]]])


def _convolutions(model: keras.Model) -> list[layers.Conv2D]:
    return [layer for layer in model.layers if isinstance(layer, layers.Conv2D)]


def _norms(kernel: Array, axis: int) -> Array:
    rows = np.moveaxis(kernel, axis, 0).reshape(kernel.shape[axis], -1)
    return np.asarray(np.linalg.norm(rows, axis=1))
