"""Write a Keras model as a full-int8 TFLite file."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import cloudpickle
import keras

from converters import tethered
from converters.inventory import custom_objects
from converters.parity import Check, check_accuracy, keras_readings
from edge import Card, InputError, Recognizer
from edge.imaging.arrays import Array
from edge.outputs.files import replacing
from edge.runtime.card import with_card

_CONVERTER = "converters.tflite._quantize:quantize"
_ENVIRONMENT = {"KERAS_BACKEND": "tensorflow", "CUDA_VISIBLE_DEVICES": ""}


def write(
    model: keras.Model, card: Card, check: Check, path: Path, content: bytes | None = None
) -> Card:
    """Convert, have `edge` show that int8 is as accurate as float, and stamp the card.

    `content` is the model if `converting` has it already. Returns the card as it is in the file.
    """
    content = content or quantize(model, check.samples)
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
    with converting(model, samples) as result:
        return result()


@contextmanager
def converting(model: keras.Model, samples: Array) -> Iterator[Callable[[], bytes]]:
    """Start `quantize` in another process, and give the function that waits for it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model.save(folder / "model.keras")
        arguments = (samples, _pickled_custom_objects(model))
        with tethered.started(_CONVERTER, folder, arguments, _ENVIRONMENT) as outcome:

            def result() -> bytes:
                if errors := outcome():
                    lines = errors.splitlines()
                    cause = next(
                        (line for line in reversed(lines) if "error" in line.lower()), lines[-1]
                    )
                    raise InputError(
                        f"{model.name}: TensorFlow could not convert it to int8: {cause[:300]}"
                    )
                return (folder / "model.tflite").read_bytes()

            yield result


def _pickled_custom_objects(model: keras.Model) -> bytes:
    """The user's own classes go as code, since importing their script would run it again."""
    objects = custom_objects(model)
    modules = filter(None, {sys.modules.get(one.__module__) for one in objects.values()})
    scripts = [one for one in modules if "site-packages" not in getattr(one, "__file__", "")]
    for script in scripts:
        cloudpickle.register_pickle_by_value(script)
    try:
        return bytes(cloudpickle.dumps(objects))
    finally:
        for script in scripts:
            cloudpickle.unregister_pickle_by_value(script)
