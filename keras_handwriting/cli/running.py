"""Run a command that needs Keras, and show a command's page."""

import logging
import sys
import webbrowser
from collections.abc import Callable
from pathlib import Path

from edge.cli.terminal import run_command
from keras_handwriting.backend import load_keras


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


def open_page(path: Path) -> None:
    url = path.resolve().as_uri()
    print(url, flush=True)
    if not webbrowser.open(url):
        print("No browser was found; open the address above in one", file=sys.stderr)
