"""The networks alone: on both interpreters, int8 beside float."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from edge.runtime.presets import MODELS, PRESETS
from speed import inputs
from speed.timing import process, show

_PYTHONS = {
    "ai-edge-litert": Path(sys.executable),
    "tflite-runtime": Path(sys.prefix).with_name("tflite-runtime") / "bin" / "python",
}
_NETWORKS = ("finder", *PRESETS)


def compare(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        np.save(folder / "photos.npy", inputs.photos(data))
        for name in _NETWORKS:
            shutil.copyfile(MODELS / f"{name}.tflite", folder / f"{name}-int8.tflite")
        process(sys.executable, "-m", "speed.interpreters", folder, KERAS_BACKEND="tensorflow")
        found = {
            name: json.loads(process(python, "-m", "speed.invoking", folder).output)
            for name, python in _PYTHONS.items()
        }
    show("A 320x240 photo", "ms", {name: figures["photo"][0] for name, figures in found.items()})
    for network in _NETWORKS:
        rows = {
            f"{name}, {kind}": figures[f"{network}-{kind}"]
            for name, figures in found.items()
            for kind in ("int8", "float")
        }
        show(f"The {network} network alone", "ms", {row: times for row, (times, _) in rows.items()})
        for row, (_, left) in rows.items():
            print(f"  Outside XNNPACK with {row}: {', '.join(left) or 'nothing'}")


def _write_float_models(folder: Path) -> None:
    import keras
    import tensorflow as tf

    from keras_handwriting import from_preset
    from keras_handwriting.models.finder import ink_finder

    for name in _NETWORKS:
        # Weights make no difference to the time.
        model = ink_finder() if name == "finder" else from_preset(name)
        signature = keras.InputSpec("float32", (1, *model.input_shape[1:]))
        model.export(folder / name, "tf_saved_model", False, [signature])
        converter = tf.lite.TFLiteConverter.from_saved_model(str(folder / name), ["serve"])
        (folder / f"{name}-float.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    _write_float_models(Path(sys.argv[1]))
