"""Teach a classifier of ink from elsewhere to answer "none of these", and calibrate it."""

from dataclasses import replace

import keras
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from converters.parity import keras_logits
from edge import Card
from edge.imaging.arrays import Array
from edge.runtime.card import Frame
from keras_handwriting import augmentation
from keras_handwriting.data.samples import Samples
from keras_handwriting.synthetic.noncharacters import noncharacters
from keras_handwriting.training.calibration import calibrated

_CHARACTERS, _NONCHARACTERS = 4000, 2400
_MOST_FEATURES = 8192
_STIFFNESS = 30  # how hard the weights are held to 0, for features of unit spread


def refusing_and_calibrated(model: keras.Model, card: Card, samples: Samples) -> Card:
    """`model` is one that `adopt` wrapped. Its last layer changes, but never its best guess."""
    rng, characters = np.random.default_rng(0), np.stack(samples.tensors)
    others = noncharacters(characters, card.frame or Frame(), _NONCHARACTERS, rng)
    held, others = np.split(others, [len(others) // 4])
    chosen = characters[rng.integers(len(characters), size=_CHARACTERS)]
    # Both are varied, or the pen would tell them apart.
    images = augmentation.handwriting(np.concatenate([chosen, others]), rng)
    rejects = _teach(model, images, np.arange(len(images)) >= _CHARACTERS)
    return calibrated(model, replace(card, rejects=rejects), samples, list(held))


def _teach(model: keras.Model, images: Array, is_other: Array) -> bool:
    """Fit one more output to the last layer's inputs, and take it from all the others.

    That makes its logit 0, as `edge` expects. Only a plain dense last layer can be taught.
    """
    *_, front, inner = model.layers
    head = next(layer for layer in reversed(inner.layers) if not _is_idle(layer))
    is_plain = type(head) is keras.layers.Dense and head.use_bias and _is_linear(head)
    if not is_plain or head.kernel.shape[0] > _MOST_FEATURES:
        return False
    body = keras.Model(inner.inputs[0], head.input)
    features = np.stack(keras_logits(keras.Model(model.inputs[0], body(front.output)), images))
    kernel, bias = head.get_weights()
    weights, offset = _fitted(features, logsumexp(features @ kernel + bias, axis=1), is_other)
    head.set_weights([kernel - weights[:, None], bias - offset])
    return True


def _is_idle(layer: keras.Layer) -> bool:
    """What is left of a softmax."""
    kind = type(layer)
    return kind is keras.layers.Identity or (kind is keras.layers.Activation and _is_linear(layer))


def _is_linear(layer: keras.Layer) -> bool:
    return layer.activation is keras.activations.linear


def _fitted(features: Array, rivals: Array, is_other: Array) -> tuple[Array, float]:
    """Logistic regression for a logit that competes with `rivals`."""
    mean, spread = features.mean(axis=0), float(features.std(axis=0).mean()) + 1e-6
    scaled = (features - mean) / spread

    def surprise(values: Array) -> tuple[float, Array]:
        weights = values[1:].astype(np.float32)
        odds = scaled @ weights + values[0] - rivals
        errors = (expit(odds) - is_other).astype(np.float32)
        loss = np.logaddexp(0, np.where(is_other, -odds, odds)).sum()
        slope = np.append(errors.sum(), errors @ scaled + _STIFFNESS * weights)
        return float(loss + _STIFFNESS * weights @ weights / 2), slope.astype(np.float64)

    start = np.zeros(1 + len(mean))
    best = minimize(surprise, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    return best[1:] / spread, float(best[0] - mean @ best[1:] / spread)
