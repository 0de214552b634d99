"""Build the models of lines and pages at a toy's size, from stand-ins for their data."""

import io
import shutil
import zipfile
from pathlib import Path

import keras
import matplotlib
import numpy as np
import pytest
from drawing import mnist, write_omniglot
from PIL import Image

import keras_handwriting as kh
from edge import Recognizer
from edge.imaging.picture import Picture
from edge.layout import maps
from edge.recognition import language
from edge.runtime.interpreter import Network
from keras_handwriting.presets import stages, text_sources
from keras_handwriting.presets.__main__ import rebuild
from keras_handwriting.store.backbone import BACKBONE_FILE
from keras_handwriting.synthetic.writing.pen_hand import PenHand

SENTENCES = ["the quick brown fox jumps", "over the lazy dog again", "Tom has 25 books."]
FONT = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")


def write_set(path, labels, rng):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        rows = ["path,label,writer"]
        for index, label in enumerate(labels):
            file = io.BytesIO()
            Image.fromarray(255 - np.pad(PenHand(rng)(label).ink, 3)).save(file, "PNG")
            archive.writestr(f"train/{index}.png", file.getvalue())
            rows.append(f"{index}.png,{label},w{index % 7}")
        archive.writestr("train/labels.csv", "\n".join(rows))


@pytest.fixture
def data(tmp_path, monkeypatch):
    folder, rng = tmp_path / "data", np.random.default_rng(0)
    for name in ("text", "fonts", "mnist"):
        (folder / name).mkdir(parents=True)
    for name in ("csafe-words", "dhsd", "poilus", "mss", "peraire", "stanford"):
        write_set(folder / f"lines/{name}.zip", [*SENTENCES, "fox"] * 2, rng)
    write_set(folder / "lines/weather-cells.zip", ["21.5"] * 8, rng)
    for name in ("swiss-digits", "symbols", "capitals"):
        write_set(folder / f"characters/{name}.zip", "AB" if name == "capitals" else "17" * 7, rng)
    for name in ("en", "fr", "de", "es", "pt", "it", "names", "places"):
        (folder / f"text/{name}.txt").write_text("\n".join(SENTENCES))
    for name in ("Hand", "LiberationSans", "NotoSansArabic-Regular"):
        shutil.copyfile(FONT, folder / f"fonts/{name}.ttf")
    (folder / "fonts/fonts.csv").write_text("file,caps_only\nHand.ttf,false\n")
    np.savez(folder / "mnist/mnist.npz", x=mnist()[0][:50], y=mnist()[1][:50])
    monkeypatch.setattr(text_sources, "SYSTEM_FONTS", folder / "fonts")
    return folder


def test_text_is_built_in_stages_and_carries_on(data, tmp_path, monkeypatch):
    def interrupted(*arguments):
        if (tmp_path / "run/stage-1.json").exists():
            raise KeyboardInterrupt
        return train(*arguments)

    train = stages._train
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stages, "_train", interrupted)
        rebuild("text", data, tmp_path / "run", install=False, share=0.0003)
    first_stage = (tmp_path / "run/stage-1.keras").read_bytes()
    rebuild("text", data, tmp_path / "run", install=False, share=0.0003)
    assert (tmp_path / "run/stage-1.keras").read_bytes() == first_stage
    check_like_the_shipped(kh.Run(tmp_path / "run"), "text")


def test_numbers_is_built_like_the_shipped_one(data, tmp_path):
    rebuild("numbers", data, tmp_path / "run", install=False, share=0.002)
    check_like_the_shipped(kh.Run(tmp_path / "run"), "numbers")


def check_like_the_shipped(run, name):
    built, shipped = run.recognizer().card, Recognizer(name).card
    assert (built.labels, built.credit) == (shipped.labels, shipped.credit)
    assert built.text.language_weight == shipped.text.language_weight
    assert run.metrics["parameters"] == kh.from_preset(name).count_params()
    assert run.tflite_file.stat().st_size <= 3_000_000
    assert np.isfinite([epoch["loss"] for epoch in run.metrics["history"]]).all()


def test_the_language_model_is_built_from_the_sentences(data, tmp_path):
    rebuild("language", data, tmp_path / "run", install=False, share=0.002)
    ngram = language.NGram(tmp_path / "run" / language.LANGUAGE_FILE.name, 1)
    state = ngram.step(ngram.step(ngram.start, "t")[1], "h")[1]
    assert ngram.step(state, "e")[0] > 5 * ngram.step(state, "k")[0]


def test_the_page_network_is_built_for_pictures_of_any_size(data, tmp_path, monkeypatch):
    rebuild("page", data, tmp_path / "run", install=False, share=0.004)
    file = tmp_path / "run/model.tflite"
    monkeypatch.setattr(maps, "_network", lambda: Network(file.read_bytes(), file.name))
    sizes = maps.page_maps(Picture(Image.new("L", (401, 150), 200)))
    assert [one.core.shape for one in sizes] == [(38, 101), (13, 34), (5, 12)]
    assert file.stat().st_size <= 500_000


def test_the_backbone_is_built_like_the_shipped_one(data, tmp_path):
    write_omniglot(data / "omniglot")
    rebuild("backbone", data, tmp_path / "run", install=False, share=0.004)
    files = (tmp_path / "run/model.keras", BACKBONE_FILE)
    built, shipped = map(keras.saving.load_model, files)
    assert [one.shape for one in built.weights] == [one.shape for one in shipped.weights]
    assert np.isfinite(built.predict(kh.frame(mnist()[0][:4]), verbose=0)).all()
