import keras
import numpy as np
from keras import ops

from keras_handwriting import losses


def keras_ctc(targets, logits):
    targets, logits = ops.cast(targets, "int32"), logits[:, 0]
    lengths = ops.sum(ops.cast(targets >= 0, "int32"), axis=1)
    steps = ops.ones_like(lengths) * logits.shape[1]
    return ops.ctc_loss(targets + 1, ops.roll(logits, 1, axis=-1), lengths, steps, mask_index=0)


def one_step(loss, x, y):
    """The loss, and the weights after one step down its gradient."""
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input(x.shape[1:]), keras.layers.Dense(4)])
    model.compile(keras.optimizers.SGD(1.0), loss)
    return model.train_on_batch(x, y), model.get_weights()[0]


def test_ctc_has_the_values_and_gradients_of_keras_own():
    x = np.random.default_rng(0).normal(0, 2, (4, 1, 12, 5)).astype(np.float32)
    y = np.array([[0, 0, 1, 2], [2, -1, -1, -1], [-1, -1, -1, -1], [1, 1, 1, -1]])
    for ours, theirs in zip(one_step(losses.ctc, x, y), one_step(keras_ctc, x, y), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


def test_a_line_too_short_for_its_label_teaches_nothing():
    loss, weights = one_step(losses.ctc, np.ones((1, 1, 2, 5), np.float32), np.array([[1, 1]]))
    assert loss == 0
    assert np.isfinite(weights).all()
