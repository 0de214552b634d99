"""Fill a run's folder: train, calibrate, export, measure and report."""

import logging
import shutil
from dataclasses import replace

import keras

from converters import tflite
from converters.files import replacing
from edge import InputError, Recognizer
from edge.recognition.reader import Prepared
from edge.runtime.card import with_card
from keras_handwriting.data import Examples
from keras_handwriting.data.samples import Samples
from keras_handwriting.data.splits import balanced
from keras_handwriting.report import write_report
from keras_handwriting.store.runs import Run
from keras_handwriting.training.calibration import calibrated
from keras_handwriting.training.course import Material, train_model
from keras_handwriting.training.planning import Plan
from keras_handwriting.workflows.evaluate import measure
from keras_handwriting.workflows.export import RANGE_SAMPLES

_STORED_SAMPLES = 3000
log = logging.getLogger(__name__)

TestSplit = tuple[Examples, list[Prepared]]


def complete(run: Run, plan: Plan, material: Material, test: TestSplit | None) -> None:
    """Fill the run's folder. The test split is only measured, after everything is decided."""
    model, history = train_model(plan, material, run.checkpoint_file)
    validation = material.validation
    card = calibrated(model, plan.card, validation, material.held_noncharacters)
    typical = _spread(material.train) + _spread(material.replay)
    with replacing(run.keras_file) as scratch:
        model.save(scratch)
    run.write("card.json", card.to_json())
    run.write_samples(train=typical, validation=_spread(validation))

    log.info("Exporting to int8 and checking the file")
    rejects = material.noncharacters[: RANGE_SAMPLES // 10]
    ranges = Samples(rejects, [""] * len(rejects)) + typical
    # A few validation images would not show a loss on the labels that a base model knew.
    checked = validation + material.replay.take(balanced(material.replay.labels, 500))
    try:
        content = tflite.convert(
            model, card, ranges.stacked(RANGE_SAMPLES), checked.prepared(), checked.labels
        )
    except InputError as error:
        raise type(error)(f"{run.path}: {error}; model.keras is kept") from error
    recognizer = Recognizer(with_card(content, card))
    if test:
        evaluation = measure(
            card, test[1], test[0].required_labels(), model, recognizer, test[0].names
        )
    else:
        evaluation = measure(card, validation.prepared(), validation.labels, model, recognizer)
    figures = {"split": "test" if test else "validation"} | evaluation.figures()
    card = replace(card, accuracy=figures)
    tflite.write(content, card, run.tflite_file)
    run.write("card.json", card.to_json())

    metrics = figures | {
        "backend": keras.backend.backend(),
        "recipe": plan.recipe.name,
        "input": card.input,
        "parameters": model.count_params(),
        "train_seconds": round(sum(epoch["seconds"] for epoch in history), 1),
        "tflite_bytes": run.tflite_file.stat().st_size,
        "history": history,
    }
    write_report(run.report_file, run.path.resolve().name, evaluation, metrics, typical)
    run.write("metrics.json", metrics)
    run.checkpoint_file.unlink()
    for leftover in run.path.glob(".partial-*"):
        shutil.rmtree(leftover)


def _spread(samples: Samples) -> Samples:
    return samples.take(balanced(samples.labels, _STORED_SAMPLES))
