"""The main job: data in, a run folder with a verified int8 model out."""

import hashlib
import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras

from edge import InputError
from edge.recognizer import PRESETS
from edge.runtime.card import InputKind
from keras_handwriting import devices
from keras_handwriting.completing import TestSplit, complete
from keras_handwriting.data import DataSource, load
from keras_handwriting.data.formats.label_paths import SCHEMES
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.named import LOADERS
from keras_handwriting.data.samples import Samples, prepare_all
from keras_handwriting.recipes import Recipe
from keras_handwriting.store import runs
from keras_handwriting.store.models import ModelSource, find_model
from keras_handwriting.store.runs import Run
from keras_handwriting.training.course import Material, train_model
from keras_handwriting.training.material import gather
from keras_handwriting.training.planning import Plan, make_plan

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
) -> Run:
    """Train, calibrate, export and report, as the `train` command does.

        run = kh.fit("my-letters/", out="runs/letters")
        run = kh.fit((x_train, y_train), test=(x_test, y_test), recipe="convnet")

    `data` defaults to "mnist-sample" and `seed` to 0. `base` is the command's `--from`; `labels`
    and `rename` are those of `kh.data.load`. With `resume`, options left out keep their old values.
    With `distribute` across hosts, every process returns the run that the first one wrote.
    """
    arguments = {
        "data": data, "test": test, "recipe": recipe, "base": base, "new_head": new_head or None,
        "input": input, "epochs": epochs, "seed": seed, "labels": labels, "rename": rename,
    }  # fmt: skip
    given: dict[str, Any] = {key: value for key, value in arguments.items() if value is not None}
    team = devices.choose(distribute)
    options: dict[str, Any] = {"data": "mnist-sample", "seed": 0} | given
    run = None
    with team.together():
        if team.is_first_process and resume:
            run = runs.unfinished(out, _storable(given))
            options = _resumed(run, given)
        elif team.is_first_process and out:
            runs.check_free(out)
        name, plan, material, test_split = _prepare(options)
    plan, digest = replace(plan, devices=team), _digest(material.train)
    if len(set(team.gather(f"{digest} {plan.recipe.name} {plan.epochs} {plan.seed}".encode()))) > 1:
        raise InputError("the processes differ in their data or options; give each the same")

    settings = {"options": _storable(options), "backend": keras.backend.backend(), "data": digest}
    with team.together():
        if run:
            _check_unchanged(run, settings)
        elif team.is_first_process:
            run = Run(Path(out) if out else runs.next_free(name))
            run.write("settings.json", settings)
    run = Run(Path(os.fsdecode(team.gather(os.fsencode(run.path) if run else b"")[0])))
    try:
        with team.together():
            if team.is_first_process:
                complete(run, plan, material, test_split)
            else:
                train_model(plan, material, checkpoint=None)
    except KeyboardInterrupt:
        log.warning(
            "Stopped. To carry on from the last finished epoch, add: --resume --out %s", run.path
        )
        raise
    return run


def _prepare(options: dict[str, Any]) -> tuple[str, Plan, Material, TestSplit | None]:
    """The data's name, and all that training needs. Bad input shows here, before any is written."""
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
    return dataset.name, plan, material, test_split


def _resumed(run: Run, given: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = run.settings["options"] | given
    for key, value in options.items():
        if isinstance(value, str) and value == _IN_MEMORY:
            raise InputError(f"{run.path}: its {key} was given in Python; pass it to kh.fit again")
    return options


def _check_unchanged(run: Run, settings: dict[str, Any]) -> None:
    for key in ("backend", "data"):
        if run.settings[key] != settings[key]:
            raise InputError(
                f"{run.path}: the {key} is not the one that it was started with; start a new run"
            )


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
