"""The real lines, characters, fonts and sentences that `text` and `numbers` learn from."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import matplotlib

from edge import InputError
from edge.imaging.arrays import Array
from edge.recognition.grey_frame import darkness
from keras_handwriting.data import Examples, load
from keras_handwriting.data.named import MNIST_CREDIT
from keras_handwriting.synthetic.writing import crops
from keras_handwriting.synthetic.writing.font_hand import Font
from keras_handwriting.synthetic.writing.glyph_hand import Glyphs, glyphs_of
from keras_handwriting.synthetic.writing.written import trimmed

_COLLECTIONS = {
    "csafe-words": "the CSAFE Handwriting Database by Crawford, Ray, Carriquiry and others",
    "dhsd": "DHSD by Riaz, Saifullah, Agne and Dengel",
    "poilus": "CREMMA Testaments de Poilus by Chagué, Clérice and others",
    "mss": "CREMMA MSS 19 by Clérice, Chagué and others",
    "peraire": "Peraire Ground Truth by Chagué and Pérez",
    "stanford": "Memorials for Jane Lathrop Stanford by Guimarães, Maurel, Ozturk and Chagué",
    "weather-cells": "Jungle Weather cells by Hufkens and volunteers",
}
CREDIT = "; ".join(
    [
        *(f"{credit} (CC BY 4.0)" for credit in _COLLECTIONS.values()),
        MNIST_CREDIT,
        "digits by Schroeder and contributors (CC0) and by wblachowski (MIT)",
        "capitals from CrowdFlower's transcriptions of names (CC0)",
        "text from Common Voice (CC0), Tatoeba (CC BY 2.0 FR), XQuAD (CC BY-SA 4.0) and GeoNames "
        "(CC BY 4.0)",
        "fonts under the OFL and Apache-2.0",
    ]
)
HELD_COLLECTION = "stanford"  # never trained on, so that it stands for other people's paper
SYSTEM_FONTS = Path("/usr/share/fonts")
_HELD_WRITERS = 12  # one in this many, of the other collections
_SCRIPTS = (
    "Arabic", "Devanagari", "Bengali", "Hebrew", "Thai", "Tamil", "Telugu", "Gujarati", "Ethiopic",
    "Gurmukhi", "Syriac", "Khmer", "Kannada",
)  # fmt: skip


class RealLine(NamedTuple):
    ink: Array  # `crops.HEIGHT` high
    label: str
    writer: str


@dataclass(frozen=True)
class TextSources:
    """`folder` holds lines/, characters/, fonts/, text/ and mnist/. No test split is used."""

    folder: Path

    @cached_property
    def collections(self) -> dict[str, Examples]:
        return {
            name: load(self.folder / "lines" / f"{name}.zip", lines=True).train
            for name in _COLLECTIONS
        }

    @cached_property
    def held_out(self) -> dict[str, Examples]:
        held = {name: self._indices(name, held=True) for name in _COLLECTIONS}
        return {name: self.collections[name].take(some) for name, some in held.items() if some}

    @cached_property
    def lines(self) -> dict[str, list[RealLine]]:
        def line(examples: Examples, index: int) -> RealLine:
            ink = darkness(examples.picture(index).image.convert("L"), crops.HEIGHT)
            label = examples.required_labels()[index].replace("ſ", "s")
            return RealLine(ink, label, examples.writers[index] if examples.writers else "")

        return {
            name: [line(examples, index) for index in self._indices(name, held=False)]
            for name, examples in self.collections.items()
            if name != HELD_COLLECTION
        }

    @cached_property
    def sentences(self) -> dict[str, list[str]]:
        files = sorted((self.folder / "text").glob("*.txt"))
        return {file.stem: file.read_text("utf-8").splitlines() for file in files}

    @cached_property
    def handwriting_fonts(self) -> list[Font]:
        with (self.folder / "fonts" / "fonts.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return [
            Font(self.folder / "fonts" / one["file"], one["caps_only"] == "true") for one in rows
        ]

    @cached_property
    def print_fonts(self) -> list[Font]:
        bundled = Path(matplotlib.get_data_path(), "fonts", "ttf")
        files = [*bundled.glob("DejaVuS*[!y].ttf"), *bundled.glob("STIXGeneral*.ttf")]
        return [*map(Font, sorted(files)), *self._installed("Liberation*.ttf")]

    @cached_property
    def foreign_fonts(self) -> list[Font]:
        return self._installed(*(f"Noto*{script}-Regular.ttf" for script in _SCRIPTS))

    @cached_property
    def script_fonts(self) -> list[Font]:
        return self._installed("NotoS*-Regular.ttf", "NotoNaskh*-Regular.ttf")

    @cached_property
    def digit_writers(self) -> list[Glyphs]:
        """One set of digits for each known writer, and as many sets that mix MNIST's writers."""
        swiss = self._glyphs("swiss-digits")
        mixed = glyphs_of(load(self.folder / "mnist").train)
        known = [glyphs for writer, glyphs in swiss.items() if writer not in _held_among(swiss)]
        symbols = [*self._glyphs("symbols").values()] * 2
        return [*known, *symbols, *[mixed] * len(known)]

    @cached_property
    def held_digits(self) -> Examples:
        examples = load(self.folder / "characters" / "swiss-digits.zip").train
        held = _held_among(writers := examples.writers or [])
        return examples.take([index for index, writer in enumerate(writers) if writer in held])

    @cached_property
    def capitals(self) -> Glyphs:
        return next(iter(self._glyphs("capitals").values()))

    def _indices(self, name: str, held: bool) -> list[int]:
        writers = self.collections[name].writers or [""] * len(self.collections[name])
        chosen = set(writers) if name == HELD_COLLECTION else _held_among(writers)
        return [index for index, writer in enumerate(writers) if (writer in chosen) == held]

    def _glyphs(self, name: str) -> dict[str, Glyphs]:
        examples = load(self.folder / "characters" / f"{name}.zip").train
        writers: dict[str, dict[str, list[Array]]] = defaultdict(dict)
        for index, label in enumerate(examples.required_labels()):
            image = examples.picture(index).image.convert("L")
            if (ink := darkness(image, crops.HEIGHT)).max() == 255:
                writer = examples.writers[index] if examples.writers else ""
                writers[writer].setdefault(label, []).append(trimmed(ink).ink)
        return dict(writers)

    def _installed(self, *patterns: str) -> list[Font]:
        files = {file.name: file for one in patterns for file in SYSTEM_FONTS.rglob(one)}
        if not files:
            raise InputError(
                f"{SYSTEM_FONTS}: has no {patterns[0]}; install Debian's fonts-liberation and "
                "fonts-noto-core"
            )
        return [Font(files[name]) for name in sorted(files)]


def _held_among(writers: Iterable[str]) -> set[str]:
    return set(sorted(set(writers))[_HELD_WRITERS // 2 :: _HELD_WRITERS])
