"""Gather what a run trains on: the user's images, non-characters, and its base model's samples."""

import logging
from collections import Counter

import numpy as np

from edge import InputError
from edge.recognition.frames import frame_line
from keras_handwriting.data import Examples
from keras_handwriting.data.examples import listed
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced, split_validation
from keras_handwriting.store.replay import replay_samples
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic import glyphs, pen
from keras_handwriting.synthetic.noncharacters import noncharacters
from keras_handwriting.tasks.strips import PIXELS_PER_STEP, steps_needed
from keras_handwriting.training.course import Material
from keras_handwriting.training.planning import Plan

_REPLAYED = 5000
log = logging.getLogger(__name__)


def gather(plan: Plan, examples: Examples) -> Material:
    samples, kept = _usable(plan, examples)
    classes = samples.labels if plan.card.task == "character" else [""] * len(samples)
    writers = examples.writers and [examples.writers[index] for index in kept]
    parts = split_validation(classes, writers, plan.recipe.validation, plan.seed)
    if plan.base and plan.base.run:
        parts = _unseen_validation(samples, *parts, plan.base.run)
    train, validation = map(samples.take, parts)
    replay = _replay(plan)
    if not validation:  # one image a class, to adapt a model: its replayed samples stand in
        cut = len(replay) // 60
        validation, replay = replay.take(range(cut)), replay.take(range(cut, len(replay)))
    if not validation:
        raise InputError(
            f"{examples.source}: too few usable images to set one aside for validation"
        )
    log.info(
        "Data: %d images to train on, %d for validation, %d labels",
        len(train),
        len(validation),
        len(plan.card.labels),
    )

    rng, frame = np.random.default_rng(plan.seed), plan.card.frame
    if frame is None or (plan.card.task == "line" and replay):
        return Material(train, validation, replay)
    if plan.card.task == "line":
        rejects = [
            frame_line(pen.draw_alone(glyphs.scribble(rng), rng), frame)[..., None]
            for _ in range(600)
        ]
    else:
        count = int(np.clip(len(train) // 4, 1500, 6000))
        known = train + replay
        characters = np.stack(known.take(balanced(known.labels, 6000)).tensors)
        rejects = list(noncharacters(characters, frame, count, rng))
    cut = len(rejects) // 10
    return Material(train, validation, replay, rejects[cut:], rejects[:cut])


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


def _usable(plan: Plan, examples: Examples) -> tuple[Samples, list[int]]:
    """The images in which there is ink, and enough of it for a line's label, with their indices."""
    samples, kept = samples_of(examples, plan.card, plan.shape)
    if plan.card.task == "line":
        samples = Samples(samples.tensors, [label.replace(" ", "") for label in samples.labels])
        roomy = [
            place
            for place, (tensor, label) in enumerate(
                zip(samples.tensors, samples.labels, strict=True)
            )
            if tensor.shape[1] > PIXELS_PER_STEP * (steps_needed(label) + 1)
        ]
        samples, kept = samples.take(roomy), [kept[place] for place in roomy]
    if lost := sorted(set(range(len(examples))) - set(kept)):
        names = listed(map(examples.name, lost), 5)
        found = f"{examples.source}: too little ink found in {len(lost)} images ({names})"
        empty = plan.card.task == "character" and Counter(examples.labels).keys() - set(
            samples.labels
        )
        if empty or not kept:
            which = f", all those of {listed(sorted(empty))}" if empty else ""
            raise InputError(
                f"{found}{which}; remove them, or use --input pixels if they are not handwriting"
            )
        log.warning("%s; training goes on without them", found)
    return samples, kept


def _replay(plan: Plan) -> Samples:
    if plan.base is None or plan.new_head:
        return Samples([], [])
    samples = replay_samples(plan.base, _REPLAYED)
    if plan.card.task == "character":
        return samples
    # Punctuation that the new labels lack is passed over; other lost symbols are unknown.
    dropped = {ord(symbol): None for symbol in ".,-" if symbol not in plan.card.labels}
    return Samples(samples.tensors, [label.translate(dropped) for label in samples.labels])
