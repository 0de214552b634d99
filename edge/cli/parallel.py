"""Spread the pages of a large batch over the processor's cores."""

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

_CHUNK = 16  # the effort that a process is handed at a time
LARGE = _CHUNK  # the effort of an item that goes alone
_WORTH_STARTING = 3  # chunks
_work: Callable[[Any], Any]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[Item], Outcome],
    items: Iterable[Item],
    jobs: int,
    killed: Callable[[Item], Outcome],
    effort: Callable[[Item], int] = lambda _: 1,
) -> Generator[Outcome, None, None]:
    """`map(work, items)` in `jobs` processes, if there is enough work to repay starting them.

    Threads would not do: NumPy holds the interpreter's lock on arrays this small. An item that
    ends its process, even when it runs alone, has the outcome `killed(item)`.
    """
    if jobs == 1:
        yield from map(work, items)
        return
    chunks = _chunks(items, effort)
    first = list(itertools.islice(chunks, jobs + _WORTH_STARTING))
    if sum(min(sum(map(effort, chunk)), _CHUNK) for chunk in first) < _WORTH_STARTING * _CHUNK:
        yield from map(work, itertools.chain(*first))
        return

    chunks, jobs = itertools.chain(first, chunks), min(jobs, len(first))
    # No more chunks at a time than this, so that memory stays flat.
    while lost := (yield from _until_killed(work, chunks, jobs, 3 * jobs)):
        singles = ([item] for item in lost)
        while culprit := (yield from _until_killed(work, singles, 1, 1)):
            yield killed(culprit[0])


def _chunks(items: Iterable[Item], effort: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Large items go one by one, so that each outcome is out as soon as it is known."""
    chunk: list[Item] = []
    for item in items:
        chunk.append(item)
        if sum(map(effort, chunk)) >= _CHUNK:
            yield chunk
            chunk = []
    if chunk:
        yield chunk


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
