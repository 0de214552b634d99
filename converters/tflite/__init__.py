"""Write a Keras model as a full-int8 TFLite file."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import keras
import numpy as np

from converters.files import replacing
from converters.parity import Check, check_accuracy, keras_readings
from edge import Card, InputError, Recognizer
from edge.imaging.arrays import Array
from edge.runtime.card import with_card


def write(model: keras.Model, card: Card, check: Check, path: Path) -> Card:
    """Convert, have `edge` show that int8 is as accurate as float, and stamp the card.

    Returns the card as it is in the file.
    """
    content = quantize(model, check.samples)
    recognizer = Recognizer(with_card(content, card))
    floats = keras_readings(model, card, check.held_out)
    int8 = [recognizer.read_prepared(prepared) for prepared in check.held_out]
    check_accuracy(check.are_right(floats), check.are_right(int8))
    card = replace(card, accuracy=card.accuracy or check.figures(recognizer))
    with replacing(path) as scratch:
        scratch.write_bytes(with_card(content, card))
    return card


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
