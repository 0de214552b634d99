"""The models that ship, and the file that a model's name stands for."""

import os
from pathlib import Path

from edge.errors import InputError

MODELS = Path(__file__).parents[1] / "models"
PRESETS = ("digits", "arabic", "numbers", "text")


def model_file(model: str | os.PathLike[str]) -> Path:
    """The `.tflite` file of a preset, a run folder or a path. Write `./digits` for a folder."""
    if isinstance(model, str) and model in PRESETS:
        return MODELS / f"{model}.tflite"
    path = Path(model)
    if not path.exists():
        raise InputError(
            f"{path}: no such model file or run folder; the presets are {', '.join(PRESETS)}"
        )
    if path.is_dir() and not (path / "model.tflite").is_file():
        raise InputError(f"{path}: no model.tflite in this folder")
    return path / "model.tflite" if path.is_dir() else path
