"""Every public model, layer, loss and metric builds, trains, saves, loads and exports."""

import inspect
import os

import keras
import numpy as np
import pytest
from drawing import python
from keras import layers

import keras_handwriting as kh
from converters import h5, tfjs
from edge import Card
from keras_handwriting.store.copies import copy_of, without_augmentation

IMAGES = np.random.default_rng(0).integers(0, 256, (4, 32, 32, 1)).astype("float32")
CLASSES, STRINGS = np.eye(5, dtype="float32")[:4], np.array([[1, 0, 2], [2, -1, -1]] * 2)


def public(module, kind):
    return [
        one
        for one in vars(module).values()
        if inspect.isclass(one) and issubclass(one, kind) and one.__module__.startswith(kh.__name__)
    ]


def compiled(model, optimizer="sgd"):
    """With every loss and metric that suits its output. Gives the targets too."""
    if len(model.output_shape) == 2:
        model.compile(optimizer, kh.losses.crossentropy_with_none)
        return model, CLASSES
    metrics = [kind() for kind in public(kh.metrics, keras.metrics.Metric)]
    model.compile(optimizer, kh.losses.ctc, metrics=metrics)
    return model, STRINGS


def around(layer):
    head = [layers.Rescaling(1 / 255), layers.Conv2D(4, (32, 4), (1, 4))]
    return keras.Sequential([keras.Input((32, 32, 1)), layer(), *head])


PARTS = {name: (getattr(kh.models, name), (32, 32, 1), 4) for name in kh.models.__all__}
PARTS["text_cnn"] += ((4, 4, 4, 4, 8), (1, 2))  # narrow, to be quick
PARTS |= {layer.__name__: (around, layer) for layer in public(kh.layers, keras.Layer)}


@pytest.mark.parametrize("name", PARTS)
def test_a_part_trains_saves_loads_and_exports(name, tmp_path):
    keras.utils.set_random_seed(0)
    build, *arguments = PARTS[name]
    model, targets = compiled(build(*arguments))
    figures = model.fit(IMAGES, targets, verbose=0).history
    assert np.isfinite(list(figures.values())).all()
    assert ("word_error_rate" in figures) == (targets is STRINGS)

    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    assert loaded.loss is model.loss
    np.testing.assert_allclose(loaded(IMAGES, training=False), model(IMAGES, training=False), 1e-5)

    # The tests of the recipes convert the same networks to int8, which is slow.
    plain = without_augmentation(copy_of(loaded))
    assert "keras_handwriting" not in plain.to_json()
    h5.write(plain, Card(tuple("abcd")), IMAGES, tmp_path / "model.h5")
    assert len(tfjs.artifacts(plain)[1]) == 4 * plain.count_params()


def test_importing_the_package_lets_the_other_backend_load_its_parts(tmp_path):
    optimizer = kh.optimizers.ConvolutionMuon(kh.optimizers.Ramp(0.01, 0, 9, 2))
    compiled(around(kh.layers.RandomHandwriting), optimizer)[0].save(tmp_path / "m.keras")
    script = "import keras_handwriting, keras; print(keras.saving.load_model('m.keras').loss)"
    other = {"tensorflow": "jax", "jax": "tensorflow"}[keras.backend.backend()]
    result = python("-c", script, cwd=tmp_path, env=os.environ | {"KERAS_BACKEND": other})
    assert "function ctc" in result.stdout, result.stderr
