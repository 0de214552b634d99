"""The ink finder's network."""

import keras
import numpy as np
from keras import layers

from edge.ink.finder import PAPER
from keras_handwriting.models.blocks import Tensor, conv_block


def ink_finder() -> keras.Model:
    """A U-Net at half resolution, whose four output channels are the logits of 2x2 pixels."""
    inputs = keras.Input((None, None, 3))
    x = layers.Rescaling(1 / 64, -PAPER / 64)(inputs)
    skips = []
    for filters, kernel in ((16, 4), (24, 3), (40, 3)):
        x = conv_block(conv_block(x, filters, kernel, strides=2), filters)
        skips.append(x)
    x = conv_block(conv_block(conv_block(x, 56, strides=2), 56), 56)
    for skip in reversed(skips):
        filters = skip.shape[-1]
        x = _doubled(conv_block(x, filters, 1))
        x = conv_block(layers.Add()([x, skip]), filters)
    mostly_paper = keras.initializers.Constant(-3)
    logits = layers.Conv2D(4, 3, padding="same", bias_initializer=mostly_paper)(x)
    return keras.Model(inputs, logits, name="ink_finder")


def _doubled(x: Tensor) -> Tensor:
    """Bilinear enlarging without a fixed size, so that the int8 file can be resized."""
    blur = layers.DepthwiseConv2D(3, padding="same", use_bias=False, trainable=False)
    x = blur(keras.ops.depth_to_space(layers.Concatenate()([x] * 4), 2))
    blur.set_weights([np.outer((1, 2, 1), (1, 2, 1))[..., None, None].repeat(x.shape[-1], 2) / 16])
    return x
