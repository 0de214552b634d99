"""Train the model of a plan on prepared samples."""

import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np

from converters.parity import correct, keras_logits
from edge.imaging.arrays import Array, softmax
from edge.recognition.line import decide
from keras_handwriting import augmentation, losses
from keras_handwriting.data.samples import Samples
from keras_handwriting.synthetic.lines import UNKNOWN
from keras_handwriting.tasks.mixing import Pool, mixed_batches, one_hot
from keras_handwriting.tasks.strips import strip_batches, strip_width
from keras_handwriting.training.loop import Batch, Epoch, train
from keras_handwriting.training.networks import (
    copy_weights,
    settle_statistics,
    starting_model,
    uncompiled,
)
from keras_handwriting.training.planning import Plan

_MOST_EPOCHS = 25  # by default; on small sets an epoch is then several passes
_WATCHED = 2000
log = logging.getLogger(__name__)

Batches = Callable[[np.random.Generator], Iterator[Batch]]


@dataclass(frozen=True)
class Material:
    train: Samples
    validation: Samples
    replay: Samples = field(default_factory=lambda: Samples([], []))
    noncharacters: list[Array] = field(default_factory=list)  # to train on
    held_noncharacters: list[Array] = field(default_factory=list)  # to calibrate on


def train_model(
    plan: Plan, material: Material, checkpoint: Path | None
) -> tuple[keras.Model, list[Epoch]]:
    """The trained model, without optimiser or loss, and each epoch's figures."""
    keras.utils.set_random_seed(plan.seed)
    recipe, devices = plan.recipe, plan.devices
    batches, per_step = training_batches(plan, material)
    passes = plan.epochs or recipe.epochs(len(material.train), len(plan.card.labels))
    epochs = plan.epochs or min(math.ceil(passes), _MOST_EPOCHS)
    steps = math.ceil(passes * len(material.train) / per_step / epochs)
    with devices.scope():
        model = starting_model(plan)
        model.compile(recipe.optimizer(epochs * steps), _loss(plan))
    where = keras.backend.backend() + f" on {devices.replicas} devices" * (devices.replicas > 1)
    log.info("Recipe: %s, %s parameters, under %s", recipe.name, f"{model.count_params():,}", where)

    result = uncompiled(model)  # on one device, so it also does the validating
    watched = material.validation.take(
        np.random.default_rng(0).permutation(len(material.validation))[:_WATCHED]
    )
    seen = material.train.take(np.random.default_rng(0).permutation(len(material.train))[:512])

    def validate() -> Epoch:
        copy_weights(model, result)
        if recipe.settle_statistics:
            settle_statistics(result, np.stack(seen.tensors))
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
    )
    copy_weights(model, result)
    return result, history


def training_batches(plan: Plan, material: Material) -> tuple[Batches, float]:
    """The batches, and how many of the user's images each holds."""
    return _lines(plan, material) if plan.card.task == "line" else _characters(plan, material)


def _loss(plan: Plan) -> Any:
    if plan.card.task == "line":
        return losses.ctc
    return (
        losses.crossentropy_with_none
        if plan.card.rejects
        else keras.losses.CategoricalCrossentropy(True)
    )


def _characters(plan: Plan, material: Material) -> tuple[Batches, float]:
    recipe, card = plan.recipe, plan.card
    kind = augmentation.handwriting if card.frame else augmentation.pictures
    augment = partial(kind, strength=recipe.augmentation) if recipe.augmentation else None
    rejected = plan.batch_size // 9 if material.noncharacters else 0
    replayed = plan.batch_size * 5 // 8 if material.replay else 0
    own = plan.batch_size - rejected - replayed

    def pool(images: list[Array], labels: list[str | None], count: int) -> Pool:
        return Pool(np.stack(images), one_hot(labels, card, recipe.label_smoothing), count, augment)

    pools = [pool(material.train.tensors, list(material.train.labels), own)]
    if rejected:
        pools.append(pool(material.noncharacters, [None] * len(material.noncharacters), rejected))
    if plan.base and replayed:
        # The base model's own answers hold more of what it knows than the labels do.
        images = np.stack(material.replay.tensors)
        varied = kind(images, np.random.default_rng(plan.seed)).astype(np.uint8)
        images = np.concatenate([images, varied])
        logits = np.stack(keras_logits(plan.base.load_keras(), images))
        pools.append(
            Pool(images, softmax(np.pad(logits, ((0, 0), (0, card.rejects)))).__getitem__, replayed)
        )
    return partial(mixed_batches, pools), own


def _lines(plan: Plan, material: Material) -> tuple[Batches, float]:
    strips = plan.batch_size
    pools = []
    if material.replay:
        pools.append((material.replay, strips // 2))
    if material.noncharacters:
        pools.append((Samples(material.noncharacters, [UNKNOWN] * len(material.noncharacters)), 1))
    own = strips - sum(count for _, count in pools)
    pools.append((material.train, own))
    usual = float(np.mean([tensor.shape[1] for tensor in material.train.tensors]))
    per_strip = max(0.85 * strip_width([pool for pool, _ in pools]) / usual, 1)
    return partial(strip_batches, pools, plan.card, plan.recipe.augmentation), own * per_strip


def _validate(model: keras.Model, plan: Plan, validation: Samples, seen: Samples) -> Epoch:
    """Accuracy on some training images and on validation data, both without augmentation."""
    figures, card = {}, plan.card
    for name, samples in (("accuracy", seen), ("val_accuracy", validation)):
        logits = keras_logits(model, samples.tensors)
        readings = [
            decide(image, [output], card)
            for image, output in zip(samples.prepared(), logits, strict=True)
        ]
        figures[name] = float(correct(readings, samples.labels, card).mean())
    if card.task == "character":
        targets = one_hot(list(validation.labels), card, plan.recipe.label_smoothing)(
            np.arange(len(validation))
        )
        chances = softmax(np.pad(np.stack(logits), ((0, 0), (0, card.rejects))))
        figures["val_loss"] = float(-(targets * np.log(chances + 1e-12)).sum(axis=1).mean())
    return figures
