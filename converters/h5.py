"""Write a Keras model as HDF5, with its card as an attribute."""

from pathlib import Path

import h5py
import keras
import numpy as np

from converters.files import replacing
from converters.verification import ExportError, keras_logits
from edge import Card
from edge.arrays import Array

_CARD = "keras_handwriting_card"


def write(model: keras.Model, card: Card, samples: Array, path: Path) -> None:
    """The file is loaded again, and must give the model's outputs for `samples`."""
    with replacing(path) as scratch:
        model.save(scratch)
        with h5py.File(scratch, "a") as file:
            file.attrs[_CARD] = card.to_json()
        loaded = keras.saving.load_model(scratch, compile=False)
        if not np.allclose(keras_logits(loaded, samples), keras_logits(model, samples), atol=1e-4):
            raise ExportError(f"{path}: the HDF5 file does not give the model's answers")


def stored_card(path: Path) -> Card | None:
    with h5py.File(path) as file:
        text = file.attrs.get(_CARD)
    return None if text is None else Card.from_json(text, str(path))
