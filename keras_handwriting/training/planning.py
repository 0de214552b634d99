"""Decide, from the data and the options, what kind of model a run trains."""

import logging
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace

from edge import Card, InputError
from edge.recognition.frames import Frame
from edge.runtime.card import InputKind
from keras_handwriting.data import Dataset, Examples
from keras_handwriting.data.examples import in_natural_order, listed
from keras_handwriting.data.input_kind import input_kind, pixel_shape
from keras_handwriting.devices.single import Devices
from keras_handwriting.recipes import RECIPES, Recipe, fine_tuning, fitted
from keras_handwriting.store.models import StoredModel
from keras_handwriting.workflows.evaluate import check_labels

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    card: Card
    shape: tuple[int, ...]
    base: StoredModel | None = None
    new_head: bool = False
    epochs: int | None = None
    seed: int = 0
    devices: Devices = field(default_factory=Devices)

    @property
    def batch_size(self) -> int:
        """The recipe's, however many devices share it, so that they train the same model."""
        return self.recipe.batch_size + -self.recipe.batch_size % self.devices.replicas

    @property
    def adapts(self) -> bool:
        """Whether the run must keep what its base model knows."""
        return self.base is not None and not self.new_head


def make_plan(
    dataset: Dataset,
    recipe: str | Recipe | None,
    base: StoredModel | None,
    new_head: bool,
    kind: InputKind | None,
) -> Plan:
    if isinstance(recipe, str):
        if recipe not in RECIPES:
            raise InputError(f"recipe must be one of {listed(RECIPES)}, not '{recipe}'")
        recipe = RECIPES[recipe]
    if kind not in (None, "ink", "pixels"):
        raise InputError(f"input must be 'ink' or 'pixels', not '{kind}'")
    if new_head and not base:
        raise InputError("--new-head needs --from, the model whose head is replaced")
    plan = (
        _from_base(dataset, base, recipe, new_head, kind)
        if base
        else _from_scratch(dataset, recipe, kind)
    )
    if plan.card.task == "character" and not plan.adapts:
        _check_classes(dataset.train)
    if dataset.test and dataset.test.labels:
        check_labels(dataset.test, plan.card)
    data = dataset.name + (
        f", from {base.preset or (base.card and base.card.data)}" if base else ""
    )
    credit = "; ".join(filter(None, [dataset.train.credit, plan.card.credit]))
    return replace(plan, card=replace(plan.card, data=data, credit=credit, accuracy={}))


def _from_scratch(dataset: Dataset, recipe: Recipe | None, kind: InputKind | None) -> Plan:
    frame, train = Frame(), dataset.train
    if recipe and recipe.name == "line":
        if kind == "pixels":
            raise InputError("the line recipe reads ink; leave out --input pixels")
        return Plan(recipe, Card(_symbols(train), "line", frame), (frame.size, frame.size, 1))
    labels = in_natural_order(train.required_labels())
    if kind is None:
        kind = input_kind(train)
        looks = "handwriting" if kind == "ink" else "ordinary pictures"
        log.info("Input: %s, since the images look like %s (--input overrides this)", kind, looks)
    else:
        log.info("Input: %s", kind)
    shape = (frame.size, frame.size, 1) if kind == "ink" else pixel_shape(train)
    recipe = recipe or RECIPES["resnet" if shape[2] == 3 else "default"]
    recipe = fitted(recipe, len(train), len(labels))
    # For want of data to calibrate on: label smoothing makes a model about this much too modest.
    temperature = 0.75 if recipe.label_smoothing else 1.0
    card = Card(
        labels,
        frame=frame if kind == "ink" else None,
        rejects=kind == "ink",
        temperature=temperature,
    )
    return Plan(recipe, card, shape)


def _from_base(
    dataset: Dataset,
    base: StoredModel,
    recipe: Recipe | None,
    new_head: bool,
    kind: InputKind | None,
) -> Plan:
    card = base.card
    if card is None or not (base.run or base.preset):
        raise InputError(f"{base.name}: --from takes a preset or a run folder")
    if recipe and not (recipe.name == "line" and card.task == "line"):
        raise InputError(f"--from keeps the network of {base.name}; leave out --recipe")
    if kind not in (None, card.input):
        raise InputError(f"{base.name} takes {card.input} input; leave out --input {kind}")
    is_line = card.task == "line"
    labels = (
        _symbols(dataset.train) if is_line else in_natural_order(dataset.train.required_labels())
    )
    new = [label for label in labels if label not in card.labels]
    if new_head or new:
        log.info(
            "Starting from %s with a new head%s",
            base.name,
            f", since it does not know {listed(new)}" if new else "",
        )
    elif is_line:
        log.info("Adapting %s to these lines", base.name)
    else:
        log.info(
            "Adapting %s and keeping all its %d labels (--new-head starts a new alphabet)",
            base.name,
            len(card.labels),
        )
        labels = card.labels
    if is_line and (lost := [f"'{symbol}'" for symbol in card.labels if symbol not in labels]):
        log.warning(
            "The labels never have %s, so the new model will not write that, even where it sees it",
            listed(lost),
        )
    new_head = new_head or bool(new)
    shape = tuple(base.load_keras().input_shape[1:])
    return Plan(
        fine_tuning(card.task, new_head), replace(card, labels=labels), shape, base, new_head
    )


def _symbols(examples: Examples) -> tuple[str, ...]:
    for index, label in enumerate(examples.required_labels()):
        if "|" in label:
            raise InputError(
                f"{examples.source}: the label of {examples.name(index)} has several lines, but "
                "training takes one line an image; cut the page into lines"
            )
        if any(unicodedata.bidirectional(symbol) in ("R", "AL") for symbol in label):
            raise InputError(
                f"{examples.source}: the label of {examples.name(index)} is in a right-to-left "
                "script, "
                "but line models read only from left to right"
            )
    return in_natural_order("".join(examples.required_labels()).replace(" ", ""))


def _check_classes(examples: Examples) -> None:
    counts = Counter(examples.required_labels())
    if len(counts) < 2:
        raise InputError(
            f"{examples.source}: every image has the label '{min(counts)}'; add a second class"
        )
    if lonely := [f"'{label}'" for label, count in counts.items() if count < 2]:
        hint = "; for whole numbers or words use --from numbers or --recipe line" * (
            len(lonely) > len(counts) / 2
        )
        raise InputError(
            f"{examples.source}: only one example of the class {listed(lonely, 5)}; add more or "
            f"remove the class{hint}"
        )
