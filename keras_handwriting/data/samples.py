"""Run data through `edge`'s preprocessing, so that training sees what the device will."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from tqdm import tqdm

from edge import Card, InputError, Reading
from edge.imaging.arrays import Array
from edge.inputs.images import ImageSource, decode
from edge.recognition.kinds import reader_for
from edge.recognition.reader import Prepared, Reader
from edge.runtime.card import Frame
from keras_handwriting.data.examples import Examples
from keras_handwriting.data.parallel import mapped
from keras_handwriting.data.splits import balanced

_PARTS = 100
_BLOCK = 8  # columns


@dataclass(frozen=True)
class Samples:
    """Model inputs with their labels. Only lines differ in width."""

    tensors: list[Array]
    labels: list[str]

    @classmethod
    def of(cls, pairs: Iterable[tuple[Array, str]]) -> "Samples":
        pairs = list(pairs)
        return cls([tensor for tensor, _ in pairs], [label for _, label in pairs])

    def __len__(self) -> int:
        return len(self.labels)

    def __add__(self, other: "Samples") -> "Samples":
        return Samples(self.tensors + other.tensors, self.labels + other.labels)

    def take(self, indices: Iterable[int]) -> "Samples":
        indices = list(indices)
        return Samples([self.tensors[i] for i in indices], [self.labels[i] for i in indices])

    def some(self, most: int) -> "Samples":
        """A random choice, the same each time."""
        return self.take(np.random.default_rng(0).permutation(len(self))[:most])

    def spread(self, most: int) -> "Samples":
        """A random choice that takes the labels in turn."""
        return self.take(balanced(self.labels, most))

    def prepared(self) -> list[Prepared]:
        return [Prepared.of(tensor) for tensor in self.tensors]

    def stacked(self, most: int) -> Array:
        """The first inputs as one array, lines cut or padded to a common width."""
        chosen = self.tensors[:most]
        width = int(np.median([tensor.shape[1] for tensor in chosen]))
        padding = ((0, 0), (0, width), (0, 0))
        return np.stack([np.pad(tensor, padding)[:, :width] for tensor in chosen])


def frame(images: Iterable[ImageSource], geometry: Frame | None = None) -> Array:
    """Images of single characters as an `ink` model's input: uint8, (count, 32, 32, 1).

    logits = kh.from_preset("digits").predict(kh.frame(["seven.jpg"]))
    """
    if isinstance(images, str | bytes):
        raise InputError("frame takes a list of images; `kh.data.load` reads a folder")
    geometry = geometry or Frame()
    reader = reader_for(Card(("",), frame=geometry))
    blank = np.zeros((geometry.size, geometry.size, 1), np.uint8)
    found = (reader.prepare(decode(image), blank.shape).tensors for image in images)
    return np.stack([tensors[0] if tensors else blank for tensors in found])


def prepare_all(examples: Examples, card: Card, shape: Sequence[int]) -> list[Prepared]:
    """Each image as the model sees it, without the pictures that explain it."""
    indices, size = range(len(examples)), len(examples) // _PARTS + 1
    parts = [examples.take(indices[start : start + size]) for start in indices[::size]]
    prepared = mapped(partial(_prepared, reader_for(card), tuple(shape)), parts)
    every = itertools.chain.from_iterable(prepared)
    return list(tqdm(every, "Preparing images", len(examples), leave=False, disable=None))


def _prepared(reader: Reader, shape: tuple[int, ...], examples: Examples) -> list[Prepared]:
    found = (reader.prepare(examples.picture(index), shape) for index in range(len(examples)))
    return [replace(one, view=None, seen=None) for one in found]


def samples_of(examples: Examples, card: Card, shape: Sequence[int]) -> tuple[Samples, list[int]]:
    """The labelled images in which ink was found, and their indices."""
    labels = examples.required_labels()
    tensors = map(main_tensor, prepare_all(examples, card, shape))
    found = {index: tensor for index, tensor in enumerate(tensors) if tensor is not None}
    return Samples(list(found.values()), [labels[index] for index in found]), list(found)


def main_tensor(prepared: Prepared) -> Array | None:
    """A labelled image shows one character or line; what lies above or below is stray ink."""
    if len(prepared.tensors) < 2:
        return prepared.tensors[0] if prepared.tensors else None
    row = max(prepared.places, key=lambda place: place.ink.width * place.ink.height).row
    pairs = zip(prepared.tensors, prepared.places, strict=True)
    line = np.hstack([tensor for tensor, place in pairs if place.row == row])
    # Together, the crops' margins would be a wider gap than a network sees across.
    is_inked = np.maximum.reduceat(line.max(axis=(0, 2)), range(0, line.shape[1], _BLOCK)) > 127
    is_kept = np.convolve(is_inked, np.ones(7))[3:-3] > 0
    return line[:, is_kept.repeat(_BLOCK)[: line.shape[1]]] if is_kept.any() else line


def decode_each(card: Card, tensors: Sequence[Array], logits: Sequence[Array]) -> list[Reading]:
    """A reading for each input, from the network's output for it."""
    reader, pairs = reader_for(card), zip(tensors, logits, strict=True)
    return [reader.decode(Prepared.of(tensor), [output]) for tensor, output in pairs]
