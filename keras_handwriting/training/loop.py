"""The one training loop, which can be interrupted and carried on."""

import io
import json
import logging
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keras
import numpy as np
from tqdm import tqdm

from edge import InputError
from edge.imaging.arrays import Array
from edge.outputs.files import replacing
from keras_handwriting.data.batches import Batch, Batches
from keras_handwriting.devices.single import Devices

Epoch = dict[str, float]
log = logging.getLogger(__name__)


def train(
    model: keras.Model,
    batches: Batches,
    *,
    epochs: int,
    steps: int,
    seed: int,
    validate: Callable[[], Epoch] = dict,
    keep_best: bool = False,
    checkpoint: Path | None = None,
    devices: Devices | None = None,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> list[Epoch]:
    """Train a compiled model for `epochs` of `steps` batches, and return each epoch's figures.

    An epoch's batches depend only on the seed and its number, so a run that carries on from
    `checkpoint` ends with the weights of one that was never stopped. With `keep_best` the model
    ends with the weights that had the lowest `val_loss`. `callbacks` are called as by `model.fit`.
    """
    devices = devices or Devices()
    own = checkpoint.read_bytes() if checkpoint and checkpoint.exists() else b""
    saved = devices.gather(own)[0]
    with devices.scope():
        model.optimizer.build(model.trainable_variables)
        state = [*model.variables, *model.optimizer.variables]
        try:
            history, best = _restore(saved, state) if saved else ([], [])
        except (ValueError, KeyError, zipfile.BadZipFile) as error:
            raise InputError(f"{checkpoint}: damaged; delete it to train from the start") from error
    if history:
        log.info("Carrying on after epoch %d of %d", len(history), epochs)

    hooks = keras.callbacks.CallbackList(
        list(callbacks), model=model, epochs=epochs, steps=steps, verbose=0
    )
    model.stop_training = False
    hooks.on_train_begin()
    for epoch in range(len(history), epochs):
        hooks.on_epoch_begin(epoch)
        title, started = f"Epoch {epoch + 1}/{epochs}", time.perf_counter()
        ahead = _prefetched(batches(np.random.default_rng([seed, epoch])), steps)
        shown = tqdm(ahead, title, steps, leave=False, disable=None)
        figures = {"loss": _steps(model, shown, devices, hooks)} | validate()
        log.info(
            "%s  %s", title, "  ".join(f"{name} {value:.4f}" for name, value in figures.items())
        )
        history.append(figures | {"seconds": time.perf_counter() - started})
        if keep_best and figures["val_loss"] <= min(row["val_loss"] for row in history):
            best = model.get_weights()
        with devices.scope():
            hooks.on_epoch_end(epoch, dict(figures))
        if checkpoint:
            _save(checkpoint, state, history, best)
        if model.stop_training:
            break
    with devices.scope():
        if best:
            model.set_weights(best)
        hooks.on_train_end(history[-1] if history else {})
    return history


def _steps(
    model: keras.Model,
    batches: Iterable[Batch],
    devices: Devices,
    hooks: keras.callbacks.CallbackList,
) -> float:
    """Train for one epoch, and give its mean loss."""
    losses = []
    for step, (x, y) in enumerate(batches):
        hooks.on_train_batch_begin(step)
        losses.append(devices.step(model, x, y))
        hooks.on_train_batch_end(step, {"loss": losses[-1]})
        if model.stop_training:
            break
    return float(np.mean(losses))


def _prefetched(batches: Iterator[Batch], steps: int) -> Iterator[Batch]:
    """Make the next batch while the model trains on this one."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, batches)
        for step in range(steps):
            batch = coming.result()
            if step + 1 < steps:
                coming = worker.submit(next, batches)
            yield batch


def _save(path: Path, state: list[keras.Variable], history: list[Epoch], best: list[Array]) -> None:
    arrays = [variable.numpy() for variable in state] + best
    with replacing(path) as scratch:
        np.savez(scratch, *arrays, history=json.dumps(history))


def _restore(content: bytes, state: list[keras.Variable]) -> tuple[list[Epoch], list[Array]]:
    with np.load(io.BytesIO(content)) as saved:
        arrays = [saved[f"arr_{index}"] for index in range(len(saved) - 1)]
        history = json.loads(str(saved["history"]))
    for variable, value in zip(state, arrays, strict=False):
        variable.assign(value)
    return history, arrays[len(state) :]
