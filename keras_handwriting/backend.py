"""Import Keras, with a plain message if its backend is not usable."""

import os
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from edge.errors import InputError

_INSTALL = {"tensorflow": "pip install .", "jax": "pip install '.[jax]'"}


def load_keras() -> ModuleType:
    backend = os.environ.get("KERAS_BACKEND")
    if backend and backend not in _INSTALL:
        raise InputError(f"KERAS_BACKEND={backend}: the backend must be {' or '.join(_INSTALL)}")
    if backend and find_spec(backend) is None:
        raise InputError(
            f"KERAS_BACKEND={backend}: {backend} is not installed; run {_INSTALL[backend]}"
        )
    # TensorFlow leaves its faster CPU kernels off on AMD processors.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    try:
        import keras
    except ModuleNotFoundError as error:
        raise InputError(
            f"Keras needs {error.name}, which is not installed; install it, or set "
            "KERAS_BACKEND=tensorflow, which overrides ~/.keras/keras.json"
        ) from error
    module: ModuleType = keras
    return module


def has_accelerator() -> bool:
    return any(not name.startswith("cpu") for name in load_keras().distribution.list_devices())


def fastest_dtype() -> str:
    """bfloat16 where it halves the time of a convolution: under TensorFlow, on recent x86."""
    flags = Path("/proc/cpuinfo")
    is_native = flags.exists() and "avx512_bf16" in flags.read_text()
    return "bfloat16" if is_native and load_keras().backend.backend() == "tensorflow" else "float32"
