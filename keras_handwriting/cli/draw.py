"""keras-handwriting draw"""

import argparse
import sys
import webbrowser
from pathlib import Path

from keras_handwriting.cli.options import add_page_options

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
    url = export(model, "web", out, local_tfjs=local_tfjs).resolve().as_uri()
    print(url, flush=True)
    if not webbrowser.open(url):
        print("No browser was found; open the address above in one", file=sys.stderr)
