"""The network of the `text` preset."""

from collections.abc import Sequence

import keras
from keras import layers

from keras_handwriting.models.blocks import Shape, Tensor


def text_cnn(
    shape: Shape,
    classes: int,
    widths: tuple[int, int, int, int] = (32, 64, 128, 256),
    dilations: Sequence[int] = (1, 2, 4, 8, 1, 2, 4),
) -> keras.Model:
    """The grey frame of a line of any width to (1, width / 4, classes) logits, for CTC.

    It holds no reshape, so that the int8 file can be resized to each line. It has no batch norm
    either, which would double the time of a training step on a CPU.
    """
    first, second, third, along = widths
    inputs = keras.Input((shape[0], None, shape[2]))
    x = _conv(layers.Rescaling(1 / 128)(inputs), first, 5, strides=2)
    x = _conv(_conv(x, second, 3, strides=2), second, 3)
    x = _conv(x, third, 3, strides=(2, 1))
    x = layers.ReLU()(_add_branch(x, _conv(x, third, 3), 3))
    x = _conv(x, along, (x.shape[1], 1), padding="valid")
    for dilation in dilations:
        x = _add_branch(x, _conv(x, along, (1, 3), dilation_rate=(1, dilation)), 1)
    return keras.Model(inputs, layers.Conv2D(classes, 1, name="logits")(x), name="text_cnn")


def _conv(
    x: Tensor, filters: int, kernel: int | tuple[int, int], padding: str = "same", **options: object
) -> Tensor:
    return layers.Conv2D(
        filters,
        kernel,
        padding=padding,
        activation="relu",
        kernel_initializer="he_normal",
        **options,
    )(x)


def _add_branch(x: Tensor, branch: Tensor, kernel: int) -> Tensor:
    """A branch starts at zero, so the network starts shallow, which CTC learns from sooner."""
    back = layers.Conv2D(x.shape[-1], kernel, padding="same", kernel_initializer="zeros")
    return layers.Add()([x, back(branch)])
