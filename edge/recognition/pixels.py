"""Classifiers of ordinary pictures, which are only resized."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.recognition.acceptance import Pattern, matched
from edge.recognition.classes import likeliest_class
from edge.recognition.reader import Prepared, Reader
from edge.results import Reading


class PixelsReader(Reader):
    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        image = picture.image.convert("L" if shape[2] == 1 else "RGB")
        image = image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC, reducing_gap=3)
        return Prepared([np.asarray(image).reshape(shape)], [picture.extent])

    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        return matched(likeliest_class(logits[0], self.card, prepared.boxes[0]), pattern)
