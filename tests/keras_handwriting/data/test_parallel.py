import os

import numpy as np
import pytest
from drawing import mnist

from edge import InputError, Recognizer
from keras_handwriting.data import Examples, parallel
from keras_handwriting.data.samples import prepare_all

CARD, SHAPE = Recognizer("digits").card, (32, 32, 1)


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_A_HELPER", 1e-9)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 3)


def test_other_processes_do_a_share(three_cores):
    processes = list(parallel.mapped(os.readlink, ["/proc/self"] * 8))
    assert (processes[:4], len(set(processes))) == ([str(os.getpid())] * 4, 3)


def test_frames_are_the_same_and_in_order(three_cores):
    images, recognizer = mnist()[0][:150], Recognizer("digits")
    shared = [one.tensors for one in prepare_all(Examples("some", images), CARD, SHAPE)]
    assert np.array_equal(shared, [recognizer.prepare(image).tensors for image in images])


def test_a_bad_image_in_another_process_is_named(three_cores):
    with pytest.raises(InputError, match="some: 9: not a JPEG"):
        prepare_all(Examples("some", [*mnist()[0][:8], b"text"]), CARD, SHAPE)
