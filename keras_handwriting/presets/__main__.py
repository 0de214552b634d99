"""Rebuild a pretrained model from its data."""

import argparse
import importlib
import shutil
import sys
from pathlib import Path

from edge.recognition.language import LANGUAGE_FILE
from edge.runtime.presets import MODELS
from keras_handwriting.cli.running import run_with_keras
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.store import runs
from keras_handwriting.store.presets import PRESETS

_NAMES = (*PRESETS, "finder", "page", "checkbox", "backbone", "language")


def rebuild(name: str, data: Path, out: Path | None, install: bool, share: float = 1.0) -> None:
    builder = importlib.import_module(f"keras_handwriting.presets.{name}")
    run = runs.Run(out or runs.RUNS / f"preset-{name}")
    if not out and run.is_started:
        run = runs.Run(runs.next_free(run.path.name))
    if run.is_started or not run.checkpoint_file.exists():  # else it carries on
        runs.check_free(run.path)
    with runs.claimed(run):
        builder.build(Sources(data), run, Size(share))
    built, shipped = run.tflite_file, MODELS / f"{name}.tflite"
    if name == "language":
        built, shipped = run.path / LANGUAGE_FILE.name, LANGUAGE_FILE
    if name == "backbone":  # only training uses it
        built = run.keras_file
    elif install:
        shutil.copyfile(built, shipped)
    if install and run.keras_file.exists():
        shutil.copyfile(run.keras_file, Path(__file__).with_name(f"{name}.keras"))
    print(f"Wrote {built}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m keras_handwriting.presets", description=__doc__
    )
    add = parser.add_argument
    add("name", choices=_NAMES)
    add(
        "--data",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="holds the data sets that docs/presets.md lists",
    )
    add(
        "--out",
        type=Path,
        metavar="RUN",
        help="default: runs/preset-NAME; an interrupted one carries on",
    )
    add("--install", action="store_true", help="replace the model that the package ships")
    options = vars(parser.parse_args())
    sys.exit(run_with_keras(lambda: rebuild(**options)))
