"""The models that ship, and the file that a model's name stands for."""

import os
from pathlib import Path

from edge.errors import InputError

MODELS = Path(__file__).parents[1] / "models"
_BUILDABLE = ("digits", "arabic", "numbers", "text")
PRESETS = tuple(name for name in _BUILDABLE if (MODELS / f"{name}.tflite").exists())


def model_file(model: str | os.PathLike[str]) -> Path:
    """The `.tflite` file of a preset, a run folder or a path. Write `./digits` for a folder."""
    if isinstance(model, str) and model in PRESETS:
        return MODELS / f"{model}.tflite"
    path = Path(model)
    if model in _BUILDABLE and not path.exists():
        raise InputError(
            f"{model}: this version has no weights for that preset; docs/text.md says how to "
            "train them"
        )
    if not path.exists():
        raise InputError(
            f"{path}: no such model file or run folder; the presets are {', '.join(PRESETS)}"
        )
    if path.is_dir() and not (path / "model.tflite").is_file():
        raise InputError(f"{path}: no model.tflite in this folder")
    return path / "model.tflite" if path.is_dir() else path
