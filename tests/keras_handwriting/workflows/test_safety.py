"""A run never passes off a bad model as good, and never takes another run's place."""

import json
from dataclasses import replace

import numpy as np
import pytest
from drawing import ink, mnist, photo
from PIL import Image

import keras_handwriting as kh
from edge import InputError, ReasonCode
from keras_handwriting.store import runs

IMAGES, LABELS = mnist("train")
HUNDRED = np.concatenate([np.flatnonzero(digit == LABELS)[:10] for digit in range(10)])
DATA = IMAGES[HUNDRED], LABELS[HUNDRED]


@pytest.fixture(scope="module")
def short_run(tmp_path_factory):
    test = mnist()[0][:300], mnist()[1][:300]
    return kh.fit(DATA, test=test, input="pixels", epochs=6, out=tmp_path_factory.mktemp("short"))


def test_a_dozen_steps_leave_no_stale_batch_norm(short_run):
    assert short_run.metrics["int8_accuracy"] > 0.4


def test_a_pixels_model_refuses_what_is_unlike_its_data(short_run):
    recognizer = short_run.recognizer()
    for image in (Image.new("L", (90, 90), 255), photo(ink("3")), 255 - IMAGES[0]):
        reading = recognizer.read(image)
        assert (reading.reason_code, reading.confidence) == (ReasonCode.UNFAMILIAR, 0)
    codes = [recognizer.read(image).reason_code for image in mnist()[0][:200]]
    assert codes.count(ReasonCode.UNFAMILIAR) < 15
    assert json.loads(short_run.card.to_json())["format_version"] == 2


def test_the_report_says_what_it_holds_and_shows_mistakes_first(short_run):
    report = short_run.report_file.read_text("utf-8")
    assert "holds images from your data, and their file names" in report
    assert report.index("<h2>") == report.index("<h2>Most confident mistakes")
    assert "not calibrated: under 100 validation images" in report


@pytest.mark.parametrize(
    ("labels", "rate", "cause"),
    [
        (DATA[1], 0.0, "of its training images, and chance is 10%; train for more"),
        (np.arange(100) % 10, 0.003, "of its validation images, and chance is 10%; check the"),
    ],
)
def test_a_model_at_chance_fails_and_frees_its_folder(tmp_path, labels, rate, cause):
    recipe = replace(kh.recipes.RECIPES["mlp"], optimizer=kh.recipes.muon(rate), batch_size=8)
    with pytest.raises(InputError, match=cause):
        kh.fit((DATA[0], labels), recipe=recipe, input="pixels", epochs=4, out=tmp_path)
    assert not list(tmp_path.iterdir())


def test_figures_on_five_drawings_stand_apart_from_replayed_ones(command, tmp_path):
    for digit in "01347":
        (tmp_path / "drawings" / digit).mkdir(parents=True)
        ink(digit).save(tmp_path / "drawings" / digit / "a.png")
    status, out, _ = command("train", "--data", "drawings", "--from", "digits", "--epochs", 1)
    run = kh.Run(tmp_path / "runs" / "drawings")
    assert (status, run.metrics["split"], run.metrics["count"]) == (0, "training", 5)
    assert run.metrics["replayed"]["count"] > 100
    assert not run.card.calibrated
    assert "on 5 training images" in out
    assert f"of {run.metrics['replayed']['count']} samples of the base model" in out
    assert "0 of 5 are wrong" in run.report_file.read_text("utf-8")


@pytest.mark.parametrize("resume", [False, True])
def test_a_folder_that_a_run_is_writing_is_refused(tmp_path, resume):
    run = kh.Run(tmp_path)
    with runs.claimed(run), pytest.raises(InputError, match="another run is writing"):
        if resume:
            run.write(
                "settings.json",
                {"options": {"data": "(given in Python)", "seed": 0}, "backend": "", "data": ""},
            )
        kh.fit(DATA, out=tmp_path, resume=resume)


def test_a_run_that_finished_while_the_data_was_read_is_kept(tmp_path, monkeypatch):
    def overtaken(*arguments, **options):
        (tmp_path / "metrics.json").write_text("theirs")
        return kh.data.load(*arguments, **options)

    monkeypatch.setattr("keras_handwriting.training.choosing.load", overtaken)
    with pytest.raises(InputError, match="already holds a finished run"):
        kh.fit(DATA, input="pixels", out=tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["theirs"]
