"""A string an image, read with CTC from the line's framed ink. Spaces are not symbols."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import keras
import numpy as np

from edge import Card, InputError, Reading
from edge.imaging.arrays import Array
from edge.recognition.beam import UNKNOWN
from edge.recognition.direction import is_right_to_left
from edge.recognition.frames import frame_line
from edge.recognition.grey_frame import PIXELS_PER_STEP
from edge.runtime.card import Frame, InputKind
from keras_handwriting import losses
from keras_handwriting.data import Examples
from keras_handwriting.data.batches import Batches
from keras_handwriting.data.examples import in_natural_order, listed
from keras_handwriting.data.samples import Samples
from keras_handwriting.recipes import RECIPES, Recipe, muon, showing
from keras_handwriting.store.models import StoredModel
from keras_handwriting.synthetic import glyphs, pen
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.strips import steps_needed
from keras_handwriting.tasks.differences import error_rate
from keras_handwriting.tasks.heads import needs_new_head, with_new_head, with_outputs
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.tasks.strips import strip_batches, strip_width
from keras_handwriting.tasks.task import Task

_SCRIBBLES = 600
_PUNCTUATION = ".,-"
log = logging.getLogger(__name__)

_FINE_TUNING = replace(
    RECIPES["line"], name="fine-tune", optimizer=muon(0.0015), epochs=showing(45_000)
)


class LineTask(Task):
    name = "line"
    is_classifier = False
    implied_recipes = ("line",)
    error_rates = ("character",)

    def plan_new(self, train: Examples, recipe: Recipe | None, kind: InputKind | None) -> Plan:
        if kind == "pixels":
            raise InputError("the line recipe reads ink; leave out --input pixels")
        frame = Frame()
        card = Card(_symbols(train), "line", frame)
        return Plan(recipe or RECIPES["line"], card, (frame.size, frame.size, 1))

    def plan_from(self, train: Examples, base: StoredModel, card: Card, new_head: bool) -> Plan:
        labels = _symbols(train)
        new_head = needs_new_head(base, card, labels, new_head)
        if not new_head:
            log.info("Adapting %s to these lines", base.name)
        if lost := [f"'{symbol}'" for symbol in card.labels if symbol not in labels]:
            log.warning(
                "The labels never have %s, so the new model will not write that, even where it "
                "sees it",
                listed(lost),
            )
        return Plan(_FINE_TUNING, replace(card, labels=labels), base.input_shape(), base, new_head)

    def outputs_needed(self, labels: Iterable[str]) -> set[str]:
        return set("".join(map(self.comparable, labels))) - {"\n"}

    def usable(self, plan: Plan, examples: Examples) -> tuple[Samples, list[int]]:
        """Only lines that show ink, and are wide enough for their labels."""
        samples, kept = super().usable(plan, examples)
        labels = [label.replace(" ", "") for label in samples.labels]
        roomy = [
            place
            for place, (tensor, label) in enumerate(zip(samples.tensors, labels, strict=True))
            if tensor.any() and tensor.shape[1] > PIXELS_PER_STEP * (steps_needed(label) + 1)
        ]
        return Samples(samples.tensors, labels).take(roomy), [kept[place] for place in roomy]

    def replay(self, plan: Plan, base: StoredModel) -> Samples:
        """Punctuation that the new labels lack is passed over; other lost symbols are unknown."""
        samples = super().replay(plan, base)
        dropped = {ord(symbol): None for symbol in _PUNCTUATION if symbol not in plan.card.labels}
        return Samples(samples.tensors, [label.translate(dropped) for label in samples.labels])

    def rejects(self, plan: Plan, train: Samples, replay: Samples, rng: Rng) -> list[Array]:
        if replay or plan.card.frame is None:
            return []
        return [
            frame_line(pen.draw_alone(glyphs.scribble(rng), rng), plan.card.frame)[..., None]
            for _ in range(_SCRIBBLES)
        ]

    def batches(self, plan: Plan, material: Material) -> tuple[Batches, float]:
        strips = plan.batch_size
        pools = []
        if material.replay:
            pools.append((material.replay, strips // 2))
        if material.noncharacters:
            pools.append(
                (Samples(material.noncharacters, [UNKNOWN] * len(material.noncharacters)), 1)
            )
        own = strips - sum(count for _, count in pools)
        pools.append((material.train, own))
        usual = float(np.mean([tensor.shape[1] for tensor in material.train.tensors]))
        per_strip = max(0.85 * strip_width([pool for pool, _ in pools]) / usual, 1)
        return partial(strip_batches, pools, plan.card, plan.recipe.augmentation), own * per_strip

    def carry_over(self, plan: Plan, model: keras.Model, card: Card) -> keras.Model:
        if plan.adapts and plan.card.labels == card.labels:
            return model
        if plan.adapts:  # a model that loses symbols keeps the rest, unknown and blank too
            return with_outputs(model, [*map(card.labels.index, plan.card.labels), -2, -1])
        return with_new_head(model, plan.card.outputs)

    def loss(self, plan: Plan) -> Any:
        return losses.ctc

    def comparable(self, text: str) -> str:
        """Spaces aside. A label may separate a page's lines with "|"."""
        return text.replace(" ", "").replace("|", "\n")

    def figures(self, readings: Sequence[Reading], labels: Sequence[str]) -> dict[str, float]:
        truths = [self.comparable(label) for label in labels]
        texts = [self.comparable(reading.text) for reading in readings]
        return {"character_error_rate": error_rate(truths, texts)}


def _symbols(examples: Examples) -> tuple[str, ...]:
    check_one_line_each(examples)
    if any(map(is_right_to_left, examples.required_labels())):
        raise InputError(
            f"{examples.source}: has right-to-left labels, which a model of numbers cannot "
            "learn; use --recipe line"
        )
    return in_natural_order("".join(examples.required_labels()).replace(" ", ""))


def check_one_line_each(examples: Examples) -> None:
    for index, label in enumerate(examples.required_labels()):
        if "|" in label:
            raise InputError(
                f"{examples.source}: the label of {examples.name(index)} has several lines, but "
                "training takes one line an image; cut the page into lines"
            )
