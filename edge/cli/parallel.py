"""Spread the files of a large batch over the processor's cores."""

import itertools
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_CHUNK = 16
_WORTH_STARTING = 3 * _CHUNK
_work: Callable[[Any], Any]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[Item], Outcome],
    items: Iterable[Item],
    jobs: int,
    killed: Callable[[Item], Outcome],
) -> Iterator[Outcome]:
    """`map(work, items)` in `jobs` processes, if there are enough items to repay starting them.

    Threads would not do: NumPy holds the interpreter's lock on arrays this small. An item that
    ends its process, even when it runs alone, has the outcome `killed(item)`.
    """
    items = iter(items)
    first = list(itertools.islice(items, _WORTH_STARTING if jobs > 1 else 0))
    items = itertools.chain(first, items)
    if len(first) < _WORTH_STARTING:
        yield from map(work, items)
        return

    chunks = iter(lambda: list(itertools.islice(items, _CHUNK)), [])
    # No more chunks at a time than this, so that memory stays flat.
    while lost := (yield from _until_killed(work, chunks, jobs, 3 * jobs)):
        singles = ([item] for item in lost)
        while culprit := (yield from _until_killed(work, singles, 1, 1)):
            yield killed(culprit[0])


def _until_killed(
    work: Callable[[Item], Outcome], chunks: Iterator[list[Item]], jobs: int, most: int
) -> Generator[Outcome, None, list[Item]]:
    """The outcomes, with `most` chunks under way. Returns the items that a dead worker cost."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor  # slow to import

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    taken: deque[list[Item]] = deque()
    waiting: deque[Future[list[Outcome]]] = deque()
    try:
        while True:
            for chunk in itertools.islice(chunks, most - len(taken)):
                taken.append(chunk)
                waiting.append(pool.submit(_work_on, chunk))
            if not waiting:
                return []
            yield from waiting.popleft().result()
            taken.popleft()
    except BrokenProcessPool:
        return [item for chunk in taken for item in chunk]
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
