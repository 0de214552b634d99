"""One label an image: a character's ink, or an ordinary picture."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import keras
import numpy as np
from keras import layers

from converters.parity import keras_logits
from edge import Card, InputError
from edge.imaging.arrays import Array
from edge.layout.character import find_character
from edge.recognition.classes import probabilities
from edge.recognition.frames import frame_character
from edge.runtime.card import Frame, InputKind
from keras_handwriting import augmentation, losses, models
from keras_handwriting.data import Examples
from keras_handwriting.data.batches import Batches
from keras_handwriting.data.examples import in_natural_order, listed
from keras_handwriting.data.input_kind import input_kind, pixel_shape
from keras_handwriting.data.samples import Samples
from keras_handwriting.models.modern import FEW_CLASSES
from keras_handwriting.recipes import RECIPES, Recipe, default_epochs, fitted, modern, muon, showing
from keras_handwriting.store import backbone
from keras_handwriting.store.models import StoredModel
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.noncharacters import noncharacters
from keras_handwriting.synthetic.wear import binarised
from keras_handwriting.tasks.augmenting import Augment, augmenter
from keras_handwriting.tasks.heads import needs_new_head, with_new_head
from keras_handwriting.tasks.mixing import Pool, mixed_batches, one_hot
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.tasks.task import Task

# For want of data to calibrate on: label smoothing makes a model about this much too modest.
_SMOOTHED_TEMPERATURE = 0.75
_FEWEST_REJECTS, _MOST_REJECTS = 1500, 6000
_COMPARED_WITH_REJECTS = 6000
_FEW_A_CLASS = 100  # images; with more, a few classes gain nothing from the backbone
_SCARCE = 30  # images a class; so few leave time for a finer frame, which keeps small loops open
_FINE_FRAME = Frame(size=40, box=34)
_BINARISED = (2000, 12_000)
_REJECTED_SHARE, _REPLAYED_SHARE = Fraction(1, 9), Fraction(5, 8)  # of a batch
log = logging.getLogger(__name__)

_WITH_NEW_HEAD = modern("fine-tune", models.small_cnn, muon(0.004), default_epochs, 64)
_ADAPTING = modern("fine-tune", models.small_cnn, muon(0.0002, 0), showing(20_000), 64)


def _pretrained(recipe: Recipe, is_scarce: bool) -> Recipe:
    """A few writers show little of how hands differ, so augmentation has to."""
    return replace(
        recipe,
        build=backbone.on_backbone,
        optimizer=muon(0.003),
        epochs=showing(32_000 if is_scarce else 50_000, 0.65),
        augmentation=1.7 if is_scarce else recipe.augmentation,
        binarised=0.15 if is_scarce else 0.25,
    )


def binarised_copies(
    examples: Examples, most: int, frame: Frame, rng: Rng, copies: int = 1
) -> Samples:
    """Binarised before they are framed, since framing hides how coarse the pixels were."""
    chosen, labels = rng.permutation(len(examples))[:most].tolist(), examples.required_labels()
    return Samples.of(
        (frame_character(binarised(found.ink, rng), frame)[..., None], labels[index])
        for index in chosen
        if (found := find_character(examples.picture(index)))
        for _ in range(copies)
    )


class CharacterTask(Task):
    name = "character"
    is_classifier = True

    def plan_new(self, train: Examples, recipe: Recipe | None, kind: InputKind | None) -> Plan:
        labels = in_natural_order(train.required_labels())
        frame = Frame() if _input(train, kind) == "ink" else None
        shape = (frame.size, frame.size, 1) if frame else pixel_shape(train)
        recipe = recipe or RECIPES["resnet" if shape[2] == 3 else "default"]
        is_new_alphabet = len(labels) > FEW_CLASSES or len(train) <= _FEW_A_CLASS * len(labels)
        is_pretrained = frame is not None and recipe is RECIPES["default"] and is_new_alphabet
        recipe = fitted(recipe, len(train), len(labels))
        if is_pretrained:
            is_scarce = len(train) <= _SCARCE * len(labels)
            recipe = _pretrained(recipe, is_scarce)
            if is_scarce:
                frame, shape = _FINE_FRAME, (_FINE_FRAME.size, _FINE_FRAME.size, 1)
        temperature = _SMOOTHED_TEMPERATURE if recipe.label_smoothing else 1.0
        card = Card(labels, frame=frame, rejects=frame is not None, temperature=temperature)
        _check_classes(train)
        return Plan(recipe, replace(card, credit=backbone.CREDIT * is_pretrained), shape)

    def plan_from(self, train: Examples, base: StoredModel, card: Card, new_head: bool) -> Plan:
        labels = in_natural_order(train.required_labels())
        if needs_new_head(base, card, labels, new_head):
            _check_classes(train)
            card = replace(card, labels=labels)
            return Plan(_WITH_NEW_HEAD, card, base.input_shape(), base, new_head=True)
        log.info(
            "Adapting %s and keeping all its %d labels (--new-head starts a new alphabet)",
            base.name,
            len(card.labels),
        )
        return Plan(_ADAPTING, card, base.input_shape(), base)

    def variants(self, plan: Plan, train: Examples, rng: Rng) -> Samples:
        if not (plan.card.frame and plan.recipe.binarised):
            return Samples([], [])
        copies = max(_BINARISED[0] // max(len(train), 200), 1)
        return binarised_copies(train, _BINARISED[1], plan.card.frame, rng, copies)

    def rejects(self, plan: Plan, train: Samples, replay: Samples, rng: Rng) -> list[Array]:
        if plan.card.frame is None:
            return []
        count = int(np.clip(len(train) // 4, _FEWEST_REJECTS, _MOST_REJECTS))
        characters = np.stack((train + replay).spread(_COMPARED_WITH_REJECTS).tensors)
        return list(noncharacters(characters, plan.card.frame, count, rng))

    def batches(self, plan: Plan, material: Material) -> tuple[Batches, float]:
        recipe, card, rejects = plan.recipe, plan.card, material.noncharacters
        vary = augmentation.handwriting if card.frame else augmentation.pictures
        augment: Augment | None = None
        if strength := recipe.augmentation:
            augment = augmenter(strength) if card.frame else partial(vary, strength=strength)
        rejected = int(plan.batch_size * _REJECTED_SHARE) if rejects else 0
        replayed = int(plan.batch_size * _REPLAYED_SHARE) if material.replay else 0
        own = plan.batch_size - rejected - replayed

        def pool(images: list[Array], labels: list[str | None], count: int) -> Pool:
            targets = one_hot(labels, card, recipe.label_smoothing)
            return Pool(np.stack(images), targets, count, augment)

        pools = [pool(material.train.tensors, list(material.train.labels), own)]
        if variants := material.variants:
            count = round(own * recipe.binarised)
            pools = [
                replace(pools[0], count=own - count),
                pool(variants.tensors, list(variants.labels), count),
            ]
        if rejected:
            pools.append(pool(rejects, [None] * len(rejects), rejected))
        if plan.base and replayed:
            # The base model's own answers hold more of what it knows than the labels do.
            images = np.stack(material.replay.tensors)
            varied = vary(images, np.random.default_rng(plan.seed)).astype(np.uint8)
            images = np.concatenate([images, varied])
            logits = np.stack(keras_logits(plan.base.load_keras(), images))
            pools.append(Pool(images, probabilities(logits, card.rejects).__getitem__, replayed))
        return partial(mixed_batches, pools), own

    def carry_over(self, plan: Plan, model: keras.Model, card: Card) -> keras.Model:
        if plan.new_head:
            return with_new_head(model, plan.card.outputs)
        # Statistics of a few images would replace those of the whole training set.
        for layer in model.layers:
            layer.trainable = not isinstance(layer, layers.BatchNormalization)
        return model

    def loss(self, plan: Plan) -> Any:
        if plan.card.rejects:
            return losses.crossentropy_with_none
        return keras.losses.CategoricalCrossentropy(from_logits=True)

    def validation_figures(
        self, plan: Plan, validation: Samples, logits: Sequence[Array]
    ) -> dict[str, float]:
        targets_of = one_hot(list(validation.labels), plan.card, plan.recipe.label_smoothing)
        chances = probabilities(np.stack(logits), plan.card.rejects)
        surprise = -targets_of(np.arange(len(validation))) * np.log(chances + 1e-12)
        return {"val_loss": float(surprise.sum(axis=1).mean())}


def _input(train: Examples, asked: InputKind | None) -> InputKind:
    if asked:
        log.info("Input: %s", asked)
        return asked
    kind = input_kind(train)
    looks = "handwriting" if kind == "ink" else "ordinary pictures"
    log.info("Input: %s, since the images look like %s (--input overrides this)", kind, looks)
    return kind


def _check_classes(examples: Examples) -> None:
    counts = Counter(examples.required_labels())
    if len(counts) < 2:
        raise InputError(
            f"{examples.source}: every image has the label '{min(counts)}'; add a second class"
        )
    if lonely := [f"'{label}'" for label, count in counts.items() if count < 2]:
        hint = (
            "; if the images show whole numbers or words, use --from numbers or --recipe line"
            * (len(lonely) > len(counts) / 2)
        )
        raise InputError(
            f"{examples.source}: only one example of the class {listed(lonely, 5)}; add more or "
            f"remove the class{hint}"
        )
