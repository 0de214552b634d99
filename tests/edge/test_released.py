"""What version 0.1.0's manual promises of `edge`. Names may be added, but none may go."""

import csv
import io
import json

import pytest
from drawing import ink, python
from released import RELEASED, digits, lines

import edge

FIELDS = {"text", "confidence", "accepted", "reason", "alternatives", "box"}
COLUMNS = "path,page,line,text,confidence,accepted,reason,left,top,right,bottom,error"
CARD = "format_version task input frame labels rejects temperature threshold calibrated accuracy"


@pytest.fixture
def output(tmp_path):
    ink("7").save(tmp_path / "seven.png")
    ink("35710", pitch=0.75).save(tmp_path / "number.png")
    return lambda *arguments: python("-m", "edge", *arguments, cwd=tmp_path).stdout


@pytest.mark.parametrize(("run", "images"), [("character", digits), ("line", lines)])
def test_a_released_run_reads_as_it_did(run, images):
    stored = json.loads((RELEASED / "readings.json").read_text())[run]
    readings = map(edge.Recognizer(RELEASED / run).read, images(len(stored), "t10k")[0])
    for reading, (text, confidence) in zip(readings, stored, strict=True):
        assert reading.confidence == pytest.approx(confidence, abs=0.1)
        assert reading.text == text or confidence < 0.6  # the two interpreters round differently


def test_the_python_names():
    assert set(edge.__all__) >= {"Box", "Candidate", "Card", "InputError", "Reading", "Recognizer"}
    assert issubclass(edge.InputError, ValueError)
    recognizer = edge.Recognizer(model="numbers", pattern=r"\d")
    reading = recognizer.read(image=ink("7"), crop=(10, 10, 190, 190))
    assert (reading.text, reading.accepted, reading.reason) == ("7", True, None)
    assert all(hasattr(reading.lines[0], field) for field in FIELDS)
    assert reading.box._fields == ("left", "top", "right", "bottom")
    assert json.loads(recognizer.card.to_json()).keys() >= {*CARD.split(), "data", "credit"}


def test_the_options_and_presets(output):
    words = output("--help").replace(",", " ").split()
    options = {"--model", "--format", "--pattern", "--crop", "--explain", "--jobs", "--camera"}
    assert set(words) >= options | {"digits", "arabic", "numbers"}


def test_the_json_fields(output):
    page, failure = map(
        json.loads,
        output("--model", "numbers", "--format", "json", "seven.png", "absent.png").splitlines(),
    )
    assert page.keys() >= FIELDS | {"path", "page", "lines"}
    assert page["lines"][0].keys() >= FIELDS
    assert failure.keys() == {"path", "page", "error"}


def test_the_csv_columns(output):
    header, row = csv.reader(io.StringIO(output("--format", "csv", "seven.png")))
    assert header[:12] == COLUMNS.split(",")
    assert (row[:4], row[5]) == (["seven.png", "1", "1", "7"], "true")


@pytest.mark.parametrize("style", ["text", "json", "csv"])
def test_the_command_points_from_digits_to_numbers(output, style):
    advice = "several characters; read numbers with --model numbers"
    assert advice in output("--format", style, "number.png")
