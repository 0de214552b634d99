"""Losses for this package's models, which output logits. They work in any `model.fit`."""

from typing import Any

import keras
from keras import ops


def crossentropy_with_none(targets: Any, logits: Any) -> Any:
    """Cross-entropy with one more class, "none of these", whose logit is fixed at 0.

    `targets` are probabilities with one column more than `logits`; the last is for non-characters.
    """
    extended = ops.concatenate([logits, ops.zeros_like(logits[:, :1])], axis=-1)
    return keras.losses.categorical_crossentropy(targets, extended, from_logits=True)


def ctc(targets: Any, logits: Any) -> Any:
    """CTC for a line model, whose last output is blank. `targets` are indices, padded with -1."""
    logits = logits[:, 0]
    targets = ops.cast(targets, "int32")
    lengths = ops.sum(ops.cast(targets >= 0, "int32"), axis=1)
    steps = ops.ones_like(lengths) * ops.shape(logits)[1]
    # TensorFlow's implementation is built around a blank at index 0.
    return ops.ctc_loss(targets + 1, ops.roll(logits, 1, axis=-1), lengths, steps, mask_index=0)
