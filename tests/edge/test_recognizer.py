import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from drawing import ink, mnist, photo
from PIL import Image, ImageChops, ImageDraw, ImageOps

from edge import Card, InputError, Recognizer
from edge.runtime.card import with_card
from edge.runtime.presets import MODELS


@pytest.fixture(scope="module")
def digits():
    return Recognizer()


def test_reads_mnist(digits):
    images, labels = mnist()
    right = [
        digits.read(image).text == str(label)
        for image, label in zip(images[:500], labels, strict=False)
    ]
    assert np.mean(right) > 0.985


@pytest.mark.parametrize("paper", ["plain", "ruled", "squared", "boxed"])
@pytest.mark.parametrize("digit", "013457")
def test_reads_photos(digits, digit, paper):
    reading = digits.read(photo(ink(digit, pen=5), paper))
    assert (reading.text, reading.accepted) == (digit, True)


def test_reads_chalk_on_a_board(digits):
    assert digits.read(ImageOps.invert(photo(ink("4"), "plain", (0, 0, 0)))).text == "4"


def test_leaves_out_a_piece_of_the_neighbour(digits):
    mask = ImageChops.lighter(ink("3"), ink("0", canvas=(200, 200), at=(150, 50)))
    for image in (mask, photo(mask)):
        reading = digits.read(image)
        assert (reading.text, reading.accepted) == ("3", True)
        assert reading.box.right < 140


@pytest.mark.parametrize("mark", " -.#ت")
@pytest.mark.parametrize("paper", [None, "ruled", "boxed"])
def test_other_marks_are_not_accepted(digits, mark, paper):
    assert not digits.read(photo(ink(mark), paper) if paper else ink(mark)).accepted


@pytest.mark.parametrize("text", ["37", "1 4", "35710"])
def test_several_characters_are_refused_without_a_word_of_options(digits, text):
    reading = digits.read(photo(ink(text, pitch=0.75)))
    assert (reading.reason, reading.reason_code) == ("several characters", "several_characters")


@pytest.mark.parametrize("at", [(100, 150), (-45, 60)])
@pytest.mark.parametrize("paper", [None, "plain"])
def test_a_digit_that_the_edge_cuts_is_refused(digits, at, paper):
    mask = ink("3", canvas=(300, 220), at=at)
    assert digits.read(photo(mask, paper) if paper else mask).reason_code == "cut_off"


def test_a_tight_crop_is_not_cut_off(digits):
    reading = digits.read((mask := ink("3")).crop(mask.getbbox()))
    assert (reading.text, reading.accepted) == ("3", True)


def test_a_staple_is_not_a_one(digits):
    mask = Image.new("L", (320, 240))
    ImageDraw.Draw(mask).line((150, 100, 156, 140), 255, 3)
    assert digits.read(photo(mask, "plain")).reason_code == "too_small"


@pytest.mark.parametrize("digit", ["", "4"])
def test_the_small_printed_number_of_a_box_is_not_read(digits, digit):
    image = photo(ink(digit or " ", 110, 7, (300, 300), (110, 110)), "boxed")
    number = Image.new("L", (8, 12))
    ImageDraw.Draw(number).text((1, 0), "6", 255)
    image.paste((20, 20, 20), (26, 22), number.resize((18, 27), Image.Resampling.BICUBIC))
    reading = digits.read(image)
    assert (reading.text, reading.accepted) == (digit, bool(digit))


@pytest.mark.parametrize("text", [".5", ".7", ".3"])
def test_a_point_before_a_photographed_digit_is_noticed(digits, text):
    assert not digits.read(photo(ink(text, pitch=0.55), "plain")).accepted


def test_a_square_letter_is_ink_and_not_a_printed_box(digits):
    mask = Image.new("L", (120, 120))
    ImageDraw.Draw(mask).line([(20, 22), (99, 20), (97, 98), (22, 100), (20, 22)], 255, 8)
    assert np.allclose(digits.read(mask).box, mask.getbbox(), atol=3)


@pytest.mark.parametrize("text", ["14", "40", "10", "71"])
def test_two_digits_cropped_tightly_are_not_accepted(digits, text):
    mask = ink(text)
    assert not digits.read(mask.crop(mask.getbbox())).accepted


def test_arabic_keeps_its_dots():
    arabic = Recognizer("arabic")
    assert [arabic.read(image).text for image in (ink("ت"), photo(ink("ت")))] == ["ت", "ت"]


def test_alternatives_rank_the_other_labels(digits):
    reading = digits.read(ink("7"))
    confidences = [reading.confidence] + [confidence for _, confidence in reading.alternatives]
    assert sorted(text for text, _ in reading.alternatives) == list("012345689")
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1.0001


def test_threads_share_a_recognizer(digits):
    images = [*mnist()[0][:60], *(photo(ink(digit)) for digit in "013457")] * 3
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(digits.read, images)) == [digits.read(image) for image in images]


def test_a_recognizer_can_be_sent_to_another_process(digits):
    assert pickle.loads(pickle.dumps(digits)).read(ink("4")) == digits.read(ink("4"))


def test_the_models_fit_their_budgets():
    sizes = {file.stem: file.stat().st_size for file in MODELS.glob("*.tflite")}
    assert sizes["finder"] + max(sizes["digits"], sizes["arabic"]) <= 500_000
    assert sizes["page"] <= 500_000
    assert max(sizes["text"], sizes["numbers"]) <= 3_000_000
    assert (MODELS / "language.npz").stat().st_size <= 2_000_000


BARE = (MODELS / "finder.tflite").read_bytes()
DIGITS = (MODELS / "digits.tflite").read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a TFLite model"),
        (BARE, "no model card"),
        (DIGITS[:50_000], "cut short"),
        (DIGITS[:9000] + bytes(100) + DIGITS[9100:], "checksum is wrong"),
        (with_card(BARE, Card(("a", "b"))), "labels do not fit"),
    ],
    ids=["empty", "bare", "truncated", "damaged", "mismatched"],
)
def test_bad_models_are_named(tmp_path, content, cause):
    (tmp_path / "bad.tflite").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.tflite: .*{cause}"):
        Recognizer(tmp_path / "bad.tflite")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 3}, "upgrade"),
        ({"temperature": 0}, "'temperature' must be"),
        ({"labels": ["a", "a"]}, "'labels' must be"),
        ({"frame": {"size": 32}}, "'frame' must be"),
        ({"task": "page"}, "'task' must be"),
    ],
)
def test_cards_are_checked_field_by_field(digits, change, cause):
    assert Card.from_json(digits.card.to_json(), "card") == digits.card
    with pytest.raises(InputError, match=cause):
        Card.from_json(json.dumps(json.loads(digits.card.to_json()) | change), "card")
