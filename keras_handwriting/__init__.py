"""Train a handwriting recogniser with Keras 3 and get one verified int8 TFLite file.

import keras_handwriting as kh

run = kh.fit("my-letters/", out="runs/letters")
run.recognizer().read("photo.jpg").text
"""

import importlib
from typing import TYPE_CHECKING, Any

import wrapt

if TYPE_CHECKING:
    from keras_handwriting import (
        augmentation,
        data,
        datasets,
        layers,
        losses,
        metrics,
        models,
        optimizers,
        recipes,
    )
    from keras_handwriting.data.samples import frame
    from keras_handwriting.store.models import from_preset
    from keras_handwriting.store.runs import Run
    from keras_handwriting.workflows.evaluate import evaluate
    from keras_handwriting.workflows.export import export
    from keras_handwriting.workflows.fit import fit

__all__ = [
    "Run", "augmentation", "data", "datasets", "evaluate", "export", "fit", "frame", "from_preset",
    "layers", "losses", "metrics", "models", "optimizers", "recipes",
]  # fmt: skip

_HOMES = {
    "Run": "store.runs",
    "evaluate": "workflows.evaluate",
    "export": "workflows.export",
    "fit": "workflows.fit",
    "frame": "data.samples",
    "from_preset": "store.models",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` does not wait for Keras."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    importlib.import_module(f"{__name__}.backend").load_keras()
    module = importlib.import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module


def __dir__() -> list[str]:
    return __all__


def _register(keras: object) -> None:
    """Let Keras load models that use this package's parts, whichever of the two came first."""
    for name in ("error_rates", "layers", "losses", "optimizers"):
        importlib.import_module(f"{__name__}.{name}")


wrapt.register_post_import_hook(_register, "keras")
