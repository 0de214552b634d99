"""The command line. A command imports Keras only in its `run`, so `--help` answers at once."""

import argparse
from collections.abc import Sequence

from edge.cli.terminal import run_command
from keras_handwriting.cli import draw, evaluate, export, form, predict, sheet, train
from keras_handwriting.cli.running import run_with_keras

_COMMANDS = {
    "train": train,
    "evaluate": evaluate,
    "predict": predict,
    "export": export,
    "draw": draw,
    "form": form,
    "sheet": sheet,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="keras-handwriting",
        description="Train a handwriting recogniser and get one verified int8 TFLite file.",
        epilog="Read images with: python -m edge --model RUN IMAGE",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        module.add_options(
            commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        )
    options = vars(parser.parse_args(argv))
    command = _COMMANDS[options.pop("command")]
    if getattr(command, "WITHOUT_KERAS", False):
        return run_command(lambda: command.run(**options) or 0)
    return run_with_keras(lambda: command.run(**options))
