"""Time models and readings on this environment's interpreter: python -m speed.invoking FOLDER."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from edge import Recognizer
from edge.runtime.interpreter import interpreter_class
from speed.timing import milliseconds

LINE_WIDTH = 128


def invoked(model: Path) -> tuple[list[float], list[str]]:
    """The times of `invoke`, and the operations that XNNPACK left to the interpreter."""
    interpreter = interpreter_class()(str(model), num_threads=1)
    interpreter.allocate_tensors()
    given = interpreter.get_input_details()[0]
    shape = np.where(given["shape_signature"] < 0, LINE_WIDTH, given["shape"])
    interpreter.resize_tensor_input(given["index"], shape)
    interpreter.allocate_tensors()
    pixels = np.random.default_rng(0).integers(0, 256, shape)
    interpreter.set_tensor(given["index"], pixels.astype(given["dtype"]))
    return milliseconds(lambda _: interpreter.invoke(), range(300)), _undelegated(interpreter)


def _undelegated(interpreter: Any) -> list[str]:
    # Delegate nodes are listed last, so they win over the operations that they replace.
    makers = {tensor: op for op in interpreter._get_ops_details() for tensor in op["outputs"]}
    wanted, used = [interpreter.get_output_details()[0]["index"]], {}
    while wanted:
        if (op := makers.get(wanted.pop())) and op["index"] not in used:
            used[op["index"]] = op["op_name"]
            wanted += list(op["inputs"])
    return [name for name in used.values() if name != "DELEGATE"]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    figures = {path.stem: invoked(path) for path in sorted(folder.glob("*.tflite"))}
    figures["photo"] = milliseconds(Recognizer().read, np.load(folder / "photos.npy")), []
    print(json.dumps(figures))
