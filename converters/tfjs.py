"""Write a Keras model in TensorFlow.js's layers format, which is Keras 2's."""

import json
from pathlib import Path
from typing import Any

import keras
import numpy as np

from converters.tfjs_files import TFJS_FILES
from edge import Card, InputError
from edge.imaging.arrays import Array
from edge.outputs.files import replacing

_POOLING = "pool_size strides padding"
_OPTIONS = {
    "Activation": "activation",
    "Add": "",
    "AveragePooling2D": _POOLING,
    "BatchNormalization": "axis epsilon center scale",
    "Concatenate": "axis",
    "Conv2D": "filters kernel_size strides padding dilation_rate activation use_bias",
    "Dense": "units activation use_bias",
    "Flatten": "",
    "GlobalAveragePooling2D": "",
    "GlobalMaxPooling2D": "",
    "MaxPooling2D": _POOLING,
    "ReLU": "max_value",
    "Rescaling": "scale offset",
    "Reshape": "target_shape",
    "ZeroPadding2D": "padding",
}
_IDLE = ("Dropout", "SpatialDropout2D", "GaussianNoise", "Identity")  # outside training
_ACTIVATIONS = ("linear", "relu", "relu6", "elu", "selu", "sigmoid", "softmax", "tanh")
# Settings that TensorFlow.js would ignore, with the one value that is therefore right.
_FIXED = {
    "groups": 1,
    "keepdims": False,
    "negative_slope": 0,
    "threshold": 0,
    "data_format": "channels_last",
}


def artifacts(model: keras.Model) -> tuple[dict[str, Any], bytes]:
    """The content of `model.json`, and the weights."""
    graph = _Graph()
    graph.add("InputLayer", {"batch_input_shape": list(model.input_shape), "dtype": "float32"}, [])
    output = graph.add_model(model, graph.layers[0]["name"])
    config = {
        "name": model.name,
        "layers": graph.layers,
        "input_layers": [[graph.layers[0]["name"], 0, 0]],
        "output_layers": [[output, 0, 0]],
    }
    specs = [
        {"name": name, "shape": list(value.shape), "dtype": "float32"}
        for name, value in graph.weights.items()
    ]
    manifest = {
        "format": "layers-model",
        "modelTopology": {"class_name": "Model", "config": config},
        "weightsManifest": [{"paths": [TFJS_FILES[0]], "weights": specs}],
    }
    return manifest, b"".join(value.astype("<f4").tobytes() for value in graph.weights.values())


def write(model: keras.Model, card: Card, folder: Path) -> None:
    manifest, weights = artifacts(model)
    texts = (json.dumps(card.labels, ensure_ascii=False), card.to_json(), json.dumps(manifest))
    for name, content in zip(
        TFJS_FILES, (weights, *(text.encode() for text in texts)), strict=True
    ):
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)


class _Graph:
    """Layers in Keras 2's notation, with nested models laid flat."""

    def __init__(self) -> None:
        self.layers: list[dict[str, Any]] = []
        self.weights: dict[str, Array] = {}

    def add(self, kind: str, options: dict[str, Any], inputs: list[str]) -> str:
        name = f"{kind.lower()}_{len(self.layers)}"
        nodes = [[[source, 0, 0, {}] for source in inputs]] if inputs else []
        self.layers.append(
            {
                "class_name": kind,
                "name": name,
                "config": options | {"name": name},
                "inbound_nodes": nodes,
            }
        )
        return name

    def add_model(self, model: keras.Model, source: str) -> str:
        if isinstance(model, keras.Sequential):
            for layer in model.layers:
                source = self._add_layer(layer, [source])
            return source
        config, outputs = model.get_config(), {}
        layers = {layer.name: layer for layer in model.layers}
        for entry in config["layers"]:
            if entry["class_name"] == "InputLayer":
                outputs[entry["name"]] = source
                continue
            if entry["name"] not in layers or len(entry["inbound_nodes"]) != 1:
                raise _unsupported(
                    entry["name"], entry["class_name"], "an operation or a shared layer"
                )
            (tensors,) = entry["inbound_nodes"][0]["args"]
            tensors = tensors if isinstance(tensors, list) else [tensors]
            inputs = [outputs[tensor["config"]["keras_history"][0]] for tensor in tensors]
            outputs[entry["name"]] = self._add_layer(layers[entry["name"]], inputs)
        return outputs[config["layers"][-1]["name"]]

    def _add_layer(self, layer: keras.Layer, inputs: list[str]) -> str:
        kind = type(layer).__name__
        if isinstance(layer, keras.Model):
            return self.add_model(layer, inputs[0])
        if kind in _IDLE:
            return inputs[0]
        if kind not in _OPTIONS:
            raise _unsupported(layer.name, kind, "this kind of layer")
        config = layer.get_config()
        odd = [key for key, value in _FIXED.items() if config.get(key, value) != value]
        odd += ["activation"] * (config.get("activation", "linear") not in _ACTIVATIONS)
        odd += [key for key in ("scale", "offset") if not np.isscalar(config.get(key, 0))]
        if odd:
            raise _unsupported(layer.name, kind, f"{odd[0]}={config[odd[0]]}")
        name = self.add(kind, {key: config[key] for key in _OPTIONS[kind].split()}, inputs)
        self.weights |= {f"{name}/{weight.name}": weight.numpy() for weight in layer.weights}
        return name


def _unsupported(name: str, kind: str, what: str) -> InputError:
    return InputError(f"layer '{name}' ({kind}): the export for browsers does not support {what}")
