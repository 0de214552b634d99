"""Keras classifiers from elsewhere."""

import json

import h5py
import keras
import numpy as np
import pytest
from drawing import mnist
from keras import layers

import keras_handwriting as kh
from edge import InputError, Recognizer

DATA = (mnist()[0][:600], mnist()[1][:600])


def nearest_mean():
    """Weights that classify pixels in 0..1 about 75% right."""
    images, labels = mnist("train")
    means = (
        np.stack([images[labels == digit].mean(axis=0).ravel() for digit in range(10)], axis=1)
        / 255
    )
    return [means.astype(np.float32), -(means**2).sum(axis=0).astype(np.float32) / 2]


@pytest.mark.parametrize(
    ("shape", "head", "suffix"),
    [
        ((784,), lambda: [layers.Dense(10, "softmax")], ".keras"),
        ((28, 28), lambda: [layers.Flatten(), layers.Dense(10), layers.Softmax()], ".h5"),
        (
            (28, 28, 1),
            lambda: [layers.Flatten(), layers.Dense(10), layers.Activation("softmax")],
            ".keras",
        ),
    ],
)
def test_softmax_models_of_any_input_shape_are_evaluated(tmp_path, shape, head, suffix):
    model = keras.Sequential([keras.Input(shape), *head()])
    model.set_weights(nearest_mean())
    model.save(tmp_path / f"m{suffix}")
    expected = model.predict_on_batch(DATA[0].reshape(-1, *shape) / np.float32(255))
    evaluation = kh.evaluate(tmp_path / f"m{suffix}", DATA, input_scale="0..1")
    np.testing.assert_allclose(
        [one.confidence for one in evaluation.readings], expected.max(axis=1), atol=1e-3
    )


@pytest.fixture
def keras2(tmp_path):
    """A CNN in the layout that Keras 2 wrote under TensorFlow 1."""
    kernel, bias = nearest_mean()
    stack = [
        (
            "Conv2D",
            {
                "name": "conv2d",
                "batch_input_shape": [None, 28, 28, 1],
                "dtype": "float32",
                "filters": 10,
                "kernel_size": [28, 28],
                "activation": "linear",
                "bias_initializer": {"class_name": "Zeros", "config": {"dtype": "float32"}},
            },
        ),
        ("Flatten", {"name": "flatten"}),
        ("Dropout", {"name": "dropout", "rate": 0.5}),
        ("Activation", {"name": "activation", "activation": "softmax"}),
    ]
    config = {
        "name": "sequential",
        "layers": [{"class_name": kind, "config": fields} for kind, fields in stack],
    }
    with h5py.File(tmp_path / "old.h5", "w") as file:
        file.attrs["model_config"] = json.dumps({"class_name": "Sequential", "config": config})
        group = file.create_group("model_weights")
        group.attrs.update(layer_names=[b"conv2d"], keras_version="2.2.4-tf", backend="tensorflow")
        group["conv2d/conv2d/kernel:0"], group["conv2d/conv2d/bias:0"] = (
            kernel.reshape(28, 28, 1, 10),
            bias,
        )
        group["conv2d"].attrs["weight_names"] = [b"conv2d/kernel:0", b"conv2d/bias:0"]
    return tmp_path / "old.h5"


def test_a_keras_2_cnn_exports_to_int8(keras2, tmp_path):
    path = kh.export(keras2, "tflite", tmp_path / "old.tflite", DATA, input_scale="0..1")
    assert Recognizer(path).card.input == "pixels"
    assert Recognizer(path).read(255 - DATA[0][0]).reason_code == "unfamiliar"
    assert kh.evaluate(path, DATA).accuracy > 0.72


def test_accuracy_near_chance_fails_the_export(keras2, tmp_path):
    with pytest.raises(InputError, match=r"near chance.*--input-scale.*--label-order"):
        kh.export(
            keras2,
            "tflite",
            tmp_path / "m.tflite",
            DATA,
            input_scale="0..1",
            label_order=list("1234567890"),
        )
    with pytest.raises(InputError, match="--input-scale"):
        kh.export(keras2, "tflite", tmp_path / "m.tflite", DATA)
    assert not (tmp_path / "m.tflite").exists()


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
def test_lambda_layers_are_refused(tmp_path, suffix):
    model = keras.Sequential([keras.Input((784,)), layers.Lambda(lambda x: x), layers.Dense(10)])
    model.save(tmp_path / f"m{suffix}")
    with pytest.raises(InputError, match="Lambda"):
        kh.evaluate(tmp_path / f"m{suffix}", DATA, input_scale="0..1")


def teachable_machine(path, activation="softmax", **more):
    """Teachable Machine's nesting, from Keras 2.4: [[a functional model, pooling], [dense]]."""

    def layer(kind, name, **config):
        return {"class_name": kind, "config": {"name": name, **config}}

    def entry(name, *shape):
        return layer("InputLayer", name, batch_input_shape=[None, *shape], dtype="float32")

    depthwise = layer("DepthwiseConv2D", "dw", kernel_size=[1, 1], groups=1, use_bias=False, **more)
    body = layer(
        "Functional",
        "model1",
        layers=[
            entry("input_1", 28, 28, 1) | {"name": "input_1", "inbound_nodes": []},
            depthwise | {"name": "dw", "inbound_nodes": [[["input_1", 0, 0, {}]]]},
        ],
        input_layers=[["input_1", 0, 0]],
        output_layers=[["dw", 0, 0]],
    )
    dense = layer("Dense", "dense", units=10, activation=activation, batch_input_shape=[None, 784])
    parts = [
        entry("sequential_1_input", 28, 28, 1),
        layer(
            "Sequential",
            "sequential_1",
            layers=[entry("model1_input", 28, 28, 1), body, layer("Flatten", "flat")],
        ),
        layer("Sequential", "sequential_3", layers=[entry("dense_input", 784), dense]),
    ]
    weights = {
        "sequential_1": {"dw/depthwise_kernel:0": np.ones((1, 1, 1, 1), np.float32)},
        "sequential_3": dict(zip(("dense/kernel:0", "dense/bias:0"), nearest_mean(), strict=True)),
    }
    with h5py.File(path, "w") as file:
        file.attrs["model_config"] = json.dumps(layer("Sequential", "sequential_4", layers=parts))
        group = file.create_group("model_weights")
        group.attrs.update(layer_names=list(weights), keras_version="2.4.0", backend="tensorflow")
        for name, arrays in weights.items():
            group.create_group(name).update(arrays)
            group[name].attrs["weight_names"] = list(arrays)
    return path


@pytest.mark.parametrize("activation", ["softmax", "softmax_v2"])
def test_teachable_machines_files_and_tensorflows_softmax_load(tmp_path, activation):
    path = teachable_machine(tmp_path / "keras_model.h5", activation)
    evaluation = kh.evaluate(path, (DATA[0][:100], DATA[1][:100]), input_scale="0..1")
    assert evaluation.accuracy > 0.7
    assert max(one.confidence for one in evaluation.readings) > 0.99  # softmax is applied once


def test_a_file_that_does_not_load_names_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"cannot load it: .*DepthwiseConv2D.*novelty"):
        kh.evaluate(teachable_machine(tmp_path / "m.h5", novelty=1), DATA, input_scale="0..1")
