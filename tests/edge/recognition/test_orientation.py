import json

import numpy as np
import pytest
from drawing import ink, photo, python
from PIL import Image

from edge import Box, InputError, Reading, Recognizer
from edge.imaging.picture import Picture
from edge.layout.lines import Place
from edge.recognition.orientation import upright
from edge.recognition.reader import Prepared


@pytest.mark.parametrize("turn", [90, 180, 270, -90])
@pytest.mark.parametrize(("model", "text"), [("digits", "7"), ("numbers", "345\n710")])
def test_rotate_turns_the_image_and_boxes_stay_where_the_ink_is(model, text, turn):
    mask = ink(text, 60, 5, (420, 330), (150, 40)).rotate(turn, expand=True)
    reading = Recognizer(model, rotate=turn).read(
        photo(mask), crop=(10, 20, 325, 325 + 90 * (turn != 180))
    )
    assert reading.text == text
    assert reading.box == pytest.approx(mask.getbbox(), abs=6 if model == "digits" else 16)


def test_the_command_rotates_by_quarter_turns_only(tmp_path):
    ink("7").rotate(180).save(tmp_path / "a.png")
    result = python("-m", "edge", "a.png", "--rotate", 180, "--format", "json", cwd=tmp_path)
    assert json.loads(result.stdout)["text"] == "7"
    with pytest.raises(InputError, match="not 45"):
        Recognizer(rotate=45)


def chosen(is_sideways, confidences):
    """The look that is taken, if the turns read a line of eight digits with these confidences."""
    box, left = Box(0, 0, 160, 30), iter(confidences)

    def prepare(picture):
        tensors = [np.zeros((30, 160, 1), np.uint8)]
        return Prepared(tensors, [box], places=[Place.whole(box)], is_sideways=is_sideways)

    def read(prepared):
        line = Reading("12345678", next(left), box=box)
        return Reading(line.text, line.confidence, lines=(line,))

    result = upright(Picture(Image.new("L", (200, 100))), prepare, read, None)
    assert next(left, None) is None
    return result.turn, result.reading.lines[0].reason_code


def test_a_page_is_turned_only_if_its_writing_shows_which_way():
    assert chosen(False, [0.9]) == (0, None)
    assert chosen(False, [0.1, 0.95, 0.95]) == (180, None)
    assert chosen(False, [0.3, 0.6, 0.6]) == (0, None)
    assert chosen(False, [0.3, 0.1]) == (0, None)  # a glance is enough
    assert chosen(True, [0, 0.1, 0.95]) == (270, None)
    assert chosen(True, [0, 0.97, 0.95]) == (90, "sideways")
