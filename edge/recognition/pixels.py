"""Classifiers of ordinary pictures, which are only resized."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.recognition.acceptance import Pattern, matched
from edge.recognition.classes import likeliest_class
from edge.recognition.reader import Prepared, Reader
from edge.recognition.traits import strangeness, traits
from edge.results import Reading, ReasonCode

_BLANK = 8  # grey levels between the darkest pixel and the lightest


class PixelsReader(Reader):
    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        image = picture.image.convert("L" if shape[2] == 1 else "RGB")
        image = image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC, reducing_gap=3)
        return Prepared([np.asarray(image).reshape(shape)], [picture.extent])

    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        reading = likeliest_class(logits[0], self.card, prepared.boxes[0])
        if not self._is_familiar(prepared.tensors[0]):
            return replace(reading, confidence=0.0, alternatives=()).refused(ReasonCode.UNFAMILIAR)
        return matched(reading, pattern)

    def _is_familiar(self, tensor: Array) -> bool:
        """A card of format 1 does not describe its data, so only a blank is known to be strange."""
        if self.card.familiar is None:
            return bool(np.ptp(tensor) > _BLANK)
        return bool(strangeness(traits(tensor[None]), self.card.familiar)[0] <= 1)
