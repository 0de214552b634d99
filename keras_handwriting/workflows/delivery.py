"""From a trained model to its run's folder: the card, the checked int8 file and the report."""

import logging
from typing import NamedTuple

import keras

from converters import tflite
from edge import InputError, Recognizer
from edge.outputs.files import replacing
from edge.recognition.reader import Prepared
from keras_handwriting.data.samples import Samples
from keras_handwriting.metrics import Evaluation, measure
from keras_handwriting.report.page import write_report
from keras_handwriting.store.runs import Run
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.training.calibration import calibrated, calibration_note
from keras_handwriting.training.course import train_model
from keras_handwriting.training.familiarity import with_familiar
from keras_handwriting.training.loop import Epoch
from keras_handwriting.workflows.checks import RANGE_SAMPLES, check_on

_STORED_SAMPLES = 3000
_CHECKED_REPLAY = 500
log = logging.getLogger(__name__)


class TestSplit(NamedTuple):
    images: list[Prepared]
    labels: list[str]
    names: list[str] | None = None


def complete(run: Run, plan: Plan, material: Material) -> None:
    with tflite.converter() as convert:
        deliver(run, plan, material, *train_model(plan, material, run.checkpoint_file), convert)


def deliver(
    run: Run,
    plan: Plan,
    material: Material,
    model: keras.Model,
    history: list[Epoch],
    convert: tflite.Converter,
    test: TestSplit | None = None,
) -> None:
    """Fill the run's folder. The test split is only measured, after everything is decided."""
    validation, kept = material.validation, material.held_replay
    typical = material.train.spread(_STORED_SAMPLES) + material.replay.spread(_STORED_SAMPLES)
    rejects = material.noncharacters[: RANGE_SAMPLES // 10]
    ranges = Samples(rejects, [""] * len(rejects)) + typical
    log.info("Exporting to int8 and checking the file")
    converted = convert(model, ranges.stacked(RANGE_SAMPLES))
    card = calibrated(model, plan.card, validation, material.held_noncharacters)
    card = with_familiar(card, typical)
    with replacing(run.keras_file) as scratch:
        model.save(scratch)
    run.write("card.json", card.to_json())
    run.write_samples(train=typical, validation=(validation or kept).spread(_STORED_SAMPLES))

    own = validation or material.train
    split = "test" if test else "validation" if validation else "training"
    images, labels, names = test or TestSplit(own.prepared(), own.labels)
    evaluation = measure(card, images, labels, model, None, names)

    def in_int8(recognizer: Recognizer) -> Evaluation:
        nonlocal evaluation
        return (evaluation := evaluation.with_int8(recognizer))

    # A few validation images would not show a loss on the labels that a base model knew.
    checked = validation + material.replay.spread(_CHECKED_REPLAY)
    check = check_on(card, ranges, checked, split, in_int8)
    try:
        card = tflite.write(model, card, check, run.tflite_file, converted())
    except InputError as error:
        raise type(error)(f"{run.path}: {error}; model.keras is kept") from error
    run.write("card.json", card.to_json())

    metrics = card.accuracy | {
        "backend": keras.backend.backend(),
        "recipe": plan.recipe.name,
        "input": card.input,
        "parameters": model.count_params(),
        "train_seconds": round(sum(epoch["seconds"] for epoch in history), 1),
        "tflite_bytes": run.tflite_file.stat().st_size,
        "calibration_note": calibration_note(card, len(validation)),
        "history": history,
    }
    if kept:
        replayed = measure(card, kept.prepared(), kept.labels, None, run.recognizer())
        metrics["replayed"] = {"count": len(kept), "accuracy": replayed.accuracy}
    write_report(run.report_file, run.path.resolve().name, evaluation, metrics, material.train)
    run.finish(metrics)
