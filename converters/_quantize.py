"""The TensorFlow process behind `converters.tflite`: python -m converters._quantize FOLDER.

It has a process to itself because the converter only works under the TensorFlow backend, writes
pages of logs, and sometimes aborts.
"""

import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf


def quantize(folder: Path) -> None:
    """Convert `model.keras`, calibrated on `samples.npy`, to `model.tflite`."""
    model = keras.saving.load_model(folder / "model.keras", compile=False)
    samples = np.load(folder / "samples.npy").astype(np.float32)
    # With both extremes among the samples, the input's scale is 1: callers pass raw pixels.
    samples[0].flat[[0, -1]] = 0, 255

    archive = keras.export.ExportArchive()
    archive.track(model)
    signature = [tf.TensorSpec((1, *samples.shape[1:]), tf.float32)]
    archive.add_endpoint("serve", lambda x: model(x, training=False), input_signature=signature)
    archive.write_out(str(folder / "saved"), verbose=False)

    converter = tf.lite.TFLiteConverter.from_saved_model(str(folder / "saved"), ["serve"])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.uint8
    (folder / "model.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    quantize(Path(sys.argv[1]))
