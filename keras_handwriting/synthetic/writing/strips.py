"""Batches for a text model: photographed lines, packed side by side into strips of one width.

The network is fully convolutional, so a strip is read like one long line. That wastes little on
padding, and the backend compiles the step once.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.recognition.direction import reordered
from edge.recognition.grey_frame import PIXELS_PER_STEP, darkness, frame_crop
from edge.runtime.card import TextFormat
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing import crops
from keras_handwriting.synthetic.writing.written import resized, weighted

_SQUEEZE = 0.8  # a line may be narrowed to this share of its width to fit into a strip
_WAITING = 12  # lines to choose from for the end of a strip


class Line(NamedTuple):
    """Ink and its label, with how much it may still be bent and cluttered."""

    ink: Array
    label: str
    distortion: float = 1.0
    clutter: float = 1.0


Source = Callable[[Rng], Line]


def steps_needed(label: str) -> int:
    """CTC takes a step for each character, and a blank between repeats."""
    return len(label) + sum(a == b for a, b in itertools.pairwise(label))


def repeating(inks: Sequence[Array], labels: Sequence[str], distortion: float = 1.0) -> Source:
    """Real lines, which bring clutter of their own."""

    def draw(rng: Rng) -> Line:
        index = int(rng.integers(len(inks)))
        return Line(inks[index].reshape(inks[index].shape[:2]), labels[index], distortion, 0.45)

    return draw


def framed(line: Line, format: TextFormat, rng: Rng) -> Array:
    return frame_crop(photo_of(line, rng), format)


def photo_of(line: Line, rng: Rng) -> Image.Image:
    ink = crops.distorted(line.ink, rng, line.distortion) if line.distortion else line.ink
    crop = crops.cropped(ink, len(line.label), rng, line.clutter)
    return Image.fromarray(crops.photographed(crop, rng, 0.5 + line.clutter / 2))


def strip_batches(
    sources: dict[Source, float], labels: Sequence[str], shape: tuple[int, int, int], rng: Rng
) -> Iterator[tuple[Array, Array]]:
    """Strips of `shape` (count, height, width), with their targets. Each source gets its share.

    Lines are a space apart. A symbol that `labels` lacks counts as unknown.
    """
    count, height, width = shape
    columns = {label: index for index, label in enumerate(labels)}
    room = width // 10
    waiting: list[tuple[Array, str]] = []
    while True:
        strips = np.zeros((count, height, width, 1), np.float32)
        targets = np.full((count, room), -1, np.int32)
        for strip, target in zip(strips, targets, strict=True):
            while len(waiting) < _WAITING:
                line = weighted(rng, sources)(rng)
                if len(line.label) <= room:
                    waiting.append((darkness(photo_of(line, rng), height), reordered(line.label)))
            text = _pack(strip[..., 0], waiting, room, rng)
            target[: len(text)] = [columns.get(symbol, len(columns)) for symbol in text]
        yield strips, targets


def _pack(strip: Array, waiting: list[tuple[Array, str]], room: int, rng: Rng) -> str:
    """Move the first waiting line into the strip, and those after it that fit."""
    left, text, unused = int(rng.integers(4, 12 if rng.random() < 0.7 else 70)), "", []
    for index, (ink, label) in enumerate(waiting):
        free = strip.shape[1] - 4 - left
        fits = _SQUEEZE * ink.shape[1] <= free and len(text) + len(label) < room
        if index and not (fits and free > PIXELS_PER_STEP * (steps_needed(label) + 1)):
            unused.append((ink, label))
            continue
        ink = resized(ink, free / ink.shape[1], 1) if ink.shape[1] > free else ink
        strip[:, left : left + ink.shape[1]] = ink
        left += ink.shape[1] + int(len(strip) * rng.uniform(0.45, 0.9))
        text = f"{text} {label}".strip()
    waiting[:] = unused
    return text
