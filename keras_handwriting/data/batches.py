"""What a training step takes: inputs and their targets."""

from collections.abc import Callable, Iterator

import numpy as np

from edge.imaging.arrays import Array

Batch = tuple[Array, Array]
Batches = Callable[[np.random.Generator], Iterator[Batch]]


def shuffled(length: int, count: int, rng: np.random.Generator) -> Iterator[Array]:
    """`count` indices at a time, without end; each comes once before any comes again."""
    waiting = np.zeros(0, np.intp)
    while True:
        while len(waiting) < count:
            waiting = np.concatenate([waiting, rng.permutation(length)])
        yield waiting[:count]
        waiting = waiting[count:]
