"""What each command does and prints."""

import json
import shlex
import sys
import webbrowser
from pathlib import Path
from typing import Any

from keras_handwriting import devices
from keras_handwriting.report import write_report
from keras_handwriting.store import runs
from keras_handwriting.training.calibration import FEWEST_IMAGES
from keras_handwriting.workflows import evaluate as evaluation
from keras_handwriting.workflows import export as exporting
from keras_handwriting.workflows import fit as fitting
from keras_handwriting.workflows import predict as predicting


def train(**options: Any) -> None:
    run = fitting.fit(**options)
    if not devices.choose(options["distribute"]).is_first_process:
        return
    metrics, card = run.metrics, run.card
    _print_figures(metrics, f"{metrics['split']} images")
    if not card.calibrated:
        print(
            f"Confidence not calibrated: under {FEWEST_IMAGES} validation images, so the threshold "
            f"is a cautious {card.threshold}"
        )
    print(f"Model      {run.tflite_file} ({metrics['tflite_bytes'] / 1000:.0f} KB)")
    print(f"Report     {run.report_file}")
    folder = str(run.path) if len(run.path.parts) > 1 else f"./{run.path}"
    print(f"Try it     python -m edge --model {shlex.quote(folder)} my-image.png")


def evaluate(model: str, data: str, as_json: bool, report: Path | None, **options: Any) -> None:
    if report:
        runs.check_output(report, ".html", data)
    result = evaluation.evaluate(model, data, **options)
    figures = result.figures()
    if as_json:
        print(json.dumps(figures))
    else:
        _print_figures(figures, "images")
    name = Path(model).resolve().name
    report = report or runs.next_free(f"evaluate-{name}") / "report.html"
    write_report(report, f"{name} on {Path(data).resolve().name}", result, figures)
    print(f"Report     {report}", file=sys.stderr)


def predict(model: str, data: str, out: Path) -> None:
    count, unsure = predicting.predict(model, data, out)
    print(f"Wrote {count} rows to {out}; {unsure} of them are unsure guesses", file=sys.stderr)


def export(**options: Any) -> None:
    path = exporting.export(**options)
    print(f"Wrote {path}" + (f" ({path.stat().st_size / 1000:.0f} KB)" if path.is_file() else ""))


def draw(model: str, local_tfjs: str | None) -> None:
    # Not in the temporary folder, which sandboxed browsers cannot see.
    out = runs.RUNS / f"draw-{Path(model).resolve().name}.html"
    url = exporting.export(model, "web", out, local_tfjs=local_tfjs).resolve().as_uri()
    print(url, flush=True)
    if not webbrowser.open(url):
        print("No browser was found; open the address above in one", file=sys.stderr)


def _print_figures(figures: dict[str, Any], what: str) -> None:
    kinds = [
        f"{value:.2%} {kind}"
        for kind in ("int8", "float")
        if (value := figures[f"{kind}_accuracy"]) is not None
    ]
    is_line = "character_error_rate" in figures
    print(
        f"{'Exact' if is_line else 'Accuracy':10} {', '.join(kinds)}, on {figures['count']} {what}"
    )
    if is_line:
        print(f"Errors     {figures['character_error_rate']:.2%} of characters")
    right = (
        f", and {figures['accepted_accuracy']:.2%} of those are right"
        if figures["accepted"]
        else ""
    )
    print(f"Accepted   {figures['accepted']:.1%}{right}")
