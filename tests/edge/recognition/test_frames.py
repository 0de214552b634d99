"""The invariants of preprocessing. Tolerances are mean differences on the frame's 0..255 scale."""

import numpy as np
import pytest
from drawing import ink, mnist
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from edge import Card
from edge.imaging.pieces import find_pieces
from edge.inputs.images import decode
from edge.recognition.frames import frame_line
from edge.recognition.kinds import reader_for
from edge.runtime.card import Frame

CARD = Card(("a",), frame=Frame())
digits = st.integers(0, 1999).map(lambda index: mnist()[0][index])
# A stray speck can move one frame a lot, so tolerances are for the median of a few digits.
some_digits = st.integers(0, 1990).map(lambda index: mnist()[0][index : index + 7])
symbols = st.sampled_from("013457ت")
sides = st.integers(1, 90)


def prepare(picture, card, shape):
    return reader_for(card).prepare(picture, shape)


def framed(image):
    (tensor,) = prepare(decode(image), CARD, ()).tensors
    return tensor[..., 0]


def distance(one, other):
    """Mean grey levels of 255. Frames of two unrelated digits are about 60 apart."""
    return np.abs(one.astype(int) - other).mean()


def effect(change, images):
    return np.median([distance(framed(image), framed(change(image))) for image in images])


@given(
    arrays(np.uint8, st.tuples(sides, sides) | st.tuples(sides, sides, st.sampled_from([1, 3, 4]))),
    st.sampled_from(["character", "line"]),
)
def test_any_image_gives_frames_of_the_right_shape_and_type(image, task):
    prepared = prepare(decode(image), Card(("a",), task, Frame()), ())
    assert len(prepared.tensors) == len(prepared.boxes)
    for tensor in prepared.tensors:
        assert tensor.dtype == np.uint8
        assert tensor.shape[::2] == (32, 1)
        assert tensor.shape[1] == 32 if task == "character" else tensor.shape[1] % 16 == 0
        assert tensor.max() > 100 or (task == "line" and not tensor.any())  # a crop may be blank


@given(arrays(np.uint8, st.tuples(sides, sides, st.sampled_from([1, 3]))))
def test_a_pixels_model_gets_its_own_shape(image):
    (tensor,) = prepare(decode(image), Card(("a",)), (20, 24, 3)).tensors
    assert (tensor.shape, tensor.dtype) == ((20, 24, 3), np.uint8)


@given(some_digits, st.tuples(*[st.integers(0, 60)] * 4))
def test_moving_and_padding_change_nothing(images, margins):
    assert effect(lambda image: np.pad(image, (margins[:2], margins[2:])), images) < 1


@given(digits)
def test_inverting_changes_nothing(digit):
    assert distance(framed(digit), framed(255 - digit)) == 0


@given(some_digits, st.integers(40, 700))
def test_scaling_changes_little(images, side):
    assert effect(lambda image: Image.fromarray(image).resize((side, side)), images) < 12


@given(symbols, st.integers(1, 12))
def test_pen_width_changes_little(symbol, pen):
    assert distance(framed(ink(symbol, pen=6)), framed(ink(symbol, pen=pen))) < 18


@given(some_digits)
def test_framing_twice_changes_little(images):
    assert effect(framed, images) < 12


@given(st.integers(30, 400), st.floats(0.02, 0.1))
def test_detached_dots_survive(size, pen):
    frame = framed(ink("ت", size, max(round(size * pen), 2)))
    assert len(find_pieces(frame > 80)) == 3


@given(sides, sides, st.integers(0, 255))
def test_a_blank_stays_blank(height, width, level):
    assert prepare(decode(np.full((height, width), level, np.uint8)), CARD, ()).tensors == []


@pytest.mark.parametrize("slope", [0, 0.1])
def test_a_line_is_levelled_and_never_squeezed(slope):
    line = frame_line(np.asarray(ink("0" * 30, 30, 3, slope=slope)) / np.float32(255), Frame())
    pieces = find_pieces(line > 100)
    assert len(pieces) == 30
    assert pieces.heights.min() >= 23
    assert pieces.widths.min() >= 13


@given(arrays(bool, st.tuples(st.integers(1, 14), st.integers(1, 14))))
def test_pieces_are_those_of_a_flood_fill(mask):
    left, expected = {tuple(place) for place in np.argwhere(mask).tolist()}, set()
    while left:
        piece = [left.pop()]
        for row, column in piece:
            near = {
                (row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)
            } & left
            left -= near
            piece += near
        rows, columns = zip(*piece, strict=True)
        expected.add((min(columns), min(rows), max(columns) + 1, max(rows) + 1, len(piece)))
    pieces = find_pieces(mask)
    assert {
        (*box, mass) for box, mass in zip(pieces.boxes.tolist(), pieces.masses, strict=True)
    } == expected
