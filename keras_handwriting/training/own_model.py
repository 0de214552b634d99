"""Plan a run for a network that the user built."""

from dataclasses import replace

import keras

from edge import InputError
from edge.runtime.card import Frame
from keras_handwriting.store.copies import augments, copy_of
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.plan import Plan
from keras_handwriting.training.networks import with_input

_SMALLEST_FRAME = 16


def with_model(plan: Plan, model: keras.Model) -> Plan:
    """The recipe trains a copy of `model`, whose own optimiser and augmentation come first."""
    if not isinstance(model, keras.Model):
        kind = type(model).__name__
        raise InputError(f"model must be a keras.Model, not {kind}; pass a preset or a run as base")
    if plan.base:
        raise InputError("pass either model or base, not both")
    network = copy_of(with_input(model, plan.shape))
    plan = _for_input(plan, network)
    if len(network.outputs) != 1 or network.outputs[0].shape[-1] != plan.card.outputs:
        raise InputError(
            f"{model.name}: its output is {network.output_shape}, but the data's "
            f"{len(plan.card.labels)} labels need a last layer of {plan.card.outputs} units"
        )
    recipe = replace(plan.recipe, build=lambda shape, classes: copy_of(network))
    if augments(network):
        recipe = replace(recipe, augmentation=0.0)
    if optimizer := getattr(model, "optimizer", None):
        config = keras.optimizers.serialize(optimizer)
        recipe = replace(recipe, optimizer=lambda steps: keras.optimizers.deserialize(config))
    return replace(plan, recipe=recipe)


def _for_input(plan: Plan, network: keras.Model) -> Plan:
    """Images are resized, and characters framed, to the size that the network takes."""
    shape, frame = tuple(network.inputs[0].shape[1:]), plan.card.frame
    if not task_of(plan.card).is_classifier:
        if shape == (plan.shape[0], None, 1):
            return plan
        wanted = f"({plan.shape[0]}, None, 1), for lines"
    elif frame is None:
        if len(shape) == 3 and all(shape) and shape[2] in (1, 3):
            return replace(plan, shape=shape)
        wanted = "(height, width, 1 or 3)"
    elif shape == (shape[0], shape[0], 1) and (shape[0] or 0) >= _SMALLEST_FRAME:
        frame = Frame(shape[0], round(frame.box * shape[0] / frame.size))
        return replace(plan, shape=shape, card=replace(plan.card, frame=frame))
    else:
        wanted = f"{plan.shape} for ink, or pass input='pixels'"
    raise InputError(f"{network.name}: its input is {shape}; make it {wanted}")
