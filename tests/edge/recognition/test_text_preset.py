"""The shipped `text`, on generated writing."""

import json
from pathlib import Path

import numpy as np
import pytest
from drawing import python
from PIL import Image, ImageDraw

from edge import Recognizer
from edge.cli.command import EXAMPLE

GOLDEN = Path(__file__).parents[1] / "golden"


@pytest.fixture(scope="module")
def text():
    return Recognizer("text")


def test_the_example_is_read_line_by_line(tmp_path):
    page = json.loads(python("-m", "edge", "--example", "--format", "json", cwd=tmp_path).stdout)
    assert len(page["lines"]) == 4
    assert page["lines"][0]["text"] == "Notes from the garden"
    lefts = [word["box"][0] for word in page["lines"][0]["words"]]
    assert lefts == pytest.approx([60, 208, 347, 447], abs=20)


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_note_is_read(text, turn):
    reading = text.read(Image.open(EXAMPLE).rotate(turn, expand=True))
    assert reading.lines[0].text == "Notes from the garden"


@pytest.mark.parametrize(
    ("index", "written"), [(1, "Meet me at the station"), (3, "für die Schule")]
)
def test_cursive_and_accents_are_read(text, index, written):
    assert text.read(GOLDEN / f"text-{index}.png").text == written


@pytest.mark.parametrize("preset", ["text", "numbers"])
def test_scribbles_and_blank_paper_are_not_accepted(preset):
    recognizer, rng = Recognizer(preset), np.random.RandomState(0)
    assert recognizer.read(Image.new("L", (300, 48), 230)).reason_code == "no_ink"
    for _ in range(10):
        line = Image.new("L", (200, 48), 230)
        path = rng.uniform((0, 4), (60, 44), (30, 2)) + np.linspace((5, 0), (130, 0), 30)
        ImageDraw.Draw(line).line(path.ravel().tolist(), 30, 2)
        assert not recognizer.read(line).accepted
