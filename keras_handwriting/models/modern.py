"""The networks of this package's own recipes."""

import keras
from keras import layers

from keras_handwriting.models.blocks import Shape, conv_block

FEW_CLASSES = 12
ALPHABET_WIDTHS = (32, 64, 128)  # those of the backbone


def small_cnn(
    shape: Shape, classes: int, widths: tuple[int, int, int] | None = None
) -> keras.Model:
    """Six plain convolutions for one character. Alphabets get a wider network than digits."""
    first, second, third = widths or ((24, 48, 64) if classes <= FEW_CLASSES else (32, 64, 96))
    inputs = keras.Input(shape)
    x = layers.Rescaling(1 / 255)(inputs)
    x = conv_block(conv_block(x, first, 5, strides=2), first)
    for filters in (second, third):
        x = conv_block(conv_block(layers.MaxPooling2D()(x), filters), filters)
    logits = layers.Dense(classes, name="logits")(layers.GlobalAveragePooling2D()(x))
    return keras.Model(inputs, logits, name="small_cnn")


def resnet(shape: Shape, classes: int) -> keras.Model:
    """A small residual network for colour pictures."""
    inputs = keras.Input(shape)
    x = conv_block(layers.Rescaling(1 / 64, -2)(inputs), 32, 4, strides=2)
    for stage, filters in enumerate((32, 72, 128)):
        if stage:
            x = layers.MaxPooling2D()(conv_block(x, filters))
        residual = conv_block(conv_block(x, filters), filters, activate=False)
        x = layers.ReLU()(layers.Add()([x, residual]))
    logits = layers.Dense(classes, name="logits")(layers.GlobalAveragePooling2D()(x))
    return keras.Model(inputs, logits, name="resnet")


def line_cnn(shape: Shape, classes: int) -> keras.Model:
    """A line of any width to (1, width / 4, classes) logits, for CTC.

    It holds no reshape, so that the int8 file can be resized to each line.
    """
    inputs = keras.Input((shape[0], None, shape[2]))
    x = conv_block(layers.Rescaling(1 / 255)(inputs), 32, 5, strides=2)
    x = conv_block(conv_block(x, 48, strides=2), 48)
    x = conv_block(conv_block(x, 80, strides=(2, 1)), 80)
    x = conv_block(x, 128, (x.shape[1], 1), padding="valid")
    for _ in range(2):
        x = layers.Add()([x, conv_block(x, 128, (1, 5))])
    return keras.Model(inputs, layers.Conv2D(classes, 1, name="logits")(x), name="line_cnn")
