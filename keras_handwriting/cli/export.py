"""keras-handwriting export"""

import argparse
from typing import Any

from converters.formats import FORMATS
from keras_handwriting.cli.options import (
    MODEL_HELP,
    add_import_options,
    add_label_options,
    add_page_options,
)

SUMMARY = "write a model in another format, and check the file"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    add("--to", required=True, choices=FORMATS)
    add("--out", metavar="PATH", help="default: in the run folder, or else in this one")
    add("--data", help="labelled data to check the file on (default: the run's own samples)")
    add_label_options(parser)
    add_import_options(parser)
    add_page_options(parser)


def run(**options: Any) -> None:
    from keras_handwriting.workflows.export import export

    path = export(**options)
    print(f"Wrote {path}" + (f" ({path.stat().st_size / 1000:.0f} KB)" if path.is_file() else ""))
