"""Keras models as HDF5 files, with the card as an attribute."""

import io
import json
from pathlib import Path
from typing import Any

import h5py
import keras
import numpy as np

# The public functions take only a path, and HDF5 crashes the process when a disk is full.
from keras.src.legacy.saving.legacy_h5_format import load_model_from_hdf5, save_model_to_hdf5

from converters.inventory import custom_objects
from converters.parity import ExportError, keras_logits
from edge import Card
from edge.imaging.arrays import Array
from edge.outputs.files import replacing

_CARD = "keras_handwriting_card"
_CHECKED = 32
# TensorFlow's own functions were saved under these names.
OLD_NAMES = {
    "softmax_v2": keras.activations.softmax,
    "log_softmax_v2": keras.activations.log_softmax,
}
# Keras 2 saved these arguments of a parent class, which had no effect.
_INHERITED = ("groups", "kernel_initializer", "kernel_regularizer", "kernel_constraint")
_UNUSED = {
    "DepthwiseConv2D": _INHERITED,
    "SeparableConv2D": _INHERITED,
    "Conv2DTranspose": ("groups",),
}


def write(model: keras.Model, card: Card, samples: Array, path: Path) -> None:
    """The file is loaded again, and must give the model's outputs for the first `samples`."""
    samples = samples[:_CHECKED]
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        save_model_to_hdf5(model, file)
        file.attrs[_CARD] = card.to_json()
        loaded = load_model_from_hdf5(file, custom_objects(model), compile=False)
    if not np.allclose(keras_logits(loaded, samples), keras_logits(model, samples), atol=1e-4):
        raise ExportError(f"{path}: the HDF5 file does not give the model's answers")
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(content.getvalue())
    except OSError as error:
        raise ExportError(f"{path}: {error.strerror}") from error


def load(path: Path) -> keras.Model:
    """Also the files of Keras 2 and Teachable Machine, on which Keras 3 itself fails."""
    with h5py.File(io.BytesIO(path.read_bytes()), "r+") as file:
        config = json.loads(file.attrs["model_config"], object_hook=_modernised)
        file.attrs["model_config"] = json.dumps(config)
        return load_model_from_hdf5(file, OLD_NAMES, compile=False, safe_mode=True)


def _modernised(fields: dict[str, Any]) -> dict[str, Any]:
    """One object of a model's description, at any depth."""
    kind = fields.get("class_name", "")
    for key in _UNUSED.get(kind, ()):
        fields["config"].pop(key, None)
    if kind == "Sequential":
        fields["config"] = _with_input_layer(fields["config"])
    for key, value in fields.items():
        # In Keras 2 a list of one output was that output, which is what the next layer takes.
        if key == "output_layers" and isinstance(value, list) and len(value) == 1:
            fields[key] = value[0]
        if key.endswith("_initializer") and isinstance(value, dict):
            value["config"].pop("dtype", None)  # TensorFlow 1 gave initializers one
    return fields


def _with_input_layer(config: Any) -> Any:
    """The input's shape used to be on the first layer, and the layers a bare list."""
    config = {"layers": config} if isinstance(config, list) else config
    first = config["layers"][0]
    if first["class_name"] != "InputLayer" and "batch_input_shape" in first["config"]:
        shape = {"batch_shape": first["config"].pop("batch_input_shape")}
        config["layers"].insert(0, {"class_name": "InputLayer", "config": shape})
    return config


def stored_card(path: Path) -> Card | None:
    with h5py.File(path) as file:
        text = file.attrs.get(_CARD)
    return None if text is None else Card.from_json(text, str(path))
