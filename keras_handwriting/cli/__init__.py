"""The command line's options. Nothing here imports Keras, so `--help` answers at once."""

import argparse
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from edge.cli.terminal import run_command
from keras_handwriting.backend import load_keras

RECIPE_NAMES = (
    "default",
    "resnet",
    "line",
    "mlp",
    "convnet",
    "lenet",
    "batchnorm-cnn",
    "cifar-cnn",
)
_DATA = "mnist-sample, mnist, ahcd, cifar10, or a folder, archive, CSV, IDX or .npz file"
_MODEL = "a preset (digits, arabic, numbers), a run folder or a model file"


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(argv))

    def command() -> None:
        from keras_handwriting.cli import train as commands

        getattr(commands, options.pop("command"))(**options)

    return run_with_keras(command)


def run_with_keras(command: Callable[[], None]) -> int:
    """Run a command with this package's progress on standard error, and no other library's."""

    def quietly() -> int:
        logging.basicConfig(handlers=[logging.NullHandler()])
        load_keras()
        log = logging.getLogger("keras_handwriting")
        log.handlers, log.propagate = [logging.StreamHandler()], False
        log.setLevel(logging.INFO)
        command()
        return 0

    return run_command(quietly)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="keras-handwriting",
        description="Train a handwriting recogniser and get one verified int8 TFLite file.",
        epilog="Read images with: python -m edge --model RUN IMAGE",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    train = command("train", "train a model, export it to int8 and write a report")
    add = train.add_argument
    add("--data", help=f"{_DATA} (default: mnist-sample)")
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
    add("--epochs", type=int, metavar="N", help="default: follows the amount of data")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--out", metavar="RUN", help="the run folder (default: the next free name in runs/)")
    add(
        "--resume",
        action="store_true",
        help="carry on an interrupted run from its last finished epoch",
    )
    add("--distribute", action="store_true", help="share each batch between all GPUs, or hosts")
    _label_options(train)

    evaluate = command("evaluate", "measure a model on labelled data and write a report")
    add = evaluate.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("--data", required=True, help=f"{_DATA}; its test split, if it has one")
    add("--json", dest="as_json", action="store_true", help="print one JSON object")
    add(
        "--report",
        type=Path,
        metavar="FILE",
        help="default: runs/evaluate-MODEL/report.html, or the next free name",
    )
    _label_options(evaluate)
    _import_options(evaluate)

    add = command("predict", "label every image, in the layout of a Kaggle submission").add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("--data", required=True, help=_DATA)
    add("--out", required=True, type=Path, metavar="FILE", help="the CSV file to write")

    export = command("export", "write a model in another format, and check the file")
    add = export.add_argument
    add("model", metavar="MODEL", help=_MODEL)
    add("--to", required=True, choices=("tflite", "h5", "tfjs", "web"))
    add("--out", metavar="PATH", help="default: in the run folder, or else in this one")
    add("--data", help="labelled data to check the file on (default: the run's own samples)")
    _label_options(export)
    _import_options(export)

    draw = command("draw", "open a web page on which you draw for a model")
    draw.add_argument("model", nargs="?", default="digits", metavar="MODEL", help="default: digits")
    for page in (export, draw):
        page.add_argument(
            "--tfjs",
            dest="local_tfjs",
            metavar="FILE",
            help="put this tf.min.js inside the web page, for use offline",
        )
    return parser


def _label_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("labels").add_argument
    add(
        "--labels",
        metavar="WHERE",
        help="where the labels are: folders, subfolders, paths, names, none, or a CSV file",
    )
    add("--rename", metavar="TABLE", help="a CSV file with two columns: old label, new label")


def _import_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for a .keras or .h5 classifier from elsewhere").add_argument
    add(
        "--input-scale",
        metavar="RANGE",
        help="the pixels it was trained on: 0..1, 0..255, or --input-scale=-1..1",
    )
    add(
        "--label-order",
        type=lambda text: [label.strip() for label in text.split(",")],
        metavar="A,B,C",
        help="the label of each output (default: the data's, in natural order)",
    )
