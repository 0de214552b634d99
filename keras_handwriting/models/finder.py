"""The ink finder's network."""

import keras
from keras import layers

from edge.ink.finder import PAPER
from keras_handwriting.models.blocks import conv_block


def ink_finder(size: int) -> keras.Model:
    """A U-Net at half resolution, whose four output channels are the logits of 2x2 pixels."""
    inputs = keras.Input((size, size, 3))
    x = layers.Rescaling(1 / 64, -PAPER / 64)(inputs)
    skips = []
    for filters, kernel in ((16, 4), (24, 3), (40, 3)):
        x = conv_block(conv_block(x, filters, kernel, strides=2), filters)
        skips.append(x)
    x = conv_block(conv_block(conv_block(x, 56, strides=2), 56), 56)
    for skip in reversed(skips):
        filters = skip.shape[-1]
        x = layers.UpSampling2D(interpolation="bilinear")(conv_block(x, filters, 1))
        x = conv_block(layers.Add()([x, skip]), filters)
    logits = layers.Conv2D(4, 3, padding="same", bias_initializer=keras.initializers.Constant(-3))(
        x
    )
    return keras.Model(inputs, logits, name="ink_finder")
