"""Batches for a classifier: the user's images, mixed with non-characters and replayed samples."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from edge import Card
from edge.imaging.arrays import Array
from keras_handwriting.data.batches import Batch, shuffled
from keras_handwriting.tasks.augmenting import Augment


@dataclass(frozen=True)
class Pool:
    """Images with target probabilities, of which each batch takes `count`."""

    images: Array
    targets: Callable[[Array], Array]  # given indices
    count: int
    augment: Augment | None = None


def one_hot(labels: list[str | None], card: Card, smoothing: float) -> Callable[[Array], Array]:
    """Targets for `labels`, where None is a non-character."""
    columns = {label: index for index, label in enumerate([*card.labels, None])}
    indices = np.array([columns[label] for label in labels])
    width = len(card.labels) + card.rejects

    def targets(chosen: Array) -> Array:
        rows = np.full((len(chosen), width), smoothing / width, np.float32)
        rows[np.arange(len(chosen)), indices[chosen]] += 1 - smoothing
        return rows

    return targets


def mixed_batches(pools: list[Pool], rng: np.random.Generator) -> Iterator[Batch]:
    streams = [shuffled(len(pool.images), pool.count, rng) for pool in pools]
    while True:
        images, targets = [], []
        for pool, stream in zip(pools, streams, strict=True):
            chosen = next(stream)
            images.append(
                pool.augment(pool.images[chosen], rng) if pool.augment else pool.images[chosen]
            )
            targets.append(pool.targets(chosen))
        yield np.concatenate(images, dtype=np.float32), np.concatenate(targets)
