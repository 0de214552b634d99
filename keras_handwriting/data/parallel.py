"""Share slow preparation between the processor's cores."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import TypeVar

from converters import tethered
from edge.cli.parallel import usable_cores

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_WORTH_A_HELPER = 2.0  # seconds of work; one takes about a second to start


def mapped(work: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """`map(work, items)`. The second item shows how long they take, and so how many should help."""
    for item in items[:2]:
        started = time.perf_counter()
        outcome = work(item)
        each = time.perf_counter() - started
        yield outcome
    if not (rest := items[2:]):
        return
    count = min(usable_cores(), len(rest), max(int(each * len(rest) / _WORTH_A_HELPER), 1))
    size = -(-len(rest) // count)
    own, *shares = (rest[start : start + size] for start in range(0, len(rest), size))
    with ExitStack() as stack:
        helpers = [
            stack.enter_context(tethered.started(f"{__name__}:_all", {"OPENBLAS_NUM_THREADS": "1"}))
            for _ in shares
        ]
        for helper, share in zip(helpers, shares, strict=True):
            helper.call(work, share)
        yield from map(work, own)
        for helper, share in zip(helpers, shares, strict=True):
            try:
                yield from helper.result()
            except ChildProcessError:  # done again here, it raises its own error
                yield from map(work, share)


def _all(work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    return [work(item) for item in items]
