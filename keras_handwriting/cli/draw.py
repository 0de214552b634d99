"""keras-handwriting draw"""

import argparse
from pathlib import Path

from keras_handwriting.cli.options import add_page_options
from keras_handwriting.cli.running import open_page

SUMMARY = "open a web page on which you draw for a model"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", nargs="?", default="digits", metavar="MODEL", help="default: digits")
    add_page_options(parser)


def run(model: str, local_tfjs: str | None) -> None:
    from keras_handwriting.store import runs
    from keras_handwriting.workflows.export import export

    # Not in the temporary folder, which sandboxed browsers cannot see.
    out = runs.RUNS / f"draw-{Path(model).resolve().name}.html"
    open_page(export(model, "web", out, local_tfjs=local_tfjs))
