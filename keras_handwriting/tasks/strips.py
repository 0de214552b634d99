"""Batches for a line model: several lines packed into each strip of one fixed width.

The network is fully convolutional, so a strip is read like one long line. That wastes little on
padding, and the backend compiles the step once.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from edge import Card
from edge.recognition.grey_frame import PIXELS_PER_STEP
from keras_handwriting.data.batches import Batch, shuffled
from keras_handwriting.data.samples import Samples
from keras_handwriting.synthetic.writing.strips import steps_needed
from keras_handwriting.tasks.augmenting import augmenter

_STRIP = 320


def strip_width(pools: list[Samples]) -> int:
    return max(_STRIP, *(tensor.shape[1] for pool in pools for tensor in pool.tensors))


def strip_batches(
    pools: list[tuple[Samples, int]], card: Card, strength: float, rng: np.random.Generator
) -> Iterator[Batch]:
    """Each pool fills its given number of strips. Symbols that the card lacks count as unknown."""
    width = strip_width([pool for pool, _ in pools])
    height = pools[0][0].tensors[0].shape[0]
    columns = {label: index for index, label in enumerate(card.labels)}
    streams = [(pool, shuffled(len(pool), 1, rng)) for pool, _ in pools]
    sources = [
        stream for stream, (_, count) in zip(streams, pools, strict=True) for _ in range(count)
    ]
    longest = max(len(label) for pool, _ in pools for label in pool.labels)
    room = max(width // 14, longest)
    augment = augmenter(strength, lines=True)
    while True:
        strips = np.zeros((len(sources), height, width, 1), np.uint8)
        targets = np.full((len(sources), room), -1, np.int32)
        for strip, target, (pool, order) in zip(strips, targets, sources, strict=True):
            left, text, misses = int(rng.integers(PIXELS_PER_STEP)), "", 0
            while misses < 3:
                index = int(next(order)[0])
                line, label = pool.tensors[index][..., 0], pool.labels[index]
                stretched = round(line.shape[1] * np.exp(rng.uniform(-0.22, 0.18) * strength))
                stretched = max(stretched, PIXELS_PER_STEP * (steps_needed(label) + 1))
                if not text:
                    stretched = min(stretched, width - left)
                elif left + stretched > width or len(text + label) > room:
                    misses += 1
                    continue
                strip[:, left : left + stretched, 0] = Image.fromarray(line).resize(
                    (stretched, height)
                )
                left, text = left + stretched + int(rng.integers(12)), text + label
            target[: len(text)] = [columns.get(symbol, len(columns)) for symbol in text]
        yield augment(strips, rng), targets
