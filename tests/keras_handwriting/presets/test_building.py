"""Build each shipped model at a toy's size, from stand-ins in the layouts of its data."""

import io
import tarfile
import zipfile

import numpy as np
import pytest
from drawing import mnist, write_omniglot
from PIL import Image

import keras_handwriting as kh
from edge import Recognizer
from edge.runtime.interpreter import Network
from edge.runtime.presets import MODELS
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.splits import balanced
from keras_handwriting.presets.__main__ import rebuild
from keras_handwriting.synthetic import arabic_shapes, pen
from keras_handwriting.synthetic.checkboxes import checkbox

TOY = 0.01


def write_ahcd(folder, letters):
    folder.mkdir()
    rows = [image.T.ravel() for image in letters * 2]
    np.savetxt(folder / "csvTrainImages 56x1024.csv", rows, "%d", ",")
    np.savetxt(folder / "csvTrainLabel 56x1.csv", [*range(1, 29)] * 2, "%d")


def write_hijja(path, letters):
    with tarfile.open(path, "w:xz") as archive:
        for number, image in enumerate(letters, 1):
            file = io.BytesIO()
            Image.fromarray(image).save(file, "PNG")
            entry = tarfile.TarInfo(f"{number} letter/{number}.1/1.png")
            entry.size = file.tell()
            archive.addfile(entry, io.BytesIO(file.getvalue()))


def write_characters(path, images, labels):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for index, (image, label) in enumerate(zip(images, labels, strict=True)):
            with archive.open(f"{label}/{index}.png", "w") as file:
                Image.fromarray(image).save(file, "PNG")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("sources"), np.random.default_rng(0)
    inks = (pen.draw_alone(arabic_shapes.letter(letter, rng), rng) for letter in LETTERS)
    letters = list(kh.frame(inks)[..., 0])
    (folder / "mnist").mkdir()
    images, labels = mnist()
    in_turn = balanced(labels, 300)  # so that even the first few hold every digit
    np.savez(folder / "mnist" / "mnist.npz", x=images[in_turn], y=labels[in_turn])
    write_ahcd(folder / "ahcd", letters)
    write_hijja(folder / "hijja.tar.xz", letters)
    write_omniglot(folder / "omniglot")
    for name in ("swiss-digits", "symbols", "capitals", "signs"):
        names = [*labels[in_turn[:59]], "+" if name == "symbols" else 0]
        write_characters(folder / "characters" / f"{name}.zip", 255 - images[in_turn[:60]], names)
    boxes = [checkbox(bool(index % 2), rng)[0] for index in range(20)]
    write_characters(folder / "characters" / "checkboxes.zip", boxes, ["empty", "marked"] * 10)
    return folder


@pytest.mark.parametrize("name", ["digits", "arabic"])
def test_a_recogniser_is_built_like_the_shipped_one(name, data, tmp_path):
    rebuild(name, data, tmp_path, install=False, share=TOY)
    run, shipped = kh.Run(tmp_path), Recognizer(name).card
    for field in ("labels", "task", "frame", "rejects", "credit"):
        assert getattr(run.recognizer().card, field) == getattr(shipped, field)
    assert run.metrics["parameters"] == kh.from_preset(name).count_params()
    assert np.isfinite(run.metrics["history"][-1]["loss"])


def test_the_finder_is_built_like_the_shipped_one(data, tmp_path):
    rebuild("finder", data, tmp_path, install=False, share=TOY / 10)
    files = (tmp_path / "model.tflite", MODELS / "finder.tflite")
    built, shipped = (Network(file.read_bytes(), file.name) for file in files)
    view = np.zeros((80, 112, 3), np.uint8)
    assert built(view).shape == shipped(view).shape == (40, 56, 4)


def test_the_checkbox_network_is_built_like_the_shipped_one(data, tmp_path):
    rebuild("checkbox", data, tmp_path, install=False, share=TOY)
    files = (tmp_path / "model.tflite", MODELS / "checkbox.tflite")
    built, shipped = (Network(file.read_bytes(), file.name) for file in files)
    assert (built.input_shape, built.output_size) == (shipped.input_shape, shipped.output_size)
