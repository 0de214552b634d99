"""Standard input and other pipes, which can be read only once and only forwards."""

import os
import stat
import sys
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

from edge.errors import InputError

STANDARD_INPUT = "-"
MAX_BYTES = 2_000_000_000
_BLOCK = 1 << 20


def is_stream(name: str) -> bool:
    if name == STANDARD_INPUT:
        return True
    with suppress(OSError):  # decoding the file will report it
        return stat.S_ISFIFO(os.stat(name).st_mode)
    return False


def spooled(name: str, cleanup: ExitStack) -> str:
    """The path of a private copy, which lasts until `cleanup` closes."""
    from tempfile import TemporaryDirectory  # slow to import

    is_standard = name == STANDARD_INPUT
    if is_standard and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError(f"{name}: nothing is piped in; try: python -m edge - < scan.pdf")
    try:
        copy = Path(cleanup.enter_context(TemporaryDirectory(prefix="edge-")), "input")
        with (
            nullcontext(sys.stdin.buffer) if is_standard else open(name, "rb") as stream,
            copy.open("wb") as file,
        ):
            while file.tell() <= MAX_BYTES and (block := stream.read(_BLOCK)):
                file.write(block)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}; save it as a file and name that") from error
    if copy.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{name}: more than a pipe's limit of {MAX_BYTES // 10**9} GB; name the file instead"
        )
    return str(copy)
