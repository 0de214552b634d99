"""What a Keras model is made of."""

from collections.abc import Iterator
from typing import Any

import keras


def all_layers(model: keras.Model) -> Iterator[keras.Layer]:
    """The model's layers, and those of the models inside it."""
    for layer in model.layers:
        yield layer
        if isinstance(layer, keras.Model):
            yield from all_layers(layer)


def custom_objects(model: keras.Model) -> dict[str, Any]:
    """The classes and functions from outside Keras that rebuilding the model takes, by name."""
    config = model.to_json()
    found = {name: one for name, one in keras.saving.get_custom_objects().items() if name in config}
    for kind in map(type, [model, *all_layers(model)]):
        if kind.__module__.partition(".")[0] != "keras":
            found[keras.saving.get_registered_name(kind)] = kind
    return found
