"""Rebuild a pretrained model from its data."""

import argparse
import shutil
import sys
from pathlib import Path

from edge.ink.finder import MODELS
from edge.recognizer import PRESETS
from keras_handwriting.cli import run_with_keras


def rebuild(name: str, data: Path, out: Path | None, install: bool) -> None:
    from keras_handwriting.completing import complete
    from keras_handwriting.presets import characters, finder, numbers
    from keras_handwriting.presets.sources import Sources
    from keras_handwriting.store import runs
    from keras_handwriting.store.models import PRESET_WEIGHTS

    run = runs.Run(out or runs.next_free(f"preset-{name}"))
    runs.check_free(run.path)
    if name == "finder":
        finder.build(Sources(data).pen_paths(), run)
    elif name == "numbers":
        numbers.build(Sources(data), run)
    else:
        plan, material = getattr(characters, name)(Sources(data))
        complete(run, plan, material, test=None)
    if install:
        shutil.copyfile(run.tflite_file, MODELS / f"{name}.tflite")
    if install and name != "finder":
        shutil.copyfile(run.keras_file, PRESET_WEIGHTS / f"{name}.keras")
    print(f"Wrote {run.tflite_file}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m keras_handwriting.presets", description=__doc__
    )
    add = parser.add_argument
    add("name", choices=("finder", *PRESETS))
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
