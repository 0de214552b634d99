"""Losses for this package's models, which output logits. They work in any `model.fit`."""

from typing import Any

import keras
from keras import ops

_NEVER = -1e9  # the logarithm of a chance of 0


@keras.saving.register_keras_serializable("keras_handwriting")  # type: ignore[untyped-decorator]
def crossentropy_with_none(targets: Any, logits: Any) -> Any:
    """Cross-entropy with one more class, "none of these", whose logit is fixed at 0.

    `targets` are probabilities with one column more than `logits`; the last is for non-characters.
    """
    extended = ops.concatenate([logits, ops.zeros_like(logits[:, :1])], axis=-1)
    return keras.losses.categorical_crossentropy(targets, extended, from_logits=True)


@keras.saving.register_keras_serializable("keras_handwriting")  # type: ignore[untyped-decorator]
def ctc(targets: Any, logits: Any) -> Any:
    """CTC for a line model, whose last output is blank. `targets` are indices, padded with -1.

    It gives the values and gradients of `keras.ops.ctc_loss`, which under TensorFlow takes longer
    than the rest of a training step. A line too short for its label has a loss of 0.
    """
    emitted, total, visits = ctc_paths(targets, logits)
    # The gradient for a state is the chance of visiting it, so no backend need unroll the scan.
    slope = ops.sum(visits * (emitted - ops.stop_gradient(emitted)), axis=(0, 2))
    return ops.where(total > _NEVER / 2, -total - slope, 0.0)


def ctc_paths(targets: Any, logits: Any) -> tuple[Any, Any, Any]:
    """How each label fits its line. State 2i + 1 is the label's symbol i, and the rest are blanks.

    Gives each state's log-probability at each step, as (steps, lines, states); each label's
    log-probability; and the chance that its path is in each state at each step.
    """
    chances = ops.log_softmax(ops.cast(logits[:, 0], "float32"))
    targets, blank = ops.cast(targets, "int32"), logits.shape[-1] - 1
    pairs = ops.stack([ops.full_like(targets, blank), targets], axis=-1)
    states = ops.reshape(pairs, (ops.shape(targets)[0], -1))
    states = ops.pad(states, ((0, 0), (0, 1)), constant_values=blank)
    last = 2 * ops.sum(ops.cast(targets >= 0, "int32"), axis=1, keepdims=True)
    emitted = ops.einsum("btc,bsc->tbs", chances, ops.one_hot(states, blank + 1))
    return emitted, *_forward_backward(ops.stop_gradient(emitted), states, last)


def _forward_backward(emitted: Any, states: Any, last: Any) -> tuple[Any, Any]:
    places = ops.arange(ops.shape(states)[1])[None]
    emitted = ops.where(places <= last, emitted, _NEVER)

    def both_ways(forward: Any, backward: Any, flipped: tuple[int, ...]) -> Any:
        return ops.concatenate([forward, ops.flip(backward, flipped)], axis=-2)

    # One scan serves both directions: the second half of its batch is the first one reversed.
    states = both_ways(states, states, (1,))
    skips = ops.where(states != ops.roll(states, 2, axis=1), 0.0, _NEVER)
    start = ops.where(both_ways(0 * last == places, last == places, (1,)), 0.0, _NEVER)

    def step(before: Any, now: Any) -> tuple[Any, Any]:
        padded = ops.pad(before, ((0, 0), (2, 0)), constant_values=_NEVER)
        ways = ops.stack([before, padded[:, 1:-1], padded[:, :-2] + skips])
        best = ops.max(ways, axis=0)
        after = ops.log(ops.sum(ops.exp(ways - best), axis=0)) + best + now
        return after, after

    forward, backward = ops.split(
        ops.scan(step, start, both_ways(emitted, emitted, (0, 2)))[1], 2, 1
    )
    through = forward + ops.flip(backward, (0, 2)) - emitted
    return ops.logsumexp(through[0], axis=-1), ops.softmax(through, axis=-1)
