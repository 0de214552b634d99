"""The public data that the presets learn from. Only training splits are read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.data import Examples, load
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.synthetic import glyphs

OMNIGLOT_CREDIT = "Omniglot by Brenden Lake, Ruslan Salakhutdinov and Joshua Tenenbaum (MIT)"
HIJJA_CREDIT = "Hijja by Najwa Altwaijry, Isra Al-Turaiki and others (no licence stated)"


@dataclass(frozen=True)
class Sources:
    folder: Path

    @cached_property
    def mnist(self) -> Examples:
        return load(self.folder / "mnist").train

    @cached_property
    def ahcd(self) -> Examples:
        return load(self.folder / "ahcd").train

    @cached_property
    def hijja(self) -> Examples:
        """28 letters in all their forms. The folders are numbered in AHCD's order, then hamza."""
        examples = load(self.folder / "hijja.tar.xz").train
        numbers = [int(label.split()[0]) for label in examples.required_labels()]
        letters = examples.take(
            [index for index, number in enumerate(numbers) if number <= len(LETTERS)]
        )
        labels = [LETTERS[number - 1] for number in numbers if number <= len(LETTERS)]
        return Examples(letters.source, letters.images, labels, names=letters.names)

    def characters(self, name: str) -> Examples:
        return load(self.folder / "characters" / f"{name}.zip").train

    @cached_property
    def omniglot(self) -> dict[str, list[Array]]:
        return glyphs.omniglot(self.folder / "omniglot" / "strokes_background_small1.zip")

    def pen_paths(self) -> list[Array]:
        """Real glyphs of many scripts, as the pen's path."""
        bitmaps = np.asarray(self.mnist.images)[:4000]
        return [
            *map(glyphs.traced, bitmaps),
            *(one for many in self.omniglot.values() for one in many),
        ]
