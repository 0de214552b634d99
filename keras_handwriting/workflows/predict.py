"""Label every image of a data set, in the layout of a Kaggle submission."""

import csv
from dataclasses import replace
from pathlib import Path

from converters.files import replacing
from edge import InputError
from edge.outputs.printing import spreadsheet_safe
from keras_handwriting.data import load
from keras_handwriting.data.samples import prepare_all
from keras_handwriting.metrics import measure
from keras_handwriting.store.models import find_model
from keras_handwriting.store.runs import check_output
from keras_handwriting.workflows.evaluate import opened


def predict(model: str, data: str, out: Path) -> tuple[int, int]:
    """Write the best guess for each image. Returns how many there are, and how many are unsure."""
    check_output(out, ".csv", data)
    stored = find_model(model)
    if stored.card is None:
        raise InputError(f"{model}: has no model card; export it --to tflite first")
    examples = load(data, labels="none").held_out
    needed = replace(stored, keras_file=None) if stored.tflite_file else stored
    card, shape, network, recognizer = opened(needed, examples)
    images = list(prepare_all(examples, card, shape))
    readings = measure(card, images, [], network, recognizer).readings
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["ImageId", "Label"])
        for index, reading in enumerate(readings):
            table.writerow([spreadsheet_safe(examples.name(index)), spreadsheet_safe(reading.text)])
    return len(readings), sum(not reading.accepted for reading in readings)
