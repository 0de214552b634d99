"""Train the model of a plan on prepared samples."""

import itertools
import logging
import math
from pathlib import Path

import keras
import numpy as np

from converters.parity import keras_logits
from edge.imaging.arrays import Array
from keras_handwriting.backend import fastest_dtype
from keras_handwriting.data.samples import Samples, decode_each
from keras_handwriting.store.copies import copy_weights, uncompiled, without_augmentation
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.training.loop import Epoch, train
from keras_handwriting.training.networks import (
    compute_in,
    settle_statistics,
    starting_model,
    statistics_lag,
)

_MOST_EPOCHS = 25  # by default; on small sets an epoch is then several passes
_WATCHED, _SEEN = 2000, 512  # validation and training images that each epoch is measured on
_SETTLING_BATCHES = 4
log = logging.getLogger(__name__)


def train_model(
    plan: Plan, material: Material, checkpoint: Path | None
) -> tuple[keras.Model, list[Epoch]]:
    """The trained model, without optimiser or loss, and each epoch's figures."""
    keras.utils.set_random_seed(plan.seed)
    recipe, devices, task = plan.recipe, plan.devices, task_of(plan.card)
    batches, per_step = task.batches(plan, material)
    passes = plan.epochs or recipe.epochs(len(material.train), len(plan.card.labels))
    epochs = plan.epochs or min(math.ceil(passes), _MOST_EPOCHS)
    steps = math.ceil(passes * len(material.train) / per_step / epochs)
    with devices.scope():
        model = starting_model(plan)
        model.compile(recipe.optimizer(epochs * steps), task.loss(plan))
    where = keras.backend.backend() + f" on {devices.replicas} devices" * (devices.replicas > 1)
    log.info("Recipe: %s, %s parameters, under %s", recipe.name, f"{model.count_params():,}", where)

    result = uncompiled(model)  # on one device, so it also does the validating
    if recipe.half_precision:
        compute_in(model, fastest_dtype())
    watched, seen = material.validation.some(_WATCHED), material.train.some(_SEEN)
    settling = np.stack(seen.tensors) if recipe.settle_statistics else None
    if settling is None and statistics_lag(model, epochs * steps):
        typical = itertools.islice(batches(np.random.default_rng(plan.seed)), _SETTLING_BATCHES)
        settling = np.concatenate([images for images, _ in typical])

    def validate() -> Epoch:
        copy_weights(model, result)
        if settling is not None:
            settle_statistics(result, settling)
            with devices.scope():
                copy_weights(result, model)
        return _validate(result, plan, watched, seen)

    history = train(
        model,
        batches,
        epochs=epochs,
        steps=steps,
        seed=plan.seed,
        validate=validate,
        keep_best=recipe.keep_best,
        checkpoint=checkpoint,
        devices=devices,
        callbacks=plan.callbacks,
    )
    copy_weights(model, result)
    result.trainable = True
    return without_augmentation(result), history


def _validate(model: keras.Model, plan: Plan, validation: Samples, seen: Samples) -> Epoch:
    """Accuracy on some training images and on validation data, both without augmentation."""
    task = task_of(plan.card)

    def accuracy(samples: Samples, logits: list[Array]) -> float:
        readings = decode_each(plan.card, samples.tensors, logits)
        return float(task.are_right(readings, samples.labels).mean())

    figures = {"accuracy": accuracy(seen, keras_logits(model, seen.tensors))}
    if not validation:
        return figures
    logits = keras_logits(model, validation.tensors)
    figures["val_accuracy"] = accuracy(validation, logits)
    return figures | task.validation_figures(plan, validation, logits)
