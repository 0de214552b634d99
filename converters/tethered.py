"""Call a function in a process that ends, and leaves nothing behind, when this one is killed.

Its arguments go through a pipe, so they never lie on the disk.
"""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any


@contextmanager
def started(
    function: str, folder: Path, arguments: Any, environment: dict[str, str]
) -> Iterator[Callable[[], str | None]]:
    """Start "module:function" on `folder` and `arguments`, and give a function that waits for it.

    That gives its error output if it failed. `folder` is the other
    process's temporary folder, which it removes if this one has gone.
    """
    inherited = {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(folder)}
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, function, str(folder)],
            env=os.environ | inherited | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,  # to outlive a kill of the whole group, and clean up
        )
        assert process.stdin

        def outcome() -> str | None:
            status = process.wait()
            log.seek(0)
            errors = log.read().decode(errors="replace").strip()
            return (errors or f"exit status {status}") if status else None

        try:
            with suppress(BrokenPipeError):
                pickle.dump(arguments, process.stdin)
                process.stdin.flush()
            yield outcome
        finally:
            process.kill()
            process.wait()
            with suppress(BrokenPipeError):
                process.stdin.close()


def _leave_with_parent(folder: Path) -> None:
    """The pipe closes when the parent ends, however that happens."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _serve(function: str, folder: Path) -> None:
    try:
        arguments = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        _leave_with_parent(folder)
    threading.Thread(target=_leave_with_parent, args=[folder], daemon=True).start()
    module, name = function.split(":")
    getattr(import_module(module), name)(folder, *arguments)
    os._exit(0)  # TensorFlow takes a second to unload


if __name__ == "__main__":
    _serve(sys.argv[1], Path(sys.argv[2]))
