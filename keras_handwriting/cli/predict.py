"""keras-handwriting predict"""

import argparse
import sys
from pathlib import Path

from edge import InputError
from keras_handwriting.cli.options import DATA_HELP, MODEL_HELP

SUMMARY = "label every image, in the layout of a Kaggle submission"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    add("--data", required=True, help=DATA_HELP)
    add("--out", required=True, type=Path, metavar="FILE", help="the CSV file to write")


def run(model: str, data: str, out: Path) -> None:
    from keras_handwriting.workflows.predict import predict

    rows, unsure, unreadable = predict(model, data, out)
    print(f"Wrote {rows} rows to {out}; {unsure} of them are unsure guesses", file=sys.stderr)
    if unreadable:
        raise InputError(f"{data}: {unreadable} images could not be read, and have no label")
