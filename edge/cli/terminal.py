"""What both command lines do about errors, Ctrl-C and native libraries that talk too much."""

import io
import os
import sys
import warnings
from collections.abc import Callable

from edge.errors import InputError
from edge.outputs.printing import printable

SHOW_LOGS = "KERAS_HANDWRITING_DEBUG"


def run_command(command: Callable[[], int]) -> int:
    """The command's exit status, with one line instead of a traceback for bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Labels and file names come in any script, also where the console's default is not UTF-8.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if not os.environ.get(SHOW_LOGS):
        _silence_libraries()
    try:
        return command()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        cause = (
            f"{error.filename}: {error.strerror}"
            if isinstance(error, OSError) and named
            else str(error)
        )
        print(f"error: {printable(cause)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _silence_libraries() -> None:
    """TensorFlow and LiteRT log straight to descriptor 2, so Python's stderr moves to a copy."""
    if sys.stderr is not sys.__stderr__:
        return
    warnings.simplefilter("ignore")
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, encoding="utf-8", errors="backslashreplace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
