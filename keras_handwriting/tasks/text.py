"""A string an image, read with CTC from the line's grey crop. The space is a symbol."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import keras
import numpy as np

from converters.parity import keras_logits
from edge import Card, InputError, Reading
from edge.imaging.arrays import Array
from edge.recognition.beam import UNKNOWN
from edge.recognition.grey_frame import PIXELS_PER_STEP
from edge.runtime.card import InputKind, TextFormat
from keras_handwriting import losses
from keras_handwriting.data import Examples
from keras_handwriting.data.batches import Batches
from keras_handwriting.data.examples import in_natural_order, listed
from keras_handwriting.data.samples import Samples
from keras_handwriting.recipes import RECIPES, Recipe, quick_muon, showing
from keras_handwriting.store.models import StoredModel
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing import lines
from keras_handwriting.synthetic.writing.strips import (
    Source,
    framed,
    repeating,
    steps_needed,
    strip_batches,
)
from keras_handwriting.tasks.differences import error_rate, words_right
from keras_handwriting.tasks.heads import with_outputs
from keras_handwriting.tasks.line import check_one_line_each
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.tasks.task import Task
from keras_handwriting.tasks.word_confidence import with_word_confidence

_STRIP = 640
_LONGEST = 200  # characters in a line to train on
_DOODLES = 300
_REPLAYED = 2000
_REPLAYED_SHARE, _DOODLED_SHARE = 0.35, 0.02  # of a batch's width
_MOST_CALIBRATED = 3000
log = logging.getLogger(__name__)

_ADAPTING = replace(
    RECIPES["text"], name="fine-tune", optimizer=quick_muon(0.0004, 0), epochs=showing(14_000)
)
_WITH_NEW_SYMBOLS = replace(_ADAPTING, optimizer=quick_muon(0.0008, 0))


class TextTask(Task):
    name = "text"
    is_classifier = False
    implied_recipes = ("line", "text")
    error_rates = ("character", "word")

    def owns(self, card: Card) -> bool:
        return card.text is not None

    def plan_new(self, train: Examples, recipe: Recipe | None, kind: InputKind | None) -> Plan:
        if kind:
            raise InputError(f"the text recipe reads grey crops; leave out --input {kind}")
        format = TextFormat()
        card = Card(_symbols(train), "line", text=format)
        return Plan(recipe or RECIPES["text"], card, (format.height, _STRIP, 1))

    def plan_from(self, train: Examples, base: StoredModel, card: Card, new_head: bool) -> Plan:
        symbols, shape = _symbols(train), base.input_shape()
        if new_head:
            log.info("Starting from %s with a new head", base.name)
            format = card.text and TextFormat(card.text.height, card.text.margin)
            card = replace(card, labels=symbols, text=format)
            return Plan(_WITH_NEW_SYMBOLS, card, shape, base, new_head=True)
        new = tuple(symbol for symbol in symbols if symbol not in card.labels)
        added = f", adding {listed(new, 30)}" if new else ""
        log.info("Adapting %s and keeping all its %d symbols%s", base.name, len(card.labels), added)
        recipe = _WITH_NEW_SYMBOLS if new else _ADAPTING
        return Plan(recipe, replace(card, labels=card.labels + new), shape, base)

    def check_labels(self, examples: Examples, card: Card) -> None:
        """A rare symbol that the model lacks is one more error, and no reason to stop."""
        counts = Counter("".join(map(self.comparable, examples.required_labels())))
        unknown = counts.keys() - {*card.labels, " ", "\n"}
        if 2 * sum(counts[symbol] for symbol in unknown) > counts.total():
            super().check_labels(examples, card)
        if unknown:
            symbols = listed(in_natural_order(unknown), 30)
            log.warning("%s: the model cannot write %s", examples.source, symbols)

    def outputs_needed(self, labels: Iterable[str]) -> set[str]:
        return set("".join(map(self.comparable, labels))) - {" ", "\n"}

    def usable(self, plan: Plan, examples: Examples) -> tuple[Samples, list[int]]:
        """Only lines that show ink, and are wide enough for their labels."""
        samples, kept = super().usable(plan, examples)
        roomy = [
            place
            for place, (tensor, label) in enumerate(
                zip(samples.tensors, samples.labels, strict=True)
            )
            if tensor.max() > 127 and tensor.shape[1] > PIXELS_PER_STEP * steps_needed(label) / 2
        ]
        return samples.take(roomy), [kept[place] for place in roomy]

    def replay(self, plan: Plan, base: StoredModel) -> Samples:
        return base.replay(_REPLAYED)

    def rejects(self, plan: Plan, train: Samples, replay: Samples, rng: Rng) -> list[Array]:
        format = plan.card.text or TextFormat()
        return [framed(lines.doodles(rng), format, rng) for _ in range(_DOODLES)]

    def batches(self, plan: Plan, material: Material) -> tuple[Batches, float]:
        doodles = Samples(material.noncharacters, [UNKNOWN] * len(material.noncharacters))
        others = [(material.replay, _REPLAYED_SHARE), (doodles, _DOODLED_SHARE)]
        others = [(samples, share) for samples, share in others if samples]
        own = 1 - sum(share for _, share in others)
        height, longest = plan.shape[0], max(map(len, material.train.labels))
        width = max(_STRIP, 10 * longest + -10 * longest % 32)
        count = max(plan.batch_size * _STRIP // width // plan.devices.replicas, 1)

        def lines_a_strip(samples: Samples) -> float:
            return width / float(np.mean([one.shape[1] + height / 2 for one in samples.tensors]))

        sources: dict[Source, float] = {
            repeating(samples.tensors, samples.labels, plan.recipe.augmentation): (
                share * lines_a_strip(samples)
            )
            for samples, share in [(material.train, own), *others]
        }
        shape = (count * plan.devices.replicas, height, width)
        per_batch = own * shape[0] * max(lines_a_strip(material.train), 1)
        return partial(strip_batches, sources, plan.card.labels, shape), per_batch

    def carry_over(self, plan: Plan, model: keras.Model, card: Card) -> keras.Model:
        if plan.card.labels == card.labels and plan.adapts:
            return model
        # A new symbol starts out as "unknown" does, since that is what the base model sees in it.
        known = {label: index for index, label in enumerate(card.labels)}
        known = known if plan.adapts else {" ": known[" "]}
        return with_outputs(model, [*(known.get(one, -2) for one in plan.card.labels), -2, -1])

    def loss(self, plan: Plan) -> Any:
        return losses.ctc

    def own_calibration(
        self, model: keras.Model, card: Card, validation: Samples, rejects: Sequence[Array]
    ) -> Card | None:
        real = validation.some(_MOST_CALIBRATED)
        rejects = list(rejects[: len(real) // 10])
        both = real + Samples(rejects, [""] * len(rejects))
        logits = keras_logits(model, both.tensors)
        return with_word_confidence(card, card.text or TextFormat(), logits, both.labels)

    def comparable(self, text: str) -> str:
        """A label may separate a page's lines with "|"."""
        return "\n".join(" ".join(line.split()) for line in text.replace("|", "\n").splitlines())

    def figures(self, readings: Sequence[Reading], labels: Sequence[str]) -> dict[str, Any]:
        truths = [self.comparable(label).split() for label in labels]
        texts = [reading.text.split() for reading in readings]
        accepted: list[bool] = []
        for reading, truth in zip(readings, truths, strict=True):
            words = [word for line in reading.lines for word in line.words]
            right = words_right([word.text for word in words], " ".join(truth))
            accepted += [one for one, word in zip(right, words, strict=True) if word.accepted]
        return {
            "character_error_rate": error_rate([*map("".join, truths)], [*map("".join, texts)]),
            "word_error_rate": error_rate(truths, texts),
            "accepted_words": len(accepted) / max(sum(map(len, truths)), 1),
            "accepted_word_accuracy": float(np.mean(accepted)) if accepted else None,
        }


def _symbols(examples: Examples) -> tuple[str, ...]:
    check_one_line_each(examples)
    labels = examples.required_labels()
    for index in (index for index, label in enumerate(labels) if len(label) > _LONGEST):
        raise InputError(
            f"{examples.source}: the label of {examples.name(index)} has {len(labels[index])} "
            f"characters, but a line may have {_LONGEST}; cut the image into shorter lines"
        )
    return in_natural_order(" ".join(["", *labels]).replace(UNKNOWN, ""))
