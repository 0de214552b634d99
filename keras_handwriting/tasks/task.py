"""What planning, training and measuring ask of a task."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import keras
import numpy as np

from edge import Card, InputError, Reading
from edge.imaging.arrays import Array
from edge.runtime.card import InputKind
from keras_handwriting.data import Examples
from keras_handwriting.data.batches import Batches
from keras_handwriting.data.examples import in_natural_order, listed
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.recipes import Recipe
from keras_handwriting.store.models import StoredModel
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.tasks.plan import Material, Plan

_REPLAYED = 5000


class Task(ABC):
    """The methods are in the order in which a run calls them."""

    name: str  # as a recipe states it
    is_classifier: bool  # whether a reading is one label, not a string of them
    implied_recipes: tuple[str, ...] = ()  # these may be named beside a base model, to no effect
    error_rates: tuple[str, ...] = ()  # each has the figure UNIT_error_rate, such as "character"

    def owns(self, card: Card) -> bool:
        return card.task == self.name

    @abstractmethod
    def plan_new(self, train: Examples, recipe: Recipe | None, kind: InputKind | None) -> Plan:
        """The labels, card and recipe for training from scratch."""

    @abstractmethod
    def plan_from(self, train: Examples, base: StoredModel, card: Card, new_head: bool) -> Plan:
        """The same for fine-tuning `base`, whose card is `card`."""

    def outputs_needed(self, labels: Iterable[str]) -> set[str]:
        """The card's labels without which a model cannot write these."""
        return set(labels)

    def check_labels(self, examples: Examples, card: Card) -> None:
        """Refuse data with labels that the model cannot give."""
        if unknown := self.outputs_needed(examples.required_labels()) - set(card.labels):
            raise InputError(
                f"{examples.source}: has labels that the model does not know: "
                f"{listed(in_natural_order(unknown), 30)}. "
                f"The model knows {listed(card.labels, 30)}. Remove those images, or map the "
                "labels with --rename TABLE"
            )

    def usable(self, plan: Plan, examples: Examples) -> tuple[Samples, list[int]]:
        """The samples that can be trained on, with their indices in `examples`."""
        return samples_of(examples, plan.card, plan.shape)

    def variants(self, plan: Plan, train: Examples, rng: Rng) -> Samples:
        """The training images as other equipment would have given them."""
        return Samples([], [])

    def replay(self, plan: Plan, base: StoredModel) -> Samples:
        """Samples that keep an adapted model from forgetting."""
        return base.replay(_REPLAYED)

    @abstractmethod
    def rejects(self, plan: Plan, train: Samples, replay: Samples, rng: Rng) -> list[Array]:
        """Inputs that the model must learn to refuse."""

    @abstractmethod
    def batches(self, plan: Plan, material: Material) -> tuple[Batches, float]:
        """The batches, and how many of the user's images each holds."""

    @abstractmethod
    def carry_over(self, plan: Plan, model: keras.Model, card: Card) -> keras.Model:
        """The network that fine-tuning starts with, from the base's `model` and `card`."""

    @abstractmethod
    def loss(self, plan: Plan) -> Any:
        """What `model.compile` takes."""

    def validation_figures(
        self, plan: Plan, validation: Samples, logits: Sequence[Array]
    ) -> dict[str, float]:
        """An epoch's figures beside accuracy. A recipe's `keep_best` needs "val_loss"."""
        return {}

    def own_calibration(
        self, model: keras.Model, card: Card, validation: Samples, rejects: Sequence[Array]
    ) -> Card | None:
        """The calibrated card, if a temperature and a threshold do not suit this task."""
        return None

    def comparable(self, text: str) -> str:
        """A label or a reading without the differences that do not count."""
        return text

    def are_right(self, readings: Sequence[Reading], labels: Sequence[str]) -> Array:
        pairs = zip(readings, labels, strict=True)
        return np.array(
            [self.comparable(one.text) == self.comparable(label) for one, label in pairs]
        )

    def figures(self, readings: Sequence[Reading], labels: Sequence[str]) -> dict[str, Any]:
        """An evaluation's figures beside accuracy and acceptance."""
        return {}
