"""Write a Keras model as a full-int8 TFLite file."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np

from converters.files import replacing
from converters.parity import check_accuracy, keras_readings
from edge import Card, InputError, Recognizer
from edge.imaging.arrays import Array
from edge.recognition.reader import Prepared
from edge.runtime.card import with_card


def convert(
    model: keras.Model,
    card: Card,
    samples: Array,
    held_out: Sequence[Prepared],
    labels: Sequence[str],
) -> bytes:
    """The int8 model, once `edge` shows on `held_out` that it is as accurate as the float one."""
    content = quantize(model, samples)
    recognizer = Recognizer(with_card(content, card))
    int8 = [recognizer.read_prepared(prepared) for prepared in held_out]
    check_accuracy(keras_readings(model, card, held_out), int8, labels, card)
    return content


def write(content: bytes, card: Card, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(with_card(content, card))


def quantize(model: keras.Model, samples: Array) -> bytes:
    """The model with int8 builtin ops only, uint8 input and output, and a batch of one.

    The model takes pixels in 0..255. `samples` are typical uint8 inputs, which set its ranges.
    """
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model.save(folder / "model.keras")
        np.save(folder / "samples.npy", samples)
        result = subprocess.run(
            [sys.executable, "-m", "converters.tflite._quantize", scratch],
            env=os.environ | {"KERAS_BACKEND": "tensorflow", "CUDA_VISIBLE_DEVICES": ""},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if result.returncode:
            lines = result.stderr.strip().splitlines() or [f"exit status {result.returncode}"]
            cause = next((line for line in reversed(lines) if "error" in line.lower()), lines[-1])
            raise InputError(
                f"{model.name}: TensorFlow could not convert it to int8: {cause[:300]}"
            )
        return (folder / "model.tflite").read_bytes()
