"""What version 0.1.0's manual promises, and the runs that it wrote. Nothing here may go."""

import inspect
import json
import operator
import re
from dataclasses import replace

import keras
import numpy as np
import pytest
from drawing import mnist, python
from released import RELEASED, SYMBOLS, copy_of, digits, lines, small_recipe

import keras_handwriting as kh
from keras_handwriting.cli import main
from keras_handwriting.store.settings import check_unchanged, resumed_options
from keras_handwriting.training.choosing import chosen_by
from keras_handwriting.training.course import train_model
from keras_handwriting.training.material import gather

NAMES = """
    Run from_preset frame recipes.Recipe losses.crossentropy_with_none losses.ctc
    augmentation.handwriting augmentation.lines augmentation.pictures
    datasets.mnist_sample.load_data datasets.mnist.load_data datasets.ahcd.load_data
    datasets.cifar10.load_data models.small_cnn models.resnet models.line_cnn models.mlp
    models.convnet models.lenet models.batchnorm_cnn models.cifar_cnn
"""
PARAMETERS = {
    "fit": "data test recipe base new_head input epochs seed labels rename out resume distribute",
    "evaluate": "model data labels rename input_scale label_order",
    "export": "model to out data labels rename input_scale label_order local_tfjs",
    "data.load": "data test labels rename",
    "recipes.Recipe": "name build optimizer epochs batch_size validation augmentation "
    "label_smoothing keep_best settle_statistics",
}
HELP = {
    "train": "--data --test --recipe --from --new-head --input --epochs --seed --out --resume "
    "--distribute --labels --rename default resnet line mlp convnet lenet ink pixels",
    "evaluate": "--data --json --report --labels --rename --input-scale --label-order",
    "predict": "--data --out",
    "export": "--to --out --data --labels --rename --input-scale --label-order --tfjs "
    "tflite h5 tfjs web",
    "draw": "--tfjs",
}
RUNS = [("character", digits), ("line", lines)]


@pytest.mark.parametrize("name", NAMES.split())
def test_the_python_names(name):
    assert callable(operator.attrgetter(name)(kh))


@pytest.mark.parametrize("name", PARAMETERS)
def test_the_parameters_keep_their_names_and_order(name):
    promised = PARAMETERS[name].split()
    found = inspect.signature(operator.attrgetter(name)(kh)).parameters
    assert [one for one in found if one in promised] == promised


def test_the_recipes():
    tutorials = {"mlp", "convnet", "lenet", "batchnorm-cnn", "cifar-cnn"}
    assert kh.recipes.RECIPES.keys() >= {"default", "resnet", "line"} | tutorials


@pytest.mark.parametrize("name", HELP)
def test_the_options(name, capsys):
    with pytest.raises(SystemExit):
        main([name, "--help"])
    assert set(re.findall(r"[\w-]+", capsys.readouterr().out)) >= set(HELP[name].split())


def test_the_options_for_rebuilding_a_preset(tmp_path):
    shown = python("-m", "keras_handwriting.presets", "--help", cwd=tmp_path).stdout
    promised = {"--data", "--out", "--install", "digits", "arabic", "numbers", "finder"}
    assert set(re.findall(r"[\w-]+", shown)) >= promised


@pytest.mark.parametrize(("name", "data"), RUNS)
def test_a_released_run_exports(name, data, tmp_path):
    for to in ("tflite", "h5"):
        path = kh.export(RELEASED / name, to, tmp_path / f"model.{to}")
        assert kh.evaluate(path, data(100, "t10k")).accuracy > 0.8


def test_a_released_run_exports_for_the_browser(tmp_path):
    run = copy_of("character", tmp_path)
    folder = kh.export(run, "tfjs")
    names = {"model.json", "weights.bin", "labels.json", "card.json"}
    assert {file.name for file in folder.iterdir()} == names
    assert json.loads((folder / "labels.json").read_text()) == list(SYMBOLS)
    assert kh.export(run, "web", tmp_path / "site") == tmp_path / "site" / "index.html"


@pytest.mark.parametrize(("name", "data"), RUNS)
def test_a_released_run_is_fine_tuned(name, data, tmp_path):
    base = kh.Run(RELEASED / name)
    run = kh.fit(data(40, "t10k"), test=data(100), base=base.path, epochs=2, out=tmp_path)
    assert (run.card.labels, run.card.task) == (base.card.labels, base.card.task)
    assert run.metrics["int8_accuracy"] > 0.8
    assert run.metrics.keys() >= base.metrics.keys()
    files = {file.name for file in base.path.iterdir()} | {"report.html"}
    assert {file.name for file in tmp_path.iterdir()} >= files


def test_a_released_run_is_resumed(tmp_path):
    path = copy_of(f"unfinished-{keras.backend.backend()}", tmp_path)
    with np.load(path / "checkpoint.npz") as saved:
        before = json.loads(str(saved["history"]))
    run = kh.fit(digits(330), recipe=small_recipe(), out=path, resume=True)
    assert (run.metrics["history"][:18], len(run.metrics["history"])) == (before, 20)
    assert run.metrics["int8_accuracy"] > 0.8


@pytest.mark.parametrize("base", ["digits", "numbers", None])
def test_a_released_run_of_ink_is_resumed_on_the_network_that_it_had(base, tmp_path):
    """Its checkpoint is too large to keep, so this writes one as that version did."""
    data = tuple(part[:200] for part in mnist())
    model = kh.models.small_cnn((32, 32, 1), 10, (32, 56, 80) if base else (24, 48, 64))
    if base == "numbers":
        data, model = lines(40), kh.models.line_cnn((32, 32, 1), len(SYMBOLS) + 2)
    for layer in model.layers:
        layer.trainable = not (
            base == "digits" and isinstance(layer, keras.layers.BatchNormalization)
        )
    (optimizer := kh.recipes.muon(0.006)(100)).build(model.trainable_variables)
    state = [variable.numpy() for variable in (*model.variables, *optimizer.variables)]
    np.savez(
        tmp_path / "checkpoint.npz",
        *state,
        history=json.dumps(
            [first := {"loss": 9, "accuracy": 0, "val_accuracy": 0, "val_loss": 9, "seconds": 1}]
        ),
    )
    options = {"data": "(given in Python)", "seed": 0, "epochs": 40} | (
        {"base": base} if base else {}
    )
    settings = {"options": options, "backend": keras.backend.backend(), "data": "0" * 64}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    options = resumed_options(kh.Run(tmp_path), {"data": data})
    dataset, plan = chosen_by(options)
    trained, history = train_model(
        replace(plan, epochs=2), gather(plan, dataset.train), tmp_path / "checkpoint.npz"
    )
    assert (trained.count_params(), history[0], len(history)) == (model.count_params(), first, 2)
    check_unchanged(kh.Run(tmp_path), settings | {"data": "1" * 64})


def test_predict_keeps_its_columns(command, tmp_path):
    images, labels = digits(1, "t10k")
    np.savez("images.npz", x=images, y=labels)
    assert (
        command("predict", RELEASED / "character", "--data", "images.npz", "--out", "a.csv")[0] == 0
    )
    assert (tmp_path / "a.csv").read_text() == f"ImageId,Label\n1,{labels[0]}\n"
