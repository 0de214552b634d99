"""How well a model reads labelled images: as `edge` reads them, and as metrics for Keras."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import keras
import numpy as np

from converters.parity import keras_readings
from edge import Card, Reading, Recognizer
from edge.imaging.arrays import Array
from edge.recognition.reader import Prepared
from keras_handwriting.error_rates import CharacterErrorRate as CharacterErrorRate
from keras_handwriting.error_rates import WordErrorRate as WordErrorRate
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.task import Task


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
    unreadable: Sequence[str] = ()  # the names of images that were left out

    def with_int8(self, recognizer: Recognizer) -> "Evaluation":
        return replace(self, int8=[recognizer.read_prepared(image) for image in self.images])

    @property
    def task(self) -> Task:
        return task_of(self.card)

    @property
    def readings(self) -> Sequence[Reading]:
        return self.int8 or self.floats or ()

    @cached_property
    def right(self) -> Array:
        return self.task.are_right(self.readings, self.labels)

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
            and float(self.task.are_right(self.floats, self.labels).mean()),
            "accepted": float(accepted.mean()),
            "accepted_accuracy": float(self.right[accepted].mean()) if accepted.any() else None,
        }
        return figures | self.task.figures(self.readings, self.labels)


def measure(
    card: Card,
    images: Sequence[Prepared],
    labels: Sequence[str],
    model: keras.Model | None,
    recognizer: Recognizer | None,
    names: Sequence[str] | None = None,
) -> Evaluation:
    floats = None if model is None else keras_readings(model, card, images)
    evaluation = Evaluation(card, images, labels, None, floats, model, names)
    return evaluation.with_int8(recognizer) if recognizer else evaluation


def per_class(
    truths: Sequence[str], texts: Sequence[str], labels: Sequence[str]
) -> tuple[Array, Array]:
    """The confusion matrix of `labels`, and a row of precision, recall, F1 and count for each."""
    pairs = Counter(zip(truths, texts, strict=True))
    matrix = np.array([[pairs[truth, text] for text in labels] for truth in labels])
    # Not the matrix's sums, which leave out the images without ink.
    due, given = (
        np.array([seen[label] for label in labels]) for seen in map(Counter, (truths, texts))
    )
    totals = np.stack([given, due, (given + due) / 2], axis=1)
    scores = matrix.diagonal()[:, None] / np.where(totals, totals, 1)
    return matrix, np.column_stack([scores, due])
