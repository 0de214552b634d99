"""keras-handwriting train"""

import argparse
import shlex
from typing import Any

from keras_handwriting.cli.options import DATA_HELP, add_label_options
from keras_handwriting.cli.summary import print_figures

SUMMARY = "train a model, export it to int8 and write a report"
RECIPE_NAMES = (
    "default",
    "scratch",
    "resnet",
    "line",
    "text",
    "mlp",
    "convnet",
    "lenet",
    "batchnorm-cnn",
    "cifar-cnn",
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", help=f"{DATA_HELP} (default: mnist-sample)")
    add("--test", metavar="DATA", help="test data, if --data has no test split")
    add("--recipe", choices=RECIPE_NAMES, metavar="NAME", help=", ".join(RECIPE_NAMES))
    add("--from", dest="base", metavar="MODEL", help="fine-tune a preset or a run")
    add(
        "--new-head",
        action="store_true",
        help="with --from: the labels mean other characters than the model's",
    )
    add(
        "--input",
        choices=("ink", "pixels"),
        help="handwriting or ordinary pictures (default: from the data)",
    )
    add("--text", metavar="FILE", help="with --recipe line on single letters: text to compose")
    add("--epochs", type=int, metavar="N", help="default: follows the amount of data")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--out", metavar="RUN", help="the run folder (default: the next free name in runs/)")
    add(
        "--resume",
        action="store_true",
        help="carry on an interrupted run from its last finished epoch",
    )
    add("--distribute", action="store_true", help="share each batch between all GPUs, or hosts")
    add_label_options(parser)


def run(**options: Any) -> None:
    from keras_handwriting import devices
    from keras_handwriting.tasks import task_of
    from keras_handwriting.workflows.fit import fit

    trained = fit(**options)
    if not devices.choose(options["distribute"]).is_first_process:
        return
    metrics, card = trained.metrics, trained.card
    print_figures(metrics, task_of(card), f"{metrics['split']} images")
    if metrics["split"] == "training":
        print("Untested   too few images to set any aside; expect less from new ones")
    if kept := metrics.get("replayed"):
        print(f"Kept       {kept['accuracy']:.2%} of {kept['count']} samples of the base model")
    if note := metrics["calibration_note"]:
        print(f"Confidence not calibrated: {note}")
    print(f"Model      {trained.tflite_file} ({metrics['tflite_bytes'] / 1000:.0f} KB)")
    print(f"Report     {trained.report_file}")
    folder = str(trained.path) if len(trained.path.parts) > 1 else f"./{trained.path}"
    print(f"Try it     python -m edge --model {shlex.quote(folder)} my-image.png")
