"""Open whatever MODEL names: a preset, a run folder, a model file, or a Keras model itself."""

import json
import os
import re
import textwrap
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import h5py
import keras

from converters import h5
from edge import Card, InputError, Recognizer
from edge.runtime.presets import model_file
from keras_handwriting.data.samples import Samples
from keras_handwriting.store.presets import PRESETS, Preset, find_preset
from keras_handwriting.store.runs import Run

_KERAS_SUFFIXES = (".keras", ".h5", ".hdf5")
_RUNS_CODE = ("Lambda", "TFSMLayer", "TorchModuleWrapper", "JaxLayer", "FlaxLayer", "__lambda__")

ModelSource: TypeAlias = str | os.PathLike[str] | keras.Model


@dataclass(frozen=True)
class StoredModel:
    """The parts of a model that exist. A Keras file from elsewhere has no card."""

    name: str
    card: Card | None
    keras_file: Path | None = None
    tflite_file: Path | None = None
    run: Run | None = None
    preset: Preset | None = None
    in_memory: keras.Model | None = None  # the user's own, which must not be changed

    def load_keras(self) -> keras.Model:
        if self.in_memory is not None:
            return self.in_memory
        if self.keras_file is None:
            raise InputError(f"{self.name}: has no Keras weights; pass a run folder or a preset")
        return load_model(self.keras_file)

    def input_shape(self) -> tuple[int, ...]:
        return tuple(self.load_keras().input_shape[1:])

    def replay(self, count: int) -> Samples:
        """Inputs like those that it learned from: a run's own, or `count` made for a preset."""
        if self.run:
            return self.run.samples("train")
        return (
            self.preset.replay(self.card, count) if self.preset and self.card else Samples([], [])
        )


def from_preset(name: str) -> keras.Model:
    """A pretrained recogniser as an ordinary, uncompiled `keras.Model`.

        model = kh.from_preset("arabic")

    It takes the frames that `kh.frame` makes, and outputs logits in the order of
    `edge.Recognizer(name).card.labels`.
    """
    return load_model(find_preset(name).keras_file)


def find_model(model: ModelSource) -> StoredModel:
    if isinstance(model, keras.Model):
        return StoredModel(model.name, None, in_memory=model)
    path, name = Path(model), os.fspath(model)
    if isinstance(model, str) and model in PRESETS:
        preset, card = PRESETS[model], Recognizer(model).card
        return StoredModel(name, card, preset.keras_file, model_file(model), preset=preset)
    run = Run(path if path.is_dir() else path.parent)
    if (
        path in (run.path, run.keras_file)
        and run.keras_file.exists()
        and (run.path / "card.json").exists()
    ):
        exported = path.is_dir() and run.tflite_file.exists()
        return StoredModel(
            name, run.card, run.keras_file, run.tflite_file if exported else None, run
        )
    if path.is_file() and path.suffix.lower() in _KERAS_SUFFIXES:
        _check_plain(path)
        return StoredModel(name, h5.stored_card(path) if h5py.is_hdf5(path) else None, path)
    return StoredModel(name, Recognizer(model).card, tflite_file=model_file(model))


def load_model(path: Path) -> keras.Model:
    _check_plain(path)
    try:
        if h5py.is_hdf5(path):
            return h5.load(path)
        return keras.saving.load_model(path, h5.OLD_NAMES, compile=False, safe_mode=True)
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OSError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(f"{path}: Keras cannot load it: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    """Keras puts a layer's whole configuration first, and what is wrong with it last."""
    text = re.sub(r"\x1b\[\d+m", "", str(error)).rpartition("Exception encountered: ")[2]
    return textwrap.shorten(text.partition("Full object config")[0], 300, placeholder=" ...")


def _check_plain(path: Path) -> None:
    """Refuse layers that run code from the file, before Keras sees them."""
    try:
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                config = json.loads(file.attrs["model_config"])
        else:
            with zipfile.ZipFile(path) as archive:
                config = json.loads(archive.read("config.json"))
    except (ValueError, KeyError, OSError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: not a whole Keras model; save it with model.save() ({error})"
        ) from error
    if unsafe := next((name for name in _class_names(config) if name in _RUNS_CODE), None):
        raise InputError(
            f"{path}: holds a {unsafe} layer, which would run code from the file; use built-in "
            "layers"
        )


def _class_names(config: Any) -> Iterator[Any]:
    if isinstance(config, dict):
        yield config.get("class_name")
        config = list(config.values())
    if isinstance(config, list):
        for item in config:
            yield from _class_names(item)
