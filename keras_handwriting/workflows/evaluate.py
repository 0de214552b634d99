"""Measure a stored model on labelled data."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import keras

from edge import Card, Recognizer
from edge.runtime.card import InputKind
from keras_handwriting.data import DataSource, Examples, load
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.samples import prepare_all
from keras_handwriting.data.unreadable import readable
from keras_handwriting.metrics import Evaluation, measure
from keras_handwriting.store.foreign import adopt
from keras_handwriting.store.models import ModelSource, StoredModel, find_model
from keras_handwriting.tasks import reads_lines, task_of

log = logging.getLogger(__name__)


def evaluate(
    model: ModelSource,
    data: DataSource,
    *,
    labels: PathLike | None = None,
    rename: PathLike | None = None,
    input_scale: str | None = None,
    label_order: Sequence[str] | None = None,
    input: InputKind | None = None,
) -> Evaluation:
    """Measure a preset, a run or a model file on the test split of `data`, or else on all of it.

        kh.evaluate("digits", "mnist-sample").accuracy

    `input_scale`, `label_order` and `input` describe a model without a card, as for `kh.export`.
    """
    stored = find_model(model)
    dataset = load(data, labels=labels, rename=rename, lines=reads_lines(stored.card))
    examples = dataset.held_out
    if dataset.test and not examples.labels:
        log.warning("%s has no labels, so this measures %s", examples.source, dataset.train.source)
        examples = dataset.train
    card, shape, network, recognizer = opened(stored, examples, input_scale, label_order, input)
    task_of(card).check_labels(examples, card)
    good, unreadable = readable(examples)
    images = prepare_all(good, card, shape)
    evaluation = measure(card, images, good.required_labels(), network, recognizer, good.names)
    return replace(evaluation, unreadable=list(map(examples.name, unreadable)))


def opened(
    stored: StoredModel,
    examples: Examples,
    input_scale: str | None = None,
    label_order: Sequence[str] | None = None,
    kind: InputKind | None = None,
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
    network, card = adopt(stored, examples, input_scale, label_order, kind)
    return card, network.input_shape[1:], network, None
