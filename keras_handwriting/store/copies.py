"""Copies of a Keras model, which may be changed and saved while the original stays as it is."""

from collections.abc import Callable

import keras
from keras import layers

from converters.inventory import all_layers, custom_objects
from edge import InputError
from keras_handwriting.layers import RandomHandwriting


def copy_of(model: keras.Model) -> keras.Model:
    """The same network and weights, without this package's optimiser and loss."""
    copy = uncompiled(model)
    copy_weights(model, copy)
    return copy


def uncompiled(model: keras.Model) -> keras.Model:
    """The same network with new weights, as a functional model even if it was sequential."""
    if not model.built:
        raise InputError(f"{model.name}: is not built; start it with keras.Input(shape)")
    if not getattr(model, "inputs", None):
        raise InputError(
            f"{model.name}: has no keras.Input; wrap it as keras.Model(inputs, model(inputs))"
        )
    if isinstance(model, keras.Sequential):
        model = keras.Model(model.inputs[0], model.outputs[0], name=model.name)
    try:
        with keras.saving.custom_object_scope(custom_objects(model)):
            return keras.Model.from_config(model.get_config())
    except (TypeError, ValueError, NotImplementedError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{model.name}: Keras cannot copy it; give each layer of your own a get_config, and "
            f"use no Lambda ({cause})"
        ) from error


def copy_weights(source: keras.Model, target: keras.Model) -> None:
    """Layer by layer, since freezing a layer changes the order of a model's weights."""
    sides = ([layer for layer in model.layers if layer.weights] for model in (source, target))
    for original, layer in zip(*sides, strict=True):
        layer.set_weights(original.get_weights())


def augments(model: keras.Model) -> bool:
    return any(isinstance(layer, RandomHandwriting) for layer in all_layers(model))


def without_augmentation(model: keras.Model) -> keras.Model:
    """What is saved and exported holds nothing of this package."""
    if not augments(model):
        return model
    return _without(model, lambda layer: isinstance(layer, RandomHandwriting))


def without_softmax(model: keras.Model) -> keras.Model:
    """Losses and `edge` take logits. This may change `model`, so pass a copy."""
    last = model.layers[-1]
    while isinstance(last, keras.Model):
        last = last.layers[-1]
    if getattr(last, "activation", None) is keras.activations.softmax:
        last.activation = keras.activations.linear
    return _without(model, lambda one: one is last) if isinstance(last, layers.Softmax) else model


def _without(model: keras.Model, is_unwanted: Callable[[keras.Layer], bool]) -> keras.Model:
    return copy_of(
        keras.models.clone_model(
            model,
            clone_function=lambda layer: layers.Identity() if is_unwanted(layer) else layer,
            recursive=True,
        )
    )
