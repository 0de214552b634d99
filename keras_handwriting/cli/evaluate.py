"""keras-handwriting evaluate"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from edge import InputError
from keras_handwriting.cli.options import (
    DATA_HELP,
    MODEL_HELP,
    add_import_options,
    add_label_options,
)
from keras_handwriting.cli.summary import print_figures

SUMMARY = "measure a model on labelled data and write a report"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    add("--data", required=True, help=f"{DATA_HELP}; its test split, if it has one")
    add("--json", dest="as_json", action="store_true", help="print one JSON object")
    add(
        "--report",
        type=Path,
        metavar="FILE",
        help="default: runs/evaluate-MODEL/report.html, or the next free name",
    )
    add_label_options(parser)
    add_import_options(parser)


def run(model: str, data: str, as_json: bool, report: Path | None, **options: Any) -> None:
    from keras_handwriting.data.examples import encodable
    from keras_handwriting.report import write_report
    from keras_handwriting.store import runs
    from keras_handwriting.workflows.evaluate import evaluate

    if report:
        runs.check_output(report, ".html", data)
    result = evaluate(model, data, **options)
    figures = result.figures()
    if as_json:
        print(json.dumps(figures | {"unreadable": list(result.unreadable)}))
    else:
        print_figures(figures, result.task, "images")
    name = Path(model).resolve().name
    report = report or runs.next_free(f"evaluate-{name}") / "report.html"
    write_report(report, encodable(f"{name} on {Path(data).resolve().name}"), result, figures)
    print(f"Report     {report}", file=sys.stderr)
    if result.unreadable:
        count = len(result.unreadable)
        raise InputError(f"{data}: {count} images could not be read, and are not in the figures")
