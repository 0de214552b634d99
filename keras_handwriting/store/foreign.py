"""Give a Keras classifier from elsewhere this package's contract: pixels in 0..255 to logits."""

import math
from collections.abc import Sequence
from pathlib import Path

import keras
from keras import layers

from edge import Card, InputError
from edge.runtime.card import CAUTIOUS_THRESHOLD, Frame, InputKind
from keras_handwriting.data.examples import Examples, in_natural_order, listed
from keras_handwriting.store.copies import copy_of, without_augmentation, without_softmax
from keras_handwriting.store.models import StoredModel

INPUT_SCALES = {"0..1": (1 / 255, 0.0), "0..255": (1.0, 0.0), "-1..1": (2 / 255, -1.0)}


def adopt(
    stored: StoredModel,
    examples: Examples | None,
    input_scale: str | None,
    label_order: Sequence[str] | None,
    kind: InputKind | None = None,
) -> tuple[keras.Model, Card]:
    """The float model and its card. The other arguments matter only for a model without one."""
    model = stored.load_keras()
    if kind not in (None, "ink", "pixels"):
        raise InputError(f"input must be 'ink' or 'pixels', not '{kind}'")
    if stored.card:
        if kind not in (None, stored.card.input):
            raise InputError(f"{stored.name} takes {stored.card.input} input; leave out --input")
        return model, stored.card
    frame = Frame() if kind == "ink" else None
    input_scale = input_scale or ("0..255" if frame else None)  # as kh.frame gives it
    if examples is None or input_scale not in INPUT_SCALES:
        raise InputError(
            f"{stored.name}: has no model card, so pass labelled --data, and the range of pixels "
            f"that it was trained on as --input-scale ({listed(INPUT_SCALES)}), or --input ink if "
            "it was trained on kh.frame's output"
        )
    if not model.built:
        raise InputError(f"{stored.name}: has not been built, so it has no weights; train it first")
    model = without_augmentation(copy_of(model))
    if len(model.inputs) != 1 or len(model.outputs) != 1 or len(model.outputs[0].shape) != 2:
        raise InputError(f"{stored.name}: not a classifier with one image input and one output")
    if model.outputs[0].shape[1] == 1:
        raise InputError(f"{stored.name}: has one output, but needs one for each class")
    labels = tuple(label_order or in_natural_order(examples.required_labels()))
    if len(set(labels)) != model.outputs[0].shape[1] or len(set(labels)) != len(labels):
        raise InputError(
            f"{stored.name}: has {model.outputs[0].shape[1]} outputs, but there are {len(labels)} "
            f"labels ({listed(labels)}); list each once, in order, with --label-order"
        )
    own_shape = tuple(model.inputs[0].shape[1:])
    inputs = keras.Input(_image_shape(own_shape, stored.name))
    if frame and inputs.shape[1:] != (frame.size, frame.size, 1):
        raise InputError(
            f"{stored.name}: its input is {own_shape}, but kh.frame gives ({frame.size}, "
            f"{frame.size}, 1); train it on that, or leave out --input ink"
        )
    x = layers.Rescaling(*INPUT_SCALES[input_scale])(inputs)
    if inputs.shape[1:] != own_shape:
        x = layers.Reshape(own_shape)(x)
    wrapped = keras.Model(inputs, without_softmax(model)(x), name="imported")
    return wrapped, Card(
        labels,
        frame=frame,
        threshold=CAUTIOUS_THRESHOLD,
        data=f"imported from {Path(stored.name).name}",
    )


def _image_shape(shape: tuple[int, ...], name: str) -> tuple[int, ...]:
    if all(shape):
        if len(shape) == 3 and shape[2] in (1, 3):
            return shape
        if len(shape) == 2:
            return (*shape, 1)
        for channels in (1, 3) if len(shape) == 1 else ():
            side = math.isqrt(shape[0] // channels)
            if side * side * channels == shape[0]:
                return side, side, channels
    raise InputError(
        f"{name}: its input {shape} is not a grey or RGB image of fixed size, channels last"
    )
