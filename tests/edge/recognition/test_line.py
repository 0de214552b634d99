import itertools

import numpy as np
import pytest
from drawing import ink, photo
from PIL import Image, ImageOps

from edge import InputError, Recognizer
from edge.recognition.ctc import ranked_strings


@pytest.fixture(scope="module")
def numbers():
    return Recognizer("numbers")


@pytest.mark.parametrize("paper", [None, "ruled"])
@pytest.mark.parametrize("text", ["7", "007", "1000", "-3.5", "111", "371  450"])
def test_reads_a_line(numbers, text, paper):
    mask = ink(text, 50, 4, pitch=0.65 if "." in text else 0.8)
    reading = numbers.read(photo(mask, paper) if paper else mask)
    assert (reading.text, reading.accepted) == (text.replace("  ", " "), True)


def test_reads_thirty_digits(numbers):
    assert numbers.read(photo(ink("345710" * 5, 50, 4, pitch=0.8))).text == "345710" * 5


def test_reads_touching_digits(numbers):
    assert numbers.read(ink("5030", 60, 6, pitch=0.58)).text == "5030"


@pytest.mark.parametrize("paper", [None, "plain", "ruled", "squared"])
def test_a_decimal_point_is_mostly_read_and_never_lost_silently(numbers, paper):
    sizes_and_pens = [(24, 2), (50, 2), (50, 5), (150, 3), (150, 12), (300, 3)]
    masks = [ink("3.5", size, pen, pitch=0.55) for size, pen in sizes_and_pens]
    readings = [numbers.read(photo(mask, paper) if paper else mask) for mask in masks]
    assert {reading.text for reading in readings if reading.accepted} == {"3.5"}
    assert sum(reading.text == "3.5" for reading in readings) >= 5
    assert sum(reading.accepted for reading in readings) >= 3  # a hairline's point may be a speck


def test_reads_a_sloping_page_top_to_bottom(numbers):
    text = "3141\n57.03\n-450\n7700135"
    reading = numbers.read(photo(ink(text, 44, 4, (900, 700), (200, 120), pitch=0.8, slope=0.08)))
    assert reading.text == text
    assert [line.box.top for line in reading.lines] == sorted(
        line.box.top for line in reading.lines
    )
    assert reading.confidence == min(line.confidence for line in reading.lines)


def test_small_writing_in_a_large_jpeg_is_read_at_full_size(numbers, tmp_path):
    photo(ink("3.5710", 30, 3, (3600, 1200), (2000, 500), pitch=0.8), "plain").save(
        tmp_path / "a.jpg"
    )
    reading = numbers.read(tmp_path / "a.jpg")
    assert (reading.text, reading.accepted) == ("3.5710", True)
    assert abs(reading.box.top - 500) < 16


def test_a_page_without_ink_is_empty(numbers):
    for page in (Image.new("L", (900, 700), 255), photo(Image.new("L", (900, 700)))):
        reading = numbers.read(page)
        assert (reading.text, reading.accepted, reading.lines) == ("", False, ())


def test_one_bad_line_is_enough_to_refuse_a_page(numbers):
    reading = numbers.read(ink("345\n3#5", 50, 3, pitch=1.1))
    assert [line.accepted for line in reading.lines] == [True, False]
    assert not reading.accepted


@pytest.mark.parametrize("turn", [90, 270])
def test_a_sideways_line_is_accepted_only_once_it_is_turned(numbers, turn):
    sideways = ink("3457", 60, 5).rotate(turn, expand=True)
    assert numbers.read(sideways).text == "3457"
    assert not Recognizer("numbers", rotate=0).read(sideways).accepted


def test_a_pattern_notices_a_lost_digit():
    strict = Recognizer("numbers", pattern=r"\d{4}")
    assert strict.read(ink("3457")).accepted
    assert strict.read(ink("345")).reason == r"does not match \d{4}"
    with pytest.raises(InputError, match="not a regular expression"):
        Recognizer("numbers", pattern="(")


def test_a_crop_limits_reading_and_boxes_stay_in_the_photo(numbers):
    page = photo(ink("345\n710", 60, 5))
    reading = numbers.read(page, crop=(0, 115, page.width, page.height))
    assert reading.text == "710"
    assert abs(reading.box.top - 138) < 16
    with pytest.raises(InputError, match="outside"):
        numbers.read(page, crop=(5000, 0, 6000, 10))


def test_beam_search_sums_the_alignments_of_a_string():
    chances = np.random.RandomState(0).dirichlet([1, 1], 6)  # one symbol and the blank
    exact = {}
    for path in itertools.product(range(2), repeat=6):
        string = tuple(symbol for symbol, _ in itertools.groupby(path) if symbol == 0)
        exact[string] = exact.get(string, 0) + chances[range(6), path].prod()
    assert dict(ranked_strings(chances)) == pytest.approx(exact, abs=2e-3)


@pytest.mark.parametrize("paper", [None, "plain"])
@pytest.mark.parametrize("text", [".5", "-   35"])
def test_what_stands_before_a_number_is_kept(numbers, text, paper):
    mask = ink(text, 60, 5, pitch=0.6)
    reading = numbers.read(photo(mask, paper) if paper else mask)
    assert reading.text.replace(" ", "") == text.replace(" ", "")


def test_a_small_row_of_a_page_does_not_go_missing(numbers):
    large = ink("345\n710", 60, 5, (400, 360))
    page = Image.fromarray(np.maximum(large, ink("357", 22, 2, (400, 360), (40, 300))))
    assert numbers.read(page).text == "345\n710\n357"


@pytest.mark.parametrize(("model", "text"), [("digits", "7"), ("numbers", "3.57")])
@pytest.mark.parametrize("table", ["white", (70, 45, 30)])
def test_a_sheet_on_an_even_background_is_paper(model, text, table):
    sheet = ImageOps.expand(photo(ink(text, 80, 5)), 90, table)
    assert Recognizer(model).read(sheet).text == text


def test_a_single_digit_model_refuses_a_negative_number():
    reading = Recognizer("digits").read(photo(ink("-7", 80, 6), "plain"))
    assert reading.reason_code == "several_characters"
