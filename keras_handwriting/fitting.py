"""The main job: data in, a run folder with a verified int8 model out."""

import hashlib
import logging
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras

from converters import tflite
from converters.files import replacing
from edge import InputError, Recognizer
from edge.card import InputKind, with_card
from edge.preprocessing import Prepared
from edge.recognizer import PRESETS
from keras_handwriting import runs
from keras_handwriting.data import DataSource, Examples, load
from keras_handwriting.data.label_paths import SCHEMES
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.named import LOADERS
from keras_handwriting.data.splits import balanced
from keras_handwriting.evaluation import measure
from keras_handwriting.exporting import RANGE_SAMPLES
from keras_handwriting.frames import Samples, prepare_all
from keras_handwriting.planning import Plan, make_plan
from keras_handwriting.recipes import Recipe
from keras_handwriting.report import write_report
from keras_handwriting.runs import Run
from keras_handwriting.stored import ModelSource, find_model
from keras_handwriting.training.calibration import calibrated
from keras_handwriting.training.course import Material, train_model
from keras_handwriting.training.material import gather

_STORED_SAMPLES = 3000
_IN_MEMORY = "(given in Python)"
# The options that take a path, each with the names that it takes as well.
_NAMES = {
    "data": (*LOADERS,),
    "test": (*LOADERS,),
    "base": PRESETS,
    "labels": SCHEMES,
    "rename": (),
}
log = logging.getLogger(__name__)

TestSplit = tuple[Examples, list[Prepared]]


def fit(
    data: DataSource | None = None,
    *,
    test: DataSource | None = None,
    recipe: str | Recipe | None = None,
    base: ModelSource | None = None,
    new_head: bool = False,
    input: InputKind | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    labels: PathLike | None = None,
    rename: PathLike | None = None,
    out: PathLike | None = None,
    resume: bool = False,
) -> Run:
    """Train, calibrate, export and report, as the `train` command does.

        run = kh.fit("my-letters/", out="runs/letters")
        run = kh.fit((x_train, y_train), test=(x_test, y_test), recipe="convnet")

    `data` defaults to "mnist-sample" and `seed` to 0. `base` is the command's `--from`; `labels`
    and `rename` are those of `kh.data.load`. With `resume`, options left out keep their old values.
    """
    arguments = {
        "data": data, "test": test, "recipe": recipe, "base": base, "new_head": new_head or None,
        "input": input, "epochs": epochs, "seed": seed, "labels": labels, "rename": rename,
    }  # fmt: skip
    given: dict[str, Any] = {key: value for key, value in arguments.items() if value is not None}
    options: dict[str, Any] = {"data": "mnist-sample", "seed": 0} | given
    run = None
    if resume:
        run = runs.unfinished(out, _storable(given))
        options = run.settings["options"] | given
        if missing := [
            key for key, value in options.items() if isinstance(value, str) and value == _IN_MEMORY
        ]:
            raise InputError(
                f"{run.path}: its {missing[0]} was given in Python; pass it to kh.fit again"
            )
    elif out:
        runs.check_free(out)
    if options.get("epochs", 1) < 1 or not 0 <= options["seed"] < 2**32:
        raise InputError("--epochs must be at least 1, and --seed from 0 to 4294967295")

    stored = find_model(options["base"]) if "base" in options else None
    dataset = load(
        options["data"], options.get("test"), options.get("labels"), options.get("rename")
    )
    plan = make_plan(
        dataset, options.get("recipe"), stored, "new_head" in options, options.get("input")
    )
    plan = replace(plan, epochs=options.get("epochs"), seed=options["seed"])
    material = gather(plan, dataset.train)
    test_split = None
    if dataset.test and (dataset.test.labels or "test" in options):
        dataset.test.required_labels()
        test_split = dataset.test, list(prepare_all(dataset.test, plan.card, plan.shape))

    settings = {
        "options": _storable(options),
        "backend": keras.backend.backend(),
        "data": _digest(material.train),
    }
    if run is None:
        run = Run(Path(out) if out else runs.next_free(dataset.name))
        run.write("settings.json", settings)
    elif changed := [key for key in ("backend", "data") if run.settings[key] != settings[key]]:
        raise InputError(
            f"{run.path}: the {changed[0]} is not the one that it was started with; start a new run"
        )
    try:
        complete(run, plan, material, test_split)
    except KeyboardInterrupt:
        log.warning(
            "Stopped. To carry on from the last finished epoch, add: --resume --out %s", run.path
        )
        raise
    return run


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


def _storable(options: dict[str, Any]) -> dict[str, Any]:
    """Paths are made absolute, so that a run resumes however they are spelled."""

    def stored(key: str, value: Any) -> Any:
        if not isinstance(value, str | int | os.PathLike):
            return _IN_MEMORY
        if isinstance(value, int) or key not in _NAMES or value in _NAMES[key]:
            return value
        return os.path.abspath(value)

    return {key: stored(key, value) for key, value in options.items()}


def _digest(samples: Samples) -> str:
    digest = hashlib.sha256("\n".join(samples.labels).encode())
    for tensor in samples.tensors:
        digest.update(tensor.tobytes())
    return digest.hexdigest()
