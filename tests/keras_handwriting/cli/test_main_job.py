"""Train on real digits, export, and read them back."""

import json
import os
import shutil
import zipfile

import keras
import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from drawing import SAMPLE, ink, mnist, photo, python
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import keras_handwriting as kh
from edge import Recognizer
from keras_handwriting.cli.train import RECIPE_NAMES
from keras_handwriting.data.formats.arrays import from_arrays
from keras_handwriting.data.samples import samples_of


def test_the_run_folder_and_its_figures(trained):
    path, _ = trained
    names = {
        "model.keras",
        "model.tflite",
        "card.json",
        "samples.npz",
        "metrics.json",
        "report.html",
        "settings.json",
    }
    assert {file.name for file in path.iterdir()} == names
    metrics = kh.Run(path).metrics
    assert (metrics["backend"], metrics["split"], metrics["count"]) == (
        keras.backend.backend(),
        "test",
        2000,
    )
    assert metrics["int8_accuracy"] > 0.97
    assert abs(metrics["int8_accuracy"] - metrics["float_accuracy"]) < 0.005
    assert zipfile.ZipFile(path / "model.tflite").read("labels.txt").split() == [
        b"%d" % n for n in range(10)
    ]


def test_the_terminal_shows_progress_and_a_summary_only(trained):
    _, result = trained
    assert [line.split()[0] for line in result.stderr.splitlines()] == [
        "Input:",
        "Data:",
        "Recipe:",
        "Epoch",
        "Exporting",
    ]
    assert "python -m edge --model runs/mnist-sample" in result.stdout.splitlines()[-1]


def test_the_device_reads_a_photo_and_refuses_a_dash(trained, tmp_path):
    photo(ink("3")).save(tmp_path / "three.jpg")
    result = python("-m", "edge", "--model", trained[0], "three.jpg", cwd=tmp_path)
    assert result.stdout == "3\n"
    assert not Recognizer(trained[0]).read(ink("-")).accepted


def test_the_file_is_full_int8(trained):
    file = str(trained[0] / "model.tflite")
    interpreter = Interpreter(
        file, experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    )
    interpreter.allocate_tensors()
    assert {tensor["dtype"] for tensor in interpreter.get_tensor_details()} <= {
        np.int8,
        np.uint8,
        np.int32,
    }
    assert interpreter.get_input_details()[0]["quantization"] == (1, 0)


def test_the_other_backend_loads_the_model_without_this_package(trained, tmp_path):
    frames = kh.frame(mnist()[0][:8])
    np.save(tmp_path / "frames.npy", frames)
    script = (
        "import sys; sys.modules['keras_handwriting'] = None; import keras, numpy as np; "
        "np.save('out.npy', "
        "keras.saving.load_model(sys.argv[1]).predict_on_batch(np.load('frames.npy')))"
    )
    other = {"tensorflow": "jax", "jax": "tensorflow"}[keras.backend.backend()]
    result = python(
        "-c",
        script,
        trained[0] / "model.keras",
        cwd=tmp_path,
        env=os.environ | {"KERAS_BACKEND": other},
    )
    assert result.returncode == 0, result.stderr
    here = keras.saving.load_model(trained[0] / "model.keras").predict_on_batch(frames)
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), here, atol=1e-3)


@given(index=st.integers(0, 1999), side=st.integers(20, 200), as_photo=st.booleans())
def test_training_and_the_device_see_the_same_tensor(trained, index, side, as_photo):
    image = Image.fromarray(mnist()[0][index]).resize((side, side))
    image = np.asarray(photo(image) if as_photo else image)
    device = Recognizer(trained[0])
    samples, _ = samples_of(from_arrays([image], ["1"]), device.card, device.input_shape)
    np.testing.assert_array_equal(samples.tensors, device.prepare(image).tensors)


def test_evaluate_agrees_with_the_run(trained, command, tmp_path):
    status, out, _ = command("evaluate", trained[0], "--data", SAMPLE, "--json")
    assert status == 0
    assert (
        json.loads(out).items()
        >= {"count": 2000, "accuracy": kh.Run(trained[0]).metrics["int8_accuracy"]}.items()
    )
    assert "Confusion matrix" in (tmp_path / "runs/evaluate-mnist-sample/report.html").read_text(
        "utf-8"
    )


def test_evaluate_names_both_sets_of_labels(command, tmp_path):
    np.savez("letters.npz", x=mnist()[0][:2], y=["x", "y"])
    status, _, message = command("evaluate", "digits", "--data", "letters.npz")
    assert status == 1
    assert "x, y" in message
    assert "0, 1, 2" in message


def test_predict_writes_every_row(trained, command, tmp_path):
    images, labels = mnist()
    rows = np.vstack([images[:52].reshape(52, -1), np.zeros(784)])
    np.savetxt(
        "test.csv", rows, "%d", ",", header=",".join(f"pixel{n}" for n in range(784)), comments=""
    )
    assert command("predict", trained[0], "--data", "test.csv", "--out", "submission.csv")[0] == 0
    header, *lines = (tmp_path / "submission.csv").read_text().splitlines()
    assert (header, len(lines)) == ("ImageId,Label", 53)
    assert sum(line == f"{n + 1},{labels[n]}" for n, line in enumerate(lines)) >= 49


def test_a_run_exports_again_from_its_own_samples(trained, command, tmp_path):
    shutil.copytree(trained[0], "run")
    assert "not overwritten" in command("export", "run", "--to", "tflite")[2]
    (tmp_path / "run/model.tflite").unlink()
    assert command("export", "run", "--to", "tflite")[0] == 0
    assert command("export", "run", "--to", "h5", "--out", "m.h5")[0] == 0
    for model in ("run", "m.h5"):
        assert kh.evaluate(model, (mnist()[0][:200], mnist()[1][:200])).accuracy > 0.96


def test_a_finished_run_is_refused(trained, command):
    for extra in ([], ["--resume"]):
        status, _, message = command("train", "--out", trained[0], *extra)
        assert (status, message.count("\n")) == (1, 1)
        assert "finished" in message


def test_results_never_replace_data_or_runs(trained, command, tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("labels.csv", "report.html"):
        (tmp_path / "data" / name).write_text("mine")
    report = trained[0] / "report.html"
    for arguments, message in (
        (("predict", "digits", "--data", "data", "--out", "data/labels.csv"), "part of the input"),
        (("predict", "digits", "--data", "data", "--out", trained[0] / "model.keras"), ".csv"),
        (("evaluate", "digits", "--data", "data", "--report", report), "part of a run"),
        (("train", "--out", "data"), "would overwrite its report.html"),
    ):
        status, _, errors = command(*arguments)
        assert (status, message in errors) == (1, True)
    assert {file.read_text() for file in (tmp_path / "data").iterdir()} == {"mine"}


def test_help_does_not_import_keras(tmp_path):
    result = python("-X", "importtime", "-m", "keras_handwriting.train", "--help", cwd=tmp_path)
    assert "--resume" in result.stdout
    assert not [
        line for line in result.stderr.splitlines() if line.endswith((" keras", " tensorflow"))
    ]
    assert tuple(kh.recipes.RECIPES) == RECIPE_NAMES


@pytest.mark.parametrize(
    ("backend", "cause"), [("torch", "must be tensorflow or jax"), ("jax", "not installed")]
)
def test_an_unusable_backend_is_one_line(tmp_path, backend, cause):
    script = (
        "import sys; sys.modules['jax'] = None; "
        "from keras_handwriting.cli import main; sys.exit(main(['train']))"
    )
    result = python("-c", script, cwd=tmp_path, env=os.environ | {"KERAS_BACKEND": backend})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
