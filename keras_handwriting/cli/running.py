"""Run a command that needs Keras."""

import logging
from collections.abc import Callable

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
