"""Run a uint8 TFLite network on whichever interpreter is installed."""

import importlib
import threading
from functools import cache
from typing import Any

import numpy as np

from edge.errors import InputError
from edge.imaging.arrays import Array


@cache
def interpreter_class() -> Any:
    broken = []
    for package in ("ai_edge_litert", "tflite_runtime"):
        try:
            return importlib.import_module(f"{package}.interpreter").Interpreter
        except Exception as error:  # a native library fails in many ways
            if not (isinstance(error, ModuleNotFoundError) and error.name == package):
                broken.append(f"{package} is installed but fails to import ({_cause(error)})")
    problem = ", and ".join(broken) or "no TFLite interpreter is installed"
    raise InputError(
        f"{problem}: pip install {'--force-reinstall ' if broken else ''}ai-edge-litert "
        "(on 32-bit Raspberry Pi OS Bookworm: tflite-runtime)"
    )


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


class Network:
    """A model with one input and one output. Threads each get their own interpreter."""

    def __init__(self, content: bytes, name: str) -> None:
        self._content, self._name = content, name
        self._local = threading.local()
        try:
            self._start()
        except InputError:
            raise
        except (ValueError, RuntimeError) as error:
            raise InputError(f"{name}: not a usable TFLite model ({_cause(error)})") from error
        except (ImportError, SystemError) as error:  # as tflite-runtime fails beside NumPy 2
            raise InputError(
                f"the TFLite interpreter does not start with NumPy {np.__version__} "
                f"({_cause(error)}): pip install ai-edge-litert, or 'numpy<2' for tflite-runtime"
            ) from error
        self.input_shape: tuple[int, ...] = self._local.shape
        output = self._local.interpreter.get_output_details()[0]
        self.output_size = int(output["shape"][-1])
        self._output_index = output["index"]
        if output["dtype"] != np.uint8:
            raise InputError(f"{name}: not a usable TFLite model (its output is not uint8)")
        scale, zero = output["quantization"]
        self.values: Array = (np.arange(256, dtype=np.float32) - zero) * np.float32(scale)
        self._input_index = self._local.interpreter.get_input_details()[0]["index"]

    def __reduce__(self) -> tuple[Any, ...]:
        """For worker processes: an interpreter cannot be pickled, but it can be started again."""
        return Network, (self._content, self._name)

    def __call__(self, tensor: Array) -> Array:
        """Real-valued outputs for one uint8 input, both without a batch axis."""
        outputs: Array = self.values.take(self.quantised(tensor))
        return outputs

    def quantised(self, tensor: Array) -> Array:
        """The outputs as indices into `values`."""
        if not hasattr(self._local, "interpreter"):
            self._start()
        interpreter = self._local.interpreter
        if tensor.shape != self._local.shape:
            interpreter.resize_tensor_input(self._input_index, (1, *tensor.shape))
            interpreter.allocate_tensors()
            self._local.shape = tensor.shape
        interpreter.set_tensor(self._input_index, tensor[None])
        interpreter.invoke()
        output: Array = interpreter.get_tensor(self._output_index)[0]
        return output

    def _start(self) -> None:
        interpreter = interpreter_class()(model_content=self._content, num_threads=1)
        interpreter.allocate_tensors()
        self._local.interpreter = interpreter
        self._local.shape = tuple(interpreter.get_input_details()[0]["shape"][1:].tolist())
