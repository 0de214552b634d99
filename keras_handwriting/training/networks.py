"""The network that a run starts with, new or trained, and the copy that it saves."""

import keras
from keras import layers

from edge.imaging.arrays import Array
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.plan import Plan


def starting_model(plan: Plan) -> keras.Model:
    if plan.base is None or plan.base.card is None:
        return plan.recipe.build(plan.shape, plan.card.outputs)
    return task_of(plan.card).carry_over(plan, plan.base.load_keras(), plan.base.card)


def uncompiled(model: keras.Model) -> keras.Model:
    """The same network, fully trainable, to save without this package's optimiser and loss."""
    copy = keras.Model.from_config(model.get_config())
    copy.trainable = True
    return copy


def compute_in(model: keras.Model, dtype: str) -> None:
    """Make a model's layers compute in `dtype`. Their weights stay float32."""
    for layer in model.layers:
        layer.dtype_policy = dtype if dtype == "float32" else f"mixed_{dtype}"


def copy_weights(source: keras.Model, target: keras.Model) -> None:
    """Layer by layer, since freezing a layer changes the order of a model's weights."""
    for original, layer in zip(source.layers, target.layers, strict=True):
        layer.set_weights(original.get_weights())


def settle_statistics(model: keras.Model, images: Array) -> None:
    """Measure each batch norm's statistics on `images`, in place of its running averages.

    Those lag behind the weights, which can cost tens of points from one epoch to the next.
    """
    for layer in model.layers:
        if isinstance(layer, layers.BatchNormalization):
            before = keras.Model(model.inputs[0], layer.input)
            values = keras.ops.convert_to_numpy(before(images.astype("float32")))
            values = values.reshape(-1, values.shape[-1])
            layer.moving_mean.assign(values.mean(axis=0, dtype="float64"))
            layer.moving_variance.assign(values.var(axis=0, dtype="float64"))
