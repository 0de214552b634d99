"""The main job: data in, a run folder with a verified int8 model out."""

import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras

from converters import tflite
from edge import InputError
from edge.runtime.card import InputKind
from keras_handwriting import devices
from keras_handwriting.data import DataSource
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.samples import prepare_all
from keras_handwriting.recipes import Recipe
from keras_handwriting.store import runs
from keras_handwriting.store.copies import copy_weights
from keras_handwriting.store.models import ModelSource
from keras_handwriting.store.runs import Run
from keras_handwriting.store.settings import (
    VERSION,
    check_unchanged,
    digest_of,
    resumed_options,
    storable,
)
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.training.chance import shortfall
from keras_handwriting.training.choosing import chosen_by
from keras_handwriting.training.course import train_model
from keras_handwriting.training.material import gather
from keras_handwriting.training.networks import with_input
from keras_handwriting.workflows.delivery import TestSplit, deliver

log = logging.getLogger(__name__)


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
    distribute: bool = False,
    model: keras.Model | None = None,
    callbacks: Sequence[keras.callbacks.Callback] | None = None,
    text: PathLike | None = None,
) -> Run:
    """Train, calibrate, export and report, as the `train` command does.

        run = kh.fit("my-letters/", out="runs/letters")
        run = kh.fit((x_train, y_train), test=(x_test, y_test), recipe="convnet")

    `data` defaults to "mnist-sample" and `seed` to 0. `base` is the command's `--from`; `labels`
    and `rename` are those of `kh.data.load`. With `resume`, options left out keep their old values.
    With `distribute` across hosts, every process returns the run that the first one wrote.
    `model` is a network of your own, which takes the recipe's place and ends up trained. Keras
    `callbacks` are called as by `model.fit`. `text` is a file whose words are composed from
    single letters, for the recipe "line".
    """
    arguments = {
        "data": data, "test": test, "recipe": recipe, "base": base, "new_head": new_head or None,
        "input": input, "epochs": epochs, "seed": seed, "labels": labels, "rename": rename,
        "model": model, "text": text,
    }  # fmt: skip
    given: dict[str, Any] = {key: value for key, value in arguments.items() if value is not None}
    team = devices.choose(distribute)
    options: dict[str, Any] = {"data": "mnist-sample", "seed": 0} | given
    run = None
    with team.together():
        if team.is_first_process and resume:
            run = runs.unfinished(out, storable(given))
            options = resumed_options(run, given)
        elif team.is_first_process and out:
            runs.check_free(out)
        name, plan, material, test_split = _prepare(options)
    plan, digest = replace(plan, devices=team, callbacks=callbacks or ()), digest_of(material.train)
    if len(set(team.gather(f"{digest} {plan.recipe.name} {plan.epochs} {plan.seed}".encode()))) > 1:
        raise InputError("the processes differ in their data or options; give each the same")

    settings = {
        "options": storable(options),
        "backend": keras.backend.backend(),
        "data": digest,
        "version": VERSION,
    }
    with ExitStack() as claim:
        with team.together():
            if team.is_first_process:
                run = run or Run(Path(out) if out else runs.next_free(name))
                claim.enter_context(runs.claimed(run))
                _start(run, settings, resume)
        run = Run(Path(os.fsdecode(team.gather(os.fsencode(run.path) if run else b"")[0])))
        try:
            with team.together():
                if team.is_first_process:
                    trained = _train_and_deliver(run, plan, material, test_split)
                else:
                    trained, _ = train_model(plan, material, checkpoint=None)
        except KeyboardInterrupt:
            log.warning(
                "Stopped. To carry on from the last finished epoch, add: --resume --out %s",
                run.path,
            )
            raise
    if model is not None:
        copy_weights(trained, with_input(model, plan.shape))
    return run


def _start(run: Run, settings: dict[str, Any], resume: bool) -> None:
    """The folder is checked again, since another run may have used it while the data was read."""
    if resume:
        check_unchanged(runs.unfinished(run.path, {}), settings)
    else:
        runs.check_free(run.path)
        run.write("settings.json", settings)


def _train_and_deliver(
    run: Run, plan: Plan, material: Material, test: TestSplit | None
) -> keras.Model:
    with tflite.converter() as convert:
        model, history = train_model(plan, material, run.checkpoint_file)
        if problem := shortfall(model, plan.card, material):
            run.discard()
            raise InputError(f"{run.path}: no model was written, since {problem}")
        deliver(run, plan, material, model, history, convert, test)
    return model


def _prepare(options: dict[str, Any]) -> tuple[str, Plan, Material, TestSplit | None]:
    """The data's name, and all that training needs. Bad input shows here, before any is written."""
    dataset, plan = chosen_by(options)
    material = gather(plan, dataset.train)
    test_split = None
    if dataset.test and (dataset.test.labels or "test" in options):
        labels = dataset.test.required_labels()
        images = prepare_all(dataset.test, plan.card, plan.shape)
        test_split = TestSplit(images, labels, dataset.test.names)
    return dataset.name, plan, material, test_split
