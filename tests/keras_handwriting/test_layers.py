import keras
import numpy as np
import pytest
import tensorflow as tf
from drawing import mnist

import keras_handwriting as kh
from edge import InputError
from keras_handwriting import backend
from keras_handwriting.tasks.augmenting import augmenter

FRAMES = np.repeat(kh.frame(mnist()[0][:1]), 256, axis=0)


def assert_varied_like_numpy(found, vary=kh.augmentation.handwriting):
    """The mean and the spread of each pixel, over many draws of one digit."""
    expected = vary(FRAMES, np.random.default_rng(0))
    for measure in (np.mean, np.std):
        assert np.abs(measure(found, axis=0) - measure(expected, axis=0)).mean() < 4


@pytest.mark.parametrize(
    ("lines", "vary"), [(False, kh.augmentation.handwriting), (True, kh.augmentation.lines)]
)
def test_an_accelerator_varies_as_numpy_does_and_repeats_from_a_seed(monkeypatch, lines, vary):
    monkeypatch.setattr(backend, "has_accelerator", lambda: True)
    first, again, other = (
        augmenter(1.0, lines)(FRAMES, np.random.default_rng(seed)) for seed in (0, 0, 1)
    )
    assert_varied_like_numpy(first, vary)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("batched", [True, False])
def test_it_works_in_tf_data(batched):
    layer = kh.layers.RandomHandwriting(value_range=(-1, 1), seed=0)
    images = tf.data.Dataset.from_tensor_slices(FRAMES / np.float32(127.5) - 1)
    varied = images.batch(100).map(layer) if batched else images.map(layer).batch(100)
    assert_varied_like_numpy((np.concatenate(list(varied.as_numpy_iterator())) + 1) * 127.5)


def test_it_does_nothing_outside_training():
    model = keras.Sequential([keras.Input((32, 32, 1)), kh.layers.RandomHandwriting()])
    np.testing.assert_array_equal(model.predict_on_batch(FRAMES[:2]), FRAMES[:2])


def test_colour_is_refused():
    with pytest.raises(InputError, match=r"\(height, width, 1\)"):
        kh.layers.RandomHandwriting()(keras.Input((32, 32, 3)))
