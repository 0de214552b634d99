"""The networks of five well-known tutorials."""

from typing import Any

import keras
from keras import initializers, layers

from keras_handwriting.models.blocks import Shape


def mlp(shape: Shape, classes: int) -> keras.Model:
    """One hidden layer."""

    def start() -> dict[str, Any]:
        return {"kernel_initializer": initializers.RandomNormal(stddev=0.05)}

    hidden = [layers.Flatten(), layers.Dense(256, "relu", **start())]
    return _stacked("mlp", shape, hidden, classes, **start())


def convnet(shape: Shape, classes: int) -> keras.Model:
    """Keras's first MNIST example."""
    hidden = [
        layers.Conv2D(32, 3, activation="relu"),
        layers.Conv2D(64, 3, activation="relu"),
        layers.MaxPooling2D(),
        layers.Dropout(0.25),
        layers.Flatten(),
        layers.Dense(128, "relu"),
        layers.Dropout(0.5),
    ]
    return _stacked("convnet", shape, hidden, classes)


def lenet(shape: Shape, classes: int) -> keras.Model:
    """The network of the Kaggle digits tutorial."""

    def start() -> dict[str, Any]:
        return {
            "kernel_initializer": initializers.TruncatedNormal(stddev=0.1),
            "bias_initializer": initializers.Constant(0.1),
        }

    hidden = []
    for filters in (32, 64):
        hidden += [
            layers.Conv2D(filters, 5, padding="same", activation="relu", **start()),
            layers.MaxPooling2D(),
        ]
    hidden += [layers.Flatten(), layers.Dense(1024, "relu", **start()), layers.Dropout(0.5)]
    return _stacked("lenet", shape, hidden, classes, **start())


def batchnorm_cnn(shape: Shape, classes: int) -> keras.Model:
    """The Arabic-letters tutorial, which puts batch norm after the ReLU."""

    def start() -> dict[str, Any]:
        return {"kernel_initializer": initializers.RandomUniform(-0.05, 0.05)}

    hidden = []
    for filters in (16, 32, 64, 128):
        hidden += [
            layers.Conv2D(filters, 3, padding="same", activation="relu", **start()),
            layers.BatchNormalization(),
            layers.MaxPooling2D(),
            layers.Dropout(0.2),
        ]
    return _stacked("batchnorm_cnn", shape, [*hidden, layers.GlobalAveragePooling2D()], classes)


def cifar_cnn(shape: Shape, classes: int) -> keras.Model:
    """TensorFlow's CIFAR-10 tutorial."""
    hidden = [
        layers.Conv2D(32, 3, activation="relu"),
        layers.MaxPooling2D(),
        layers.Conv2D(64, 3, activation="relu"),
        layers.MaxPooling2D(),
        layers.Conv2D(64, 3, activation="relu"),
        layers.Flatten(),
        layers.Dense(64, "relu"),
    ]
    return _stacked("cifar_cnn", shape, hidden, classes)


def _stacked(
    name: str, shape: Shape, hidden: list[keras.Layer], classes: int, **head: Any
) -> keras.Model:
    x = inputs = keras.Input(shape)
    for layer in (layers.Rescaling(1 / 255), *hidden, layers.Dense(classes, name="logits", **head)):
        x = layer(x)
    return keras.Model(inputs, x, name=name)
