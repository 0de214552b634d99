"""Training on MNIST. These parts take minutes, so the longest run only once."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from speed.timing import in_turn, process, show


def against_convnet(data: Path) -> None:
    from keras_handwriting.datasets import mnist

    (x_train, y_train), (x_test, y_test) = mnist.load_data(data / "mnist")
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, x_train=x_train, y_train=y_train, x_test=x_test, y_test=y_test)
        plain = process(
            sys.executable, "-m", "speed.convnet", file.name, KERAS_BACKEND="tensorflow"
        )
    runs = {
        "default recipe, --epochs 1": [
            _train(data, "tensorflow", "--epochs", 1, "--seed", seed) for seed in range(3)
        ],
        "plain convnet, 12 epochs": [json.loads(plain.output) | {"seconds": plain.seconds}],
    }
    _show_runs("MNIST to convnet's accuracy", runs)


def backends(data: Path) -> None:
    _show_runs(
        "MNIST, default settings", {name: [_train(data, name)] for name in ("tensorflow", "jax")}
    )


def input_share(data: Path) -> None:
    for backend in ("tensorflow", "jax"):
        found = process(sys.executable, "-m", "speed.training", KERAS_BACKEND=backend).output
        show(f"One batch of the default recipe, {backend}", "ms", json.loads(found))


def _train(data: Path, backend: str, *options: object) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as run:
        command = ("-m", "keras_handwriting.train", "--data", data / "mnist", "--out", run)
        finished = process(sys.executable, *command, *options, KERAS_BACKEND=backend)
        metrics: dict[str, Any] = json.loads(Path(run, "metrics.json").read_text())
    return metrics | {"seconds": finished.seconds}


def _show_runs(title: str, runs: dict[str, list[dict[str, Any]]]) -> None:
    for key, what, unit, factor in (
        ("train_seconds", "training", "s", 1),
        ("seconds", "whole command", "s", 1),
        ("float_accuracy", "test accuracy, float", "%", 100),
        ("int8_accuracy", "test accuracy, int8", "%", 100),
    ):
        rows = {
            name: [factor * run[key] for run in many]
            for name, many in runs.items()
            if key in many[0]
        }
        show(f"{title}: {what}", unit, rows)


def _batch_times() -> dict[str, list[float]]:
    from keras_handwriting import data, losses
    from keras_handwriting.tasks import task_of
    from keras_handwriting.training.material import gather
    from keras_handwriting.training.networks import starting_model
    from keras_handwriting.training.planning import make_plan

    dataset = data.load("mnist-sample")
    plan = make_plan(dataset, None, None, False, None)
    batches = task_of(plan.card).batches(plan, gather(plan, dataset.train))[0](
        np.random.default_rng(0)
    )
    model, batch = starting_model(plan), next(batches)
    model.compile(plan.recipe.optimizer(1000), losses.crossentropy_with_none)
    works = {
        "training step": lambda _: plan.devices.step(model, *batch),
        "input and augmentation": lambda _: next(batches),
    }
    return in_turn(works, range(200))


if __name__ == "__main__":
    from keras_handwriting.backend import load_keras

    load_keras()
    print(json.dumps(_batch_times()))
