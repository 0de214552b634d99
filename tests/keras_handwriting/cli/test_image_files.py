"""`predict`, `evaluate` and `train` on folders of image files, some of them bad."""

import csv
import json
import os

import pytest
from drawing import ink

from keras_handwriting.workflows.fit import _prepare


def save(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        ink("3" if name.startswith("3") else "7").save(folder / name, "PNG")


def predicted(command, tmp_path):
    status, _, messages = command("predict", "digits", "--data", "data", "--out", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["ImageId", "Label", "confidence", "accepted"]
    return status, {name: (label, accepted) for name, label, _, accepted in rows}, messages


def test_predict_gives_every_file_a_row_and_marks_unsure_guesses(command, tmp_path):
    odd = os.fsdecode(b"caf\xe9.png")
    save(tmp_path / "data", "a.png", "test/b.png", "c\rd.png", odd, "bare")
    ink("#").save(tmp_path / "data/scribble.png")
    status, rows, _ = predicted(command, tmp_path)
    assert (status, rows.pop("scribble.png")[1]) == (0, "false")
    names = ["a.png", "test/b.png", "c\rd.png", "caf\\udce9.png", "bare"]
    assert rows == dict.fromkeys(names, ("7", "true"))


@pytest.fixture
def damaged(tmp_path):
    save(tmp_path / "data", *(f"{label}/{n}.png" for label in "37" for n in range(4)))
    (tmp_path / "data/3/1.png").write_bytes(b"")
    (tmp_path / "data/7/2.png").write_bytes((tmp_path / "data/7/2.png").read_bytes()[:100])
    return ["3/1.png", "7/2.png"]


def test_predict_goes_past_bad_files(command, tmp_path, damaged):
    status, rows, messages = predicted(command, tmp_path)
    assert (status, len(rows)) == (1, 8)
    for name, row in rows.items():
        assert row == (("", "false") if name in damaged else (name[0], "true"))
        assert (name in messages) == (name in damaged)


def test_evaluate_goes_past_bad_files(command, tmp_path, damaged):
    save(tmp_path / "data", os.fsdecode(b"3/../7/\xff.png"))
    status, out, _ = command("evaluate", "digits", "--data", "data", "--json")
    figures = json.loads(out)
    assert (status, figures["count"], figures["unreadable"]) == (1, 7, damaged)


def test_training_goes_past_bad_files(tmp_path, damaged):
    material = _prepare({"data": tmp_path / "data", "seed": 0, "recipe": "mlp"})[2]
    assert sorted(material.train.labels + material.validation.labels) == list("333777")
