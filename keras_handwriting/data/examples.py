"""Images with their labels, before any preprocessing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.inputs.folders import natural_key
from edge.inputs.images import decode, decode_page

Content = Path | bytes


class Page(NamedTuple):
    """One page of a PDF or TIFF, not yet decoded."""

    file: Content
    number: int  # from 0


class Entry(NamedTuple):
    """What is known about one image file."""

    label: str
    writer: str = ""
    split: str = ""


@dataclass(frozen=True)
class Examples:
    """Image files stay encoded until needed. `names` are their paths or ids in `source`."""

    source: str
    images: Sequence[Content | Page | Array] | Array
    labels: list[str] | None = None
    writers: list[str] | None = None
    names: list[str] | None = None
    credit: str = ""

    def __post_init__(self) -> None:
        if not len(self.images):
            raise InputError(f"{self.source}: holds no images")
        if self.labels is not None and len(self.labels) != len(self.images):
            raise InputError(
                f"{self.source}: {len(self.images)} images but {len(self.labels)} labels"
            )

    def __len__(self) -> int:
        return len(self.images)

    def with_labels(self, labels: list[str], file: str) -> "Examples":
        if len(labels) != len(self):
            raise InputError(
                f"{self.source}: {len(self)} images but {len(labels)} labels in {file}"
            )
        return replace(self, labels=labels)

    def take(self, indices: Sequence[int]) -> "Examples":
        return replace(
            self,
            images=[self.images[index] for index in indices],
            labels=self.labels and [self.labels[index] for index in indices],
            writers=self.writers and [self.writers[index] for index in indices],
            names=[self.name(index) for index in indices],
        )

    def name(self, index: int) -> str:
        return self.names[index] if self.names else str(index + 1)

    def picture(self, index: int) -> Picture:
        image = self.images[index]
        name = str(image) if isinstance(image, Path) else f"{self.source}: {self.name(index)}"
        return decode_page(*image, name) if isinstance(image, Page) else decode(image, name)

    def file(self, index: int) -> Path | None:
        """Where an image really lies, if it is a file or a page of one."""
        image = self.images[index]
        content = image.file if isinstance(image, Page) else image
        return content.resolve() if isinstance(content, Path) else None

    @property
    def are_files(self) -> bool:
        """Whether these came as image files, and not as rows of pixels."""
        return self.names is not None and not isinstance(self.images, np.ndarray)

    def required_labels(self) -> list[str]:
        if self.labels is None:
            raise InputError(
                f"{self.source}: the images have no labels; use class folders, a labels.csv, "
                "names like 8_image.jpg or a 'label' column, or pass --labels FILE"
            )
        return self.labels


@dataclass(frozen=True)
class Dataset:
    """Data without a split of its own is all in `train`."""

    name: str
    train: Examples
    test: Examples | None = None

    @property
    def held_out(self) -> Examples:
        """What to measure or predict on: the test split if there is one."""
        return self.test or self.train


def clean_label(label: str) -> str:
    """On one line, and in one spelling: macOS decomposes the accents in folder names."""
    return unicodedata.normalize("NFC", re.sub(r" *[^\S ]\s*", " ", label.strip()))


def encodable(name: str) -> str:
    """A file's name with the bytes that are not UTF-8 written out, so that it can be saved."""
    return name.encode(errors="backslashreplace").decode()


def in_natural_order(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(labels), key=natural_key))


def listed(items: Iterable[object], most: int = 12) -> str:
    """Items for a one-line message."""
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")
