"""What the networks share."""

from typing import Any

from keras import layers

Tensor = Any
Shape = tuple[int, ...]


def conv_block(
    x: Tensor,
    filters: int,
    kernel: int | tuple[int, int] = 3,
    strides: int | tuple[int, int] = 1,
    padding: str = "same",
    activate: bool = True,
) -> Tensor:
    """Convolution, batch norm, ReLU: the one order that folds into a single int8 op."""
    x = layers.Conv2D(filters, kernel, strides, padding, use_bias=False)(x)
    x = layers.BatchNormalization(momentum=0.9)(x)  # the default of 0.99 lags in short runs
    return layers.ReLU()(x) if activate else x


def relu_conv(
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


def add_branch(x: Tensor, branch: Tensor, kernel: int) -> Tensor:
    """A branch starts at zero, so the network starts shallow, and trains without batch norm."""
    back = layers.Conv2D(x.shape[-1], kernel, padding="same", kernel_initializer="zeros")
    return layers.Add()([x, back(branch)])
