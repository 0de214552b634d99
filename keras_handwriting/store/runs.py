"""Run folders: where they go, and what they hold."""

import itertools
import json
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from edge import Card, InputError, Recognizer
from edge.outputs.files import replacing
from keras_handwriting.data.samples import Samples

RUNS = Path("runs")
_FILES = (
    "card.json", "checkpoint.npz", "metrics.json", "model.keras", "model.tflite", "report.html",
    "samples.npz", "settings.json",
)  # fmt: skip


@dataclass(frozen=True)
class Run:
    """A run folder. `metrics.json` is written last, and marks the run as finished."""

    path: Path

    @property
    def keras_file(self) -> Path:
        return self.path / "model.keras"

    @property
    def tflite_file(self) -> Path:
        return self.path / "model.tflite"

    @property
    def report_file(self) -> Path:
        return self.path / "report.html"

    @property
    def checkpoint_file(self) -> Path:
        return self.path / "checkpoint.npz"

    @property
    def card(self) -> Card:
        file = self.path / "card.json"
        return Card.from_json(file.read_bytes(), str(file))

    @property
    def metrics(self) -> dict[str, Any]:
        return self._read_json("metrics.json")

    @property
    def settings(self) -> dict[str, Any]:
        settings = self._read_json("settings.json")
        if not settings.keys() >= {"options", "backend", "data"}:
            raise InputError(f"{self.path / 'settings.json'}: damaged; start a new run")
        return settings

    @property
    def is_started(self) -> bool:
        return any(
            (self.path / name).exists() for name in ("settings.json", "model.keras", "model.tflite")
        )

    @property
    def is_finished(self) -> bool:
        return (self.path / "metrics.json").exists()

    def recognizer(self) -> Recognizer:
        return Recognizer(self.tflite_file)

    def write(self, name: str, content: str | dict[str, Any]) -> None:
        text = (
            content
            if isinstance(content, str)
            else json.dumps(content, indent=2, ensure_ascii=False) + "\n"
        )
        with replacing(self.path / name) as scratch:
            scratch.write_text(text, "utf-8")

    def finish(self, metrics: dict[str, Any]) -> None:
        self.write("metrics.json", metrics)
        self.checkpoint_file.unlink(missing_ok=True)
        for leftover in self.path.glob(".partial-*"):
            shutil.rmtree(leftover)

    def discard(self) -> None:
        """Free the folder of a run whose training came to nothing."""
        for file in (self.checkpoint_file, self.path / "settings.json"):
            file.unlink(missing_ok=True)

    def write_samples(self, **splits: Samples) -> None:
        """Each split's inputs lie side by side in one array, since lines differ in width."""
        arrays: dict[str, Any] = {}
        for split, samples in splits.items():
            arrays[f"{split}_inputs"] = np.concatenate(samples.tensors, axis=1)
            arrays[f"{split}_widths"] = [tensor.shape[1] for tensor in samples.tensors]
            arrays[f"{split}_labels"] = samples.labels
        with replacing(self.path / "samples.npz") as scratch:
            np.savez_compressed(scratch, **arrays)

    def samples(self, split: str) -> Samples:
        """The stored "train" or "validation" inputs."""
        file = self.path / "samples.npz"
        try:
            with np.load(file) as saved:
                tensors = np.split(
                    saved[f"{split}_inputs"], np.cumsum(saved[f"{split}_widths"])[:-1], 1
                )
                return Samples(tensors, saved[f"{split}_labels"].tolist())
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{file}: damaged ({error})") from error

    def _read_json(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads((self.path / name).read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.path / name}: damaged ({error})") from error


@contextmanager
def claimed(run: Run) -> Iterator[None]:
    """Keep other processes out of a run's folder. The claim ends with this one, even by a kill."""
    run.path.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(run.path / ".lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise InputError(
            f"{run.path}: another run is writing to it; wait for that, or choose another --out"
        ) from error
    try:
        yield
    finally:
        if run.is_finished or not run.is_started:
            with suppress(OSError):  # Windows removes it on release
                os.unlink(lock.lock_file)
        lock.release()


def check_free(out: str | os.PathLike[str]) -> None:
    run = Run(Path(out))
    if run.path.is_file():
        raise InputError(f"{out}: is a file, but --out names a folder")
    if run.is_finished:
        raise InputError(f"{out}: already holds a finished run; choose another --out")
    if run.is_started:
        raise InputError(f"{out}: holds an unfinished run; add --resume, or choose another --out")
    if taken := next((name for name in _FILES if (run.path / name).exists()), None):
        raise InputError(f"{out}: a run would overwrite its {taken}; choose another --out")


def check_output(path: Path, suffix: str, data: str) -> None:
    """Refuse a place for a result where it would replace the data or a part of a run."""
    if path.suffix.lower() != suffix or path.is_dir():
        raise InputError(f"{path}: must be a file name that ends in {suffix}")
    is_of_run = path.name in _FILES and Run(path.parent).is_started
    if path.exists() and (is_of_run or path.resolve().is_relative_to(Path(data).resolve())):
        whole = "a run" if is_of_run else "the input"
        raise InputError(f"{path}: is part of {whole} and is not overwritten; choose another name")


def next_free(name: str) -> Path:
    """Create `runs/NAME`, or else `runs/NAME-2` and so on."""
    RUNS.mkdir(exist_ok=True)
    for number in itertools.count(1):
        path = RUNS / (f"{name}-{number}" if number > 1 else name)
        try:
            path.mkdir()
        except FileExistsError:
            continue
        break
    return path


def unfinished(out: str | os.PathLike[str] | None, given: dict[str, Any]) -> Run:
    """The run in `out`, or else the latest unfinished one that was started with `given`."""
    started = sorted(RUNS.glob("*/settings.json"), key=lambda file: -file.parent.stat().st_mtime)
    problem = f"{RUNS}: no unfinished run to resume"
    for run in [Run(Path(out))] if out else [Run(file.parent) for file in started]:
        if run.is_finished or not (run.path / "settings.json").exists():
            state = "is already finished" if run.is_finished else "holds no run to resume"
            problem = f"{out}: {state}" if out else problem
            continue
        stored = run.settings["options"]
        changed = [key for key, value in given.items() if stored.get(key) != value]
        if not changed:
            return run
        old = f"{changed[0]} = {stored.get(changed[0])}"
        problem = f"{run.path}: was started with {old}; resume it with the same options"
    raise InputError(problem)
