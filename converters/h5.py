"""Keras models as HDF5 files, with the card as an attribute."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import h5py
import keras
import numpy as np

from converters.files import replacing
from converters.parity import ExportError, keras_logits
from edge import Card
from edge.imaging.arrays import Array

_CARD = "keras_handwriting_card"
_CHECKED = 32


def write(model: keras.Model, card: Card, samples: Array, path: Path) -> None:
    """The file is loaded again, and must give the model's outputs for the first `samples`."""
    samples = samples[:_CHECKED]
    with replacing(path) as scratch:
        model.save(scratch)
        with h5py.File(scratch, "a") as file:
            file.attrs[_CARD] = card.to_json()
        loaded = keras.saving.load_model(scratch, compile=False)
        if not np.allclose(keras_logits(loaded, samples), keras_logits(model, samples), atol=1e-4):
            raise ExportError(f"{path}: the HDF5 file does not give the model's answers")


def load(path: Path) -> keras.Model:
    """Also the Sequential models of Keras 2.3 and before, on which Keras 3 itself fails."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copyfile(path, Path(scratch, "model.h5"))
        with h5py.File(copy, "a") as file:
            model = json.loads(file.attrs["model_config"], object_hook=_untyped_initializer)
            if model["class_name"] == "Sequential":
                model["config"] = _with_input_layer(model["config"])
            file.attrs["model_config"] = json.dumps(model)
        return keras.saving.load_model(copy, compile=False, safe_mode=True)


def _untyped_initializer(fields: dict[str, Any]) -> dict[str, Any]:
    """TensorFlow 1 gave initializers a dtype."""
    for key, value in fields.items():
        if key.endswith("_initializer") and isinstance(value, dict):
            value["config"].pop("dtype", None)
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
