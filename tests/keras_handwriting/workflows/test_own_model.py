"""Networks that people build themselves, trained by `kh.fit` or by `model.fit`."""

import runpy
import sys
import zipfile
from dataclasses import replace

import keras
import numpy as np
import pytest
from drawing import ROOT, ink, mnist, photo
from keras import layers
from PIL import Image

import keras_handwriting as kh
from edge import InputError, Recognizer
from keras_handwriting.store.models import find_model
from keras_handwriting.training.course import train_model
from keras_handwriting.training.material import gather
from keras_handwriting.training.networks import starting_model
from keras_handwriting.training.planning import make_plan

CHOSEN = np.flatnonzero(np.isin(mnist("train")[1], [0, 3, 4]))[:450]
DATA = mnist("train")[0][CHOSEN], mnist("train")[1][CHOSEN]
PHOTOS = [np.asarray(photo(ink(digit))) for digit in "034"], list("034")


@keras.saving.register_keras_serializable("tests")
class Shrink(keras.Layer):
    def call(self, x):
        return x / 255


def network(*first, classes=3):
    body = [layers.Conv2D(8, 5, 2, activation="relu"), layers.Flatten(), layers.Dense(classes)]
    return keras.Sequential([*first, Shrink(), *body, layers.Softmax()])


def test_fit_trains_a_model_with_its_own_layer_and_calls_callbacks(tmp_path):
    keras.utils.set_random_seed(0)
    model = network(keras.Input((28, 28, 1)), kh.layers.RandomHandwriting())
    model.compile(keras.optimizers.Adam(0.01))
    callbacks = [
        keras.callbacks.EarlyStopping(min_delta=9, patience=4),
        keras.callbacks.TensorBoard(tmp_path / "logs"),
    ]
    run = kh.fit(DATA, model=model, callbacks=callbacks, epochs=50, out=tmp_path / "run")
    assert len(run.metrics["history"]) == 5
    assert run.metrics["int8_accuracy"] > 0.85
    assert run.recognizer().read(PHOTOS[0][0]).text == "0"
    for split in ("train", "validation"):
        assert b"epoch_loss" in next((tmp_path / "logs" / split).iterdir()).read_bytes()
    assert b"RandomHandwriting" not in zipfile.ZipFile(run.keras_file).read("config.json")
    saved = keras.saving.load_model(run.keras_file)
    np.testing.assert_array_equal(saved.get_weights()[0], model.get_weights()[0])
    plan = make_plan(
        kh.data.load((DATA[0][:4], list("aabb"))), None, find_model(run.path), False, None
    )
    assert starting_model(plan).output_shape == (None, 2)


def test_a_recipe_may_return_a_sequential_model():
    recipe = replace(kh.recipes.RECIPES["default"], build=lambda shape, n: network(classes=n))
    dataset = kh.data.load(DATA)
    plan = replace(make_plan(dataset, recipe, None, False, "pixels"), epochs=3)
    assert train_model(plan, gather(plan, dataset.train), None)[1][-1]["val_accuracy"] > 0.85


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: network(classes=7), "3 labels need a last layer of 3 units"),
        (lambda: network(keras.Input((32, 32, 3))), "pass input='pixels'"),
        (lambda: "digits", "pass a preset or a run as base"),
    ],
)
def test_a_model_that_does_not_suit_the_data_is_refused(tmp_path, build, cause):
    with pytest.raises(InputError, match=cause):
        kh.fit(DATA, model=build(), input="ink", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_example_goes_from_folders_to_a_file_that_reads_photos(tmp_path, monkeypatch):
    for index, (image, label) in enumerate(zip(*DATA, strict=True)):
        (tmp_path / "data" / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(tmp_path / "data" / str(label) / f"{index}.png")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["example", "data", "own.tflite"])
    model = runpy.run_path(str(ROOT / "examples" / "folders_to_pi.py"))["model"]
    recognizer = Recognizer("own.tflite")
    assert (recognizer.card.input, recognizer.card.calibrated) == ("ink", True)
    assert [recognizer.read(image).text for image in PHOTOS[0]] == PHOTOS[1]
    assert not any(recognizer.read(ink(mark)).accepted for mark in "-#")
    assert model.layers[-1].activation is keras.activations.softmax  # the user's own is unchanged


def test_a_saved_model_of_frames_is_exported_as_ink(command):
    kh.from_preset("digits").save("mine.keras")
    np.savez("digits.npz", x=mnist("train")[0][:300], y=mnist("train")[1][:300])
    options = ["--to", "h5", "--out", "mine.h5", "--data", "digits.npz", "--input", "ink"]
    assert command("export", "mine.keras", *options)[0] == 0
    evaluation = kh.evaluate("mine.h5", PHOTOS)
    assert (evaluation.accuracy, evaluation.card.calibrated) == (1, True)
    with pytest.raises(InputError, match=r"kh.frame gives \(32, 32, 1\)"):
        kh.export(network(keras.Input((28, 28, 1))), "h5", "b.h5", DATA, input="ink")
