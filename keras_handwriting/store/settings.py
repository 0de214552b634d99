"""What a run was started with, kept so that it resumes with the same."""

import hashlib
import os
from typing import Any

from edge import InputError
from keras_handwriting.data.formats.label_paths import SCHEMES
from keras_handwriting.data.named import LOADERS
from keras_handwriting.data.samples import Samples
from keras_handwriting.store.presets import PRESETS
from keras_handwriting.store.runs import Run

_IN_MEMORY = "(given in Python)"
# The options that take a path, each with the names that it takes as well.
_NAMES = {
    "data": (*LOADERS,),
    "test": (*LOADERS,),
    "base": (*PRESETS,),
    "labels": SCHEMES,
    "rename": (),
}


def resumed_options(run: Run, given: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = run.settings["options"] | given
    for key, value in options.items():
        if isinstance(value, str) and value == _IN_MEMORY:
            raise InputError(f"{run.path}: its {key} was given in Python; pass it to kh.fit again")
    return options


def check_unchanged(run: Run, settings: dict[str, Any]) -> None:
    for key in ("backend", "data"):
        if run.settings[key] != settings[key]:
            raise InputError(
                f"{run.path}: the {key} is not the one that it was started with; start a new run"
            )


def storable(options: dict[str, Any]) -> dict[str, Any]:
    """Paths are made absolute, so that a run resumes however they are spelled."""

    def stored(key: str, value: Any) -> Any:
        if not isinstance(value, str | int | os.PathLike):
            return _IN_MEMORY
        if isinstance(value, int) or key not in _NAMES or value in _NAMES[key]:
            return value
        return os.path.abspath(value)

    return {key: stored(key, value) for key, value in options.items()}


def digest_of(samples: Samples) -> str:
    digest = hashlib.sha256("\n".join(samples.labels).encode())
    for tensor in samples.tensors:
        digest.update(tensor.tobytes())
    return digest.hexdigest()
