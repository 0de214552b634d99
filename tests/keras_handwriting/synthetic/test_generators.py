import numpy as np
from drawing import ink, mnist
from hypothesis import given
from hypothesis import strategies as st

import keras_handwriting as kh
from edge import Recognizer
from edge.runtime.card import Frame
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.synthetic import arabic_shapes, digit_shapes, pen, scenes
from keras_handwriting.synthetic.noncharacters import noncharacters, resembling

seeds = st.integers(0, 10**6)


@given(seeds)
def test_a_scene_repeats_with_its_seed_and_marks_its_ink(seed):
    def scene():
        rng = np.random.default_rng(seed)
        return scenes.character_scene(digit_shapes.digit("7", rng), rng, (70, 96))

    one, other = scene(), scene()
    assert one.photo.tobytes() == other.photo.tobytes()
    assert (one.photo.size, one.ink.shape) == ((96, 70), (70, 96))
    assert 0 < (one.ink > 0.5).mean() < 0.6


def test_generated_shapes_are_the_characters_that_they_claim():
    rng = np.random.default_rng(0)
    for preset, shape, labels in (
        ("digits", digit_shapes.digit, "0123456789"),
        ("arabic", arabic_shapes.letter, LETTERS),
    ):
        recognizer = Recognizer(preset)
        right = [
            recognizer.read(pen.draw_alone(shape(label, rng), rng, 32)).text == label
            for label in labels * 5
        ]
        assert np.mean(right) > 0.93


def test_noncharacters_leave_out_what_looks_like_a_class():
    rng = np.random.default_rng(0)
    digits, dash = kh.frame(mnist()[0][:300]), kh.frame([ink("-")])
    with_dashes = np.concatenate([digits, kh.frame(ink("-", pen=pen) for pen in range(2, 12))])
    assert resembling(dash, digits, rng).tolist() == [False]
    assert resembling(dash, with_dashes, rng).tolist() == [True]
    assert 200 < len(noncharacters(with_dashes, Frame(), 300, rng)) < 295


@given(seeds)
def test_augmentation_never_mirrors(seed):
    frame = np.zeros((4, 32, 32, 1), np.uint8)
    frame[:, 4:10, 4:10] = 255
    varied = kh.augmentation.handwriting(frame, np.random.default_rng(seed))
    assert varied.shape == frame.shape
    assert varied.min() >= 0
    assert varied.max() <= 255
    assert varied[:, :18, :18].sum() > 0.99 * varied.sum()
