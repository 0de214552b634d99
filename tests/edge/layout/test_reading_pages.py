"""Pages through the real networks: order, orientation, and that nothing goes missing."""

import numpy as np
import pytest
from drawing import ink, photo
from PIL import Image, ImageDraw, ImageOps

from edge import InputError, Recognizer

PAGE = "34571\n75430\n50317"


@pytest.fixture(scope="module")
def numbers():
    return Recognizer("numbers")


def page(text=PAGE, **options):
    return photo(ink(text, 44, 4, pitch=0.75, **options), "plain")


def test_items_far_apart_do_not_fuse(numbers):
    assert numbers.read(page("3    4    5\n7    5    3")).text == "3 4 5\n7 5 3"


@pytest.mark.parametrize("slope", [-0.35, 0.2])
def test_a_line_is_cut_along_its_slope(numbers, slope):
    turned = ink("3457103", 44, 4, (520, 420), (110, 190), 0.75).rotate(57 * slope, 2)
    assert numbers.read(photo(turned, "plain")).text == "3457103"


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page_is_read_and_its_boxes_stay_where_the_ink_is(numbers, turn):
    mask = ink(PAGE, 44, 4, (420, 330), (150, 40), 0.75).rotate(turn, expand=True)
    reading = numbers.read(photo(mask, "plain"))
    assert reading.text == PAGE
    assert reading.box == pytest.approx(mask.getbbox(), abs=16)
    assert Recognizer("numbers", rotate=turn).read(photo(mask, "plain")) == reading


def test_writing_that_reads_either_way_up_is_not_accepted_sideways(numbers):
    assert not numbers.read(page("00000\n00000").rotate(90, expand=True)).accepted


def test_rotate_takes_quarter_turns_and_overrules_the_writing():
    assert Recognizer("numbers", rotate=0).read(page().rotate(180)).text != PAGE
    assert Recognizer(rotate=-90).read(ink("7").rotate(-90, expand=True)).text == "7"
    with pytest.raises(InputError, match="not 45"):
        Recognizer(rotate=45)


def test_a_line_that_the_edge_cuts_is_there_and_refused(numbers):
    whole = page()
    reading = numbers.read(whole.crop((0, 0, whole.width, 200)))
    assert [line.reason_code for line in reading.lines] == [None, None, "cut_off"]
    assert numbers.read(page("34571").crop((0, 0, 176, 88))).reason_code == "cut_off"


def test_a_struck_out_line_is_there_and_refused(numbers):
    mask = ink(PAGE, 44, 4, pitch=0.75)
    ImageDraw.Draw(mask).line((20, 126, 205, 120), 255, 4)
    reading = numbers.read(photo(mask, "plain"))
    assert [line.accepted for line in reading.lines] == [True, False, True]


def test_a_line_that_ends_under_a_finger_is_refused(numbers):
    image = page("34571", canvas=(400, 200), at=(40, 70))
    ImageDraw.Draw(image).rounded_rectangle((178, 58, 480, 126), 34, (170, 120, 100))
    assert numbers.read(image).reason_code == "covered"


def test_small_writing_under_large_is_read(numbers):
    large, small = ink("345", 130, 9, (520, 330), (40, 30)), ink("7", 26, 2, (520, 330), (200, 240))
    assert numbers.read(photo(Image.fromarray(np.maximum(large, small)), "plain")).text == "345\n7"


def test_a_fold_and_a_blank_slip_are_no_writing(numbers):
    sheet = photo(Image.new("L", (400, 300)), "plain")
    ImageDraw.Draw(sheet).line((190, 0, 196, 300), (120, 120, 120), 2)
    for blank in (sheet, ImageOps.expand(sheet, 60, (90, 60, 35))):
        assert numbers.read(blank).reason_code == "no_ink"


@pytest.mark.parametrize("size", [(1, 1), (1, 500), (500, 1), (3, 65), (9000, 66)])
def test_a_picture_of_any_shape_gives_a_reading(numbers, size):
    noise = np.random.RandomState(0).randint(0, 255, size[::-1], np.uint8)
    assert not numbers.read(noise).accepted
