import keras
import numpy as np
import pytest
from drawing import mnist
from keras import layers

from converters import tflite
from converters.parity import Check, ExportError, check_accuracy
from edge import Card
from edge.outputs.files import replacing
from edge.recognition.reader import Prepared

CARD = Card(tuple("0123456789"))


def test_a_model_that_int8_ruins_is_refused_with_both_figures(tmp_path):
    images, labels = mnist()
    means = (
        np.stack([images[labels == digit].mean(axis=0).ravel() for digit in range(10)], axis=1)
        / 255
    )
    model = keras.Sequential(
        [keras.Input((28, 28, 1)), layers.Rescaling(1 / 255), layers.Flatten(), layers.Dense(10)]
    )
    # A nearest-mean classifier whose logits ride on an offset that eight bits cannot resolve.
    model.set_weights([means, 1e5 - (means**2).sum(axis=0) / 2])
    tensors = images[:300, ..., None]
    check = Check(
        tensors,
        [Prepared.of(one) for one in tensors],
        lambda readings: np.array([int(one.text) for one in readings]) == labels[:300],
        lambda recognizer: {},
    )
    with pytest.raises(
        ExportError, match=r"int8 accuracy is 1?\d\.\d+% but float accuracy is [78]\d\.\d+%"
    ):
        tflite.write(model, CARD, check, tmp_path / "model.tflite")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("count", "lost", "fails"),
    [(40, 2, False), (40, 8, True), (10_000, 90, False), (10_000, 110, True)],
)
def test_a_loss_must_be_over_a_point_and_beyond_chance(count, lost, fails):
    try:
        check_accuracy(np.ones(count, bool), np.arange(count) >= lost)
    except ExportError:
        assert fails
    else:
        assert not fails


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "model.tflite"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
