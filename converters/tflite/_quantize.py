"""The TensorFlow process behind `converters.tflite`.

It has a process to itself because the converter only works under the TensorFlow backend, writes
pages of logs, and sometimes aborts.
"""

import itertools
import pickle
from collections import Counter
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from edge.imaging.arrays import Array

_SIGNATURE, _INPUT, _OUTPUT = "serving_default", "image", "logits"


def quantize(folder: Path, samples: Array, custom_objects: bytes) -> bytes:
    """Convert `model.keras` in `folder`, calibrated on `samples`."""
    objects = pickle.loads(custom_objects)
    model = keras.saving.load_model(folder / "model.keras", objects, compile=False)
    _equalise(model)
    samples = samples.astype(np.float32)
    # With both extremes among the samples, the input's scale is 1: callers pass raw pixels.
    samples[0].flat[[0, -1]] = 0, 255

    archive = keras.export.ExportArchive()
    archive.track(model)
    signature = [tf.TensorSpec((1, *samples.shape[1:]), tf.float32, _INPUT)]
    archive.add_endpoint(_SIGNATURE, lambda x: {_OUTPUT: model(x, training=False)}, signature)
    archive.write_out(str(folder / "saved"), verbose=False)

    converter = tf.lite.TFLiteConverter.from_saved_model(str(folder / "saved"), [_SIGNATURE])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.uint8
    return bytes(converter.convert())


def _equalise(model: keras.Model) -> None:
    """Move the scale of each batch norm that follows a ReLU into the layer before it.

    Such a batch norm cannot be folded, and it would magnify the rounding of channels that use
    little of the int8 range. A positive factor passes through a ReLU, so the outputs stay the same.
    """
    for inner in model.layers:
        if isinstance(inner, keras.Model):
            _equalise(inner)
    layers = [layer for layer in model.layers[1:] if not isinstance(layer, keras.Model)]
    readers = Counter(id(tensor) for layer in layers for tensor in keras.tree.flatten(layer.input))
    for before, norm in itertools.pairwise(model.layers):
        if (
            type(before) in (keras.layers.Conv2D, keras.layers.Dense)
            and before.activation is keras.activations.relu
            and type(norm) is keras.layers.BatchNormalization
            and norm.scale
            and norm.axis in (-1, len(norm.input.shape) - 1)
            and readers[id(norm.input)] == 1
            and (isinstance(model, keras.Sequential) or norm.input is before.output)
        ):
            scale = norm.gamma.numpy() / np.sqrt(norm.moving_variance.numpy() + norm.epsilon)
            before.set_weights([weights * np.abs(scale) for weights in before.get_weights()])
            norm.moving_mean.assign(norm.moving_mean.numpy() * np.abs(scale))
            norm.moving_variance.assign(np.full_like(scale, 1 - norm.epsilon))
            norm.gamma.assign(np.sign(scale))
