"""The page network."""

import keras
from keras import layers

from edge.layout.maps import MAPS, PAPER
from keras_handwriting.models.blocks import add_branch, relu_conv


def page_cnn() -> keras.Model:
    """A picture of any size to the maps of 2x2 cells for each block of 8x8 pixels.

    It never enlarges, so that the int8 file can be resized. It looks further across than down.
    """
    inputs = keras.Input((None, None, 1))
    x = relu_conv(layers.Rescaling(1 / 64, -PAPER / 64)(inputs), 16, 4, strides=2)
    x = relu_conv(relu_conv(x, 32, 4, strides=2), 32, 3)
    x = relu_conv(x, 64, 4, strides=2)
    for dilation in ((1, 1), (1, 2), (2, 4), (3, 6), (1, 2), (1, 1)):
        x = add_branch(x, relu_conv(x, 64, 3, dilation_rate=dilation), 1)
    maps = layers.Conv2D(4 * len(MAPS), 1, name="maps")(relu_conv(x, 96, 1))
    return keras.Model(inputs, maps, name="page_cnn")
