"""The network of the `text` preset."""

from collections.abc import Sequence

import keras
from keras import layers

from keras_handwriting.models.blocks import Shape, add_branch, relu_conv


def text_cnn(
    shape: Shape,
    classes: int,
    widths: tuple[int, int, int, int, int] = (32, 64, 96, 128, 224),
    dilations: Sequence[int] = (1, 2, 4, 8, 1, 2, 4),
) -> keras.Model:
    """The grey frame of a line of any width to (1, width / 4, classes) logits, for CTC.

    It holds no reshape, so that the int8 file can be resized to each line. It has no batch norm
    either, which would double the time of a training step on a CPU.
    """
    first, second, third, fourth, along = widths
    inputs = keras.Input((shape[0], None, shape[2]))
    x = relu_conv(layers.Rescaling(1 / 128)(inputs), first, 5, strides=2)
    x = relu_conv(relu_conv(x, second, 3, strides=2), second, 3)
    x = relu_conv(x, third, 3, strides=(2, 1))
    x = layers.ReLU()(add_branch(x, relu_conv(x, third, 3), 3))
    x = relu_conv(relu_conv(x, fourth, 3, strides=(2, 1)), fourth, 3)
    x = relu_conv(x, along, (x.shape[1], 1), padding="valid")
    for dilation in dilations:
        x = add_branch(x, relu_conv(x, along, (1, 3), dilation_rate=(1, dilation)), 1)
    logits = layers.Conv2D(classes, 1, name="logits")(layers.ReLU()(x))
    return keras.Model(inputs, logits, name="text_cnn")
