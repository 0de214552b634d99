"""Write a Keras model as a full-int8 TFLite file."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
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

Converter = Callable[[keras.Model, Array], Callable[[], bytes]]
_CONVERTER = "converters.tflite._quantize:quantize"
_ENVIRONMENT = {"KERAS_BACKEND": "tensorflow", "CUDA_VISIBLE_DEVICES": ""}


def write(
    model: keras.Model, card: Card, check: Check, path: Path, content: bytes | None = None
) -> Card:
    """Convert, have `edge` show that int8 is as accurate as float, and stamp the card.

    `content` is the model if a `converter` has it already. Returns the card as it is in the file.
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
    with converter() as convert:
        return convert(model, samples)()


@contextmanager
def converter() -> Iterator[Converter]:
    """`quantize` for one model, in another process. That loads TensorFlow at once, so start early.

    The converter returns at once too, with the function that waits for the file.
    """
    with tethered.started(_CONVERTER, _ENVIRONMENT) as helper:

        def convert(model: keras.Model, samples: Array) -> Callable[[], bytes]:
            model.save(helper.folder / "model.keras")
            helper.call(helper.folder, samples, _pickled_custom_objects(model))
            return partial(_converted, helper, model.name)

        yield convert


def _converted(helper: tethered.Helper, name: str) -> bytes:
    try:
        return bytes(helper.result())
    except ChildProcessError as error:
        lines = str(error).splitlines()
        cause = next((line for line in reversed(lines) if "error" in line.lower()), lines[-1])
        raise InputError(
            f"{name}: TensorFlow could not convert it to int8: {cause[:300]}"
        ) from None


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
