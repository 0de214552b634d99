"""Measure a model on labelled data, as `edge` reads it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import keras
import numpy as np
from rapidfuzz.distance import Levenshtein

from converters.parity import comparable, correct, keras_readings
from edge import Card, InputError, Reading, Recognizer
from edge.imaging.arrays import Array
from edge.recognition.reader import Prepared
from keras_handwriting.data import DataSource, Examples, load
from keras_handwriting.data.examples import in_natural_order, listed
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.samples import prepare_all
from keras_handwriting.store.foreign import adopt
from keras_handwriting.store.models import ModelSource, StoredModel, find_model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    """One model's readings of labelled images: from its int8 file, its Keras model, or both."""

    card: Card
    images: Sequence[Prepared]
    labels: Sequence[str]
    int8: Sequence[Reading] | None
    floats: Sequence[Reading] | None
    model: keras.Model | None = None
    names: Sequence[str] | None = None

    @property
    def readings(self) -> Sequence[Reading]:
        return self.int8 or self.floats or ()

    @cached_property
    def right(self) -> Array:
        return correct(self.readings, self.labels, self.card)

    @property
    def accuracy(self) -> float:
        """The share of best guesses that are right, accepted or not; for lines, exact matches."""
        return float(self.right.mean())

    def figures(self) -> dict[str, Any]:
        accepted = np.array([reading.accepted for reading in self.readings])
        figures: dict[str, Any] = {
            "count": len(self.labels),
            "accuracy": self.accuracy,
            "int8_accuracy": self.accuracy if self.int8 else None,
            "float_accuracy": self.floats
            and float(correct(self.floats, self.labels, self.card).mean()),
            "accepted": float(accepted.mean()),
            "accepted_accuracy": float(self.right[accepted].mean()) if accepted.any() else None,
        }
        if self.card.task == "line":
            truths = [comparable(label, self.card) for label in self.labels]
            texts = [comparable(reading.text, self.card) for reading in self.readings]
            edits = sum(map(Levenshtein.distance, truths, texts))
            figures["character_error_rate"] = edits / sum(map(len, truths))
        return figures


def evaluate(
    model: ModelSource,
    data: DataSource,
    *,
    labels: PathLike | None = None,
    rename: PathLike | None = None,
    input_scale: str | None = None,
    label_order: Sequence[str] | None = None,
) -> Evaluation:
    """Measure a preset, a run or a model file on the test split of `data`, or else on all of it.

        kh.evaluate("digits", "mnist-sample").accuracy

    `input_scale` ("0..1", "0..255" or "-1..1") and `label_order` describe a model without a card.
    """
    stored = find_model(model)
    dataset = load(data, labels=labels, rename=rename)
    examples = dataset.held_out
    if dataset.test and not examples.labels:
        log.warning("%s has no labels, so this measures %s", examples.source, dataset.train.source)
        examples = dataset.train
    card, shape, network, recognizer = opened(stored, examples, input_scale, label_order)
    check_labels(examples, card)
    images = list(prepare_all(examples, card, shape))
    return measure(card, images, examples.required_labels(), network, recognizer, examples.names)


def opened(
    stored: StoredModel,
    examples: Examples,
    input_scale: str | None = None,
    label_order: Sequence[str] | None = None,
) -> tuple[Card, tuple[int, ...], keras.Model | None, Recognizer | None]:
    """The card, the input shape, and whichever of the float and int8 models exist."""
    if stored.tflite_file:
        recognizer = Recognizer(stored.tflite_file)
        return (
            recognizer.card,
            recognizer.input_shape,
            stored.keras_file and stored.load_keras(),
            recognizer,
        )
    network, card = adopt(stored, examples, input_scale, label_order)
    return card, network.input_shape[1:], network, None


def measure(
    card: Card,
    images: Sequence[Prepared],
    labels: Sequence[str],
    model: keras.Model | None,
    recognizer: Recognizer | None,
    names: Sequence[str] | None = None,
) -> Evaluation:
    int8 = [recognizer.read_prepared(image) for image in images] if recognizer else None
    floats = None if model is None else keras_readings(model, card, images)
    return Evaluation(card, images, labels, int8, floats, model, names)


def check_labels(examples: Examples, card: Card) -> None:
    """Refuse data with labels that the model cannot give."""
    found = set(examples.required_labels())
    if card.task == "line":
        found = set("".join(comparable(label, card) for label in found)) - {"\n"}
    if unknown := found - set(card.labels):
        raise InputError(
            f"{examples.source}: has labels that the model does not know: "
            f"{listed(in_natural_order(unknown), 30)}. "
            f"The model knows {listed(card.labels, 30)}. Remove those images, or map the labels "
            "with --rename TABLE"
        )
