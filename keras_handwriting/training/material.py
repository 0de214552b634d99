"""Gather what a run trains on: the user's images, non-characters, and its base model's samples."""

import logging

import numpy as np

from edge import InputError
from keras_handwriting.data import Examples
from keras_handwriting.data.examples import listed
from keras_handwriting.data.samples import Samples
from keras_handwriting.data.splits import split_validation
from keras_handwriting.store.runs import Run
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.tasks.task import Task

_HELD_REPLAY = 23  # one in so many; a prime, since stored samples take the labels in turn
log = logging.getLogger(__name__)


def gather(plan: Plan, examples: Examples) -> Material:
    task = task_of(plan.card)
    samples, kept = task.usable(plan, examples)
    _report_lost(examples, kept, task)
    classes = samples.labels if task.is_classifier else [""] * len(samples)
    writers = examples.writers and [examples.writers[index] for index in kept]
    parts = split_validation(classes, writers, plan.recipe.validation, plan.seed)
    if plan.base and plan.base.run:
        parts = _unseen_validation(samples, *parts, plan.base.run)
    train, validation = map(samples.take, parts)
    replay = task.replay(plan, plan.base) if plan.base and plan.adapts else Samples([], [])
    held = range(0, len(replay), _HELD_REPLAY)
    held_replay = replay.take(held)
    replay = replay.take(index for index in range(len(replay)) if index not in held)
    if not (validation or replay):
        raise InputError(
            f"{examples.source}: too few usable images to set one aside for validation"
        )
    log.info(
        "Data: %d images to train on, %d for validation, %d labels",
        len(train),
        len(validation),
        len(plan.card.labels),
    )

    rng = np.random.default_rng(plan.seed)
    rejects = task.rejects(plan, train, replay, rng)
    variants = task.variants(plan, examples.take([kept[index] for index in parts[0]]), rng)
    cut = len(rejects) // 10
    return Material(train, validation, replay, rejects[cut:], rejects[:cut], held_replay, variants)


def _unseen_validation(
    samples: Samples, train: list[int], validation: list[int], base: Run
) -> tuple[list[int], list[int]]:
    """Keep a base run's own images on the side that they were on, as far as it stored them."""
    trained, held = (
        {tensor.tobytes() for tensor in base.samples(split).tensors}
        for split in ("train", "validation")
    )
    keys = [tensor.tobytes() for tensor in samples.tensors]
    chosen = {index for index in validation if keys[index] not in trained}
    chosen |= {index for index in train + validation if keys[index] in held}
    rest = [index for index in range(len(samples)) if index not in chosen]
    return (rest, sorted(chosen)) if rest and chosen else (train, validation)


def _report_lost(examples: Examples, kept: list[int], task: Task) -> None:
    """Name the images that are left out, and stop if they are all of a class or of the data."""
    lost = sorted(set(range(len(examples))) - set(kept))
    if not lost:
        return
    names, labels = listed(map(examples.name, lost), 5), examples.required_labels()
    found = f"{examples.source}: too little ink found in {len(lost)} images ({names})"
    empty = set(labels) - {labels[index] for index in kept} if task.is_classifier else set()
    if empty or not kept:
        which = f", all those of {listed(sorted(empty))}" if empty else ""
        raise InputError(
            f"{found}{which}; remove them, or use --input pixels if they are not handwriting"
        )
    log.warning("%s; training goes on without them", found)
