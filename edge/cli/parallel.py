"""Spread the files of a large batch over the processor's cores."""

import itertools
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from edge.errors import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CHUNK = 16
_WORTH_STARTING = 3 * _CHUNK
_work: Callable[[Any], Any]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[Item], Outcome], items: Iterable[Item], jobs: int
) -> Iterator[Outcome]:
    """`map(work, items)` in `jobs` processes, if there are enough items to repay starting them.

    Threads would not do: NumPy holds the interpreter's lock on arrays this small.
    """
    items = iter(items)
    first = list(itertools.islice(items, _WORTH_STARTING if jobs > 1 else 0))
    items = itertools.chain(first, items)
    if len(first) < _WORTH_STARTING:
        yield from map(work, items)
        return

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor  # slow to import

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    chunks = iter(lambda: list(itertools.islice(items, _CHUNK)), [])
    coming = (pool.submit(_work_on, chunk) for chunk in chunks)
    try:
        waiting = deque(itertools.islice(coming, 3 * jobs))  # no more, so that memory stays flat
        while waiting:
            yield from waiting.popleft().result()
            waiting.extend(itertools.islice(coming, 1))
    except BrokenProcessPool as error:
        raise InputError("a worker was killed, perhaps for lack of memory; try --jobs 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, without a word
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = work


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work_on(chunk: list[Any]) -> list[Any]:
    return [_work(item) for item in chunk]
