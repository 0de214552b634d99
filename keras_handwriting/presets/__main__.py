"""Rebuild a pretrained model from its data."""

import argparse
import importlib
import shutil
import sys
from pathlib import Path

from edge.runtime.presets import MODELS
from keras_handwriting.cli.running import run_with_keras
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.store import runs
from keras_handwriting.store.presets import PRESETS

# The finder is no recogniser, so it is not in the table of presets.
_BUILDERS = {"finder": "finder"} | {name: preset.builder for name, preset in PRESETS.items()}


def rebuild(name: str, data: Path, out: Path | None, install: bool, share: float = 1.0) -> None:
    builder = importlib.import_module(f"keras_handwriting.presets.{_BUILDERS[name]}")
    run = runs.Run(out or runs.next_free(f"preset-{name}"))
    runs.check_free(run.path)
    builder.build(Sources(data), run, Size(share))
    if install:
        shutil.copyfile(run.tflite_file, MODELS / f"{name}.tflite")
    if install and name in PRESETS:
        shutil.copyfile(run.keras_file, PRESETS[name].keras_file)
    print(f"Wrote {run.tflite_file}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m keras_handwriting.presets", description=__doc__
    )
    add = parser.add_argument
    add("name", choices=_BUILDERS)
    add(
        "--data",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="holds mnist/, ahcd/, omniglot/ and hijja.tar.xz",
    )
    add("--out", type=Path, metavar="RUN", help="default: runs/preset-NAME")
    add("--install", action="store_true", help="replace the model that the package ships")
    options = vars(parser.parse_args())
    sys.exit(run_with_keras(lambda: rebuild(**options)))
