"""Call a function in a process that ends, and leaves nothing behind, when this one is killed.

Unlike `multiprocessing`, it neither forks a process that has threads, nor runs the user's script
again. Its arguments go through a pipe, so they never lie on the disk.
"""

import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

_RESULT = "result.pickle"


@dataclass(frozen=True)
class Helper:
    """A process that runs its function once. `folder` is its own temporary one."""

    folder: Path
    _process: "subprocess.Popen[bytes]"
    _log: IO[bytes]

    def call(self, *arguments: Any) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `result` will say why
            pickle.dump(pickle.dumps(arguments), self._process.stdin)
            self._process.stdin.flush()

    def result(self) -> Any:
        """Wait for it. If it failed, raise `ChildProcessError` with its error output."""
        if status := self._process.wait():
            self._log.seek(0)
            errors = self._log.read().decode(errors="replace").strip()
            raise ChildProcessError(errors or f"exit status {status}")
        return pickle.loads((self.folder / _RESULT).read_bytes())


@contextmanager
def started(function: str, environment: dict[str, str]) -> Iterator[Helper]:
    """A helper for "module:function", which imports the module while it waits to be called."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        inherited = {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": folder}
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, function, folder],
            env=os.environ | inherited | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,  # to outlive a kill of the whole group, and clean up
        )
        assert process.stdin
        try:
            yield Helper(Path(folder), process, log)
        finally:
            process.kill()
            process.wait()
            with suppress(BrokenPipeError):
                process.stdin.close()


def _listen(folder: Path, calls: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent ends, however that happens."""
    with suppress(EOFError, pickle.UnpicklingError), open(0, "rb") as pipe:
        calls.put(pickle.load(pipe))
        pipe.read()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _serve(function: str, folder: Path) -> None:
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[folder, calls], daemon=True).start()
    module, name = function.split(":")
    result = getattr(import_module(module), name)(*pickle.loads(calls.get()))
    (folder / _RESULT).write_bytes(pickle.dumps(result))
    os._exit(0)  # TensorFlow takes a second to unload


if __name__ == "__main__":
    _serve(sys.argv[1], Path(sys.argv[2]))
