"""The network that a run starts with, new or trained, and its batch-norm statistics."""

from functools import partial
from typing import Any

import keras
import numpy as np
from keras import layers

from converters.inventory import all_layers
from edge.imaging.arrays import Array
from keras_handwriting.store.copies import without_softmax
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.plan import Plan

_FORGOTTEN = 1e-6  # the starting variance of 1 can be a thousand times the true one


def starting_model(plan: Plan) -> keras.Model:
    if plan.base is None or plan.base.card is None:
        model = plan.recipe.build(plan.shape, plan.card.outputs)
        return without_softmax(with_input(model, plan.shape))
    card = plan.base.card
    base = plan.blank_base(plan.shape, card.outputs) if plan.blank_base else plan.base.load_keras()
    return task_of(plan.card).carry_over(plan, base, card)


def with_input(model: keras.Model, shape: tuple[int, ...]) -> keras.Model:
    """A model that states no input is given one of `shape`."""
    if isinstance(model, keras.Sequential) and not model.built:
        model.build((None, *shape))
    if getattr(model, "inputs", None):
        return model
    inputs = keras.Input(shape)
    return keras.Model(inputs, model(inputs), name=model.name)


def compute_in(model: keras.Model, dtype: str) -> None:
    """Make a model's layers compute in `dtype`. Their weights stay float32."""
    for layer in model.layers:
        layer.dtype_policy = dtype if dtype == "float32" else f"mixed_{dtype}"


def statistics_lag(model: keras.Model, steps: int) -> bool:
    """Whether some batch norm's running averages still hold their start after so many steps."""
    return any(norm.momentum**steps > _FORGOTTEN for norm in _norms(model) if norm.trainable)


def settle_statistics(model: keras.Model, images: Array) -> None:
    """Measure each trainable batch norm's statistics on `images`, in place of its running averages.

    Those lag behind the weights, which can cost tens of points, and in a short run all accuracy.
    """
    norms = [norm for norm in _norms(model) if norm.trainable]
    for norm in norms:
        norm.call = partial(_measure, norm)
    try:
        model(images.astype("float32"), training=False)
    finally:
        for norm in norms:
            del norm.call


def _measure(norm: layers.BatchNormalization, inputs: Any, **options: Any) -> Any:
    values = np.moveaxis(keras.ops.convert_to_numpy(inputs), norm.axis, -1)
    values = values.reshape(-1, values.shape[-1])
    norm.moving_mean.assign(values.mean(axis=0, dtype="float64"))
    norm.moving_variance.assign(values.var(axis=0, dtype="float64"))
    return type(norm).call(norm, inputs, training=False)


def _norms(model: keras.Model) -> list[layers.BatchNormalization]:
    return [one for one in all_layers(model) if isinstance(one, layers.BatchNormalization)]
