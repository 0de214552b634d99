"""Label every image of a data set, in the layout of a Kaggle submission."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from edge import InputError
from edge.outputs.files import replacing
from edge.outputs.printing import csv_row, spreadsheet_safe, verdict_cells
from edge.results import NO_INK
from keras_handwriting.data import load
from keras_handwriting.data.samples import prepare_all
from keras_handwriting.data.unreadable import readable
from keras_handwriting.metrics import measure
from keras_handwriting.store.models import find_model
from keras_handwriting.store.runs import check_output
from keras_handwriting.workflows.evaluate import opened

log = logging.getLogger(__name__)


class Counts(NamedTuple):
    rows: int
    unsure: int
    unreadable: int


def predict(model: str, data: str, out: Path) -> Counts:
    """Write the best guess for each image, and an empty one for a file that cannot be read."""
    check_output(out, ".csv", data)
    stored = find_model(model)
    if stored.card is None:
        raise InputError(f"{model}: has no model card; export it --to tflite first")
    dataset = load(data, labels="none")
    if dataset.test:
        log.info("%s: reading its test split, not its %d other images", data, len(dataset.train))
    given = dataset.held_out
    examples, unreadable = readable(given)
    needed = replace(stored, keras_file=None) if stored.tflite_file else stored
    card, shape, network, recognizer = opened(needed, examples)
    images = prepare_all(examples, card, shape)
    readings = list(measure(card, images, [], network, recognizer).readings)
    unsure = sum(not reading.accepted for reading in readings)
    for index in unreadable:
        readings.insert(index, NO_INK)

    marks = ["confidence", "accepted"] if given.are_files else []  # Kaggle takes just two columns
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        print(csv_row(["ImageId", "Label", *marks]), file=file)
        for index, reading in enumerate(readings):
            texts = map(spreadsheet_safe, (given.name(index), reading.text))
            print(csv_row([*texts, *map(verdict_cells(reading).get, marks)]), file=file)
    return Counts(len(readings), unsure, len(unreadable))
