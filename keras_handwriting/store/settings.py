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

VERSION = 2  # the settings of version 1 do not state theirs
FROM_VERSION_1 = "from_version_1"  # among the options of a run that was started by it
_IN_MEMORY = "(given in Python)"
# The options that take a path, each with the names that it takes as well.
_NAMES = {
    "data": (*LOADERS,),
    "test": (*LOADERS,),
    "base": (*PRESETS,),
    "labels": SCHEMES,
    "rename": (),
    "text": (),
}


def resumed_options(run: Run, given: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = run.settings["options"] | given
    for key, value in options.items():
        if isinstance(value, str) and value == _IN_MEMORY:
            raise InputError(f"{run.path}: its {key} was given in Python; pass it to kh.fit again")
    # Without a checkpoint, it starts again like any new run.
    is_old = "version" not in run.settings and run.checkpoint_file.exists()
    return options | {FROM_VERSION_1: True} if is_old else options


def check_unchanged(run: Run, settings: dict[str, Any]) -> None:
    # Version 1 found ink in photos with another finder, so its digest of them cannot be compared.
    is_comparable = "version" in run.settings or run.settings["options"].get("input") == "pixels"
    for key in ("backend", "data")[: 1 + is_comparable]:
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
