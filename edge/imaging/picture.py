"""An image that remembers its place in the original, through crops and resizing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box

ONE_LINE = 64  # pixels; a picture no higher than this has no room for two legible lines


@dataclass(frozen=True)
class Picture:
    """An L or RGB image. Its pixels each cover `scale` of the upright original, from `origin`.

    A large JPEG is decoded at a half, a quarter or an eighth, until `full_size` is called.
    """

    image: Image.Image
    scale: float = 1.0
    origin: tuple[float, float] = (0, 0)
    full_size: "Callable[[], Picture] | None" = None

    @cached_property
    def pixels(self) -> Array:
        return np.asarray(self.image)

    @property
    def extent(self) -> Box:
        """The part of the original that this picture shows."""
        return self.in_original(Box(0, 0, *self.image.size))

    def at_full_size(self) -> "Picture":
        return self.full_size() if self.full_size else self

    def in_original(self, box: Box) -> Box:
        return box.scaled(self.scale, *self.origin)

    def from_original(self, box: Box) -> Box:
        left, top = self.origin
        return box.scaled(1 / self.scale, -left / self.scale, -top / self.scale)

    def reduced(self, factor: int) -> "Picture":
        if factor <= 1:
            return self
        if factor not in self._reductions:
            smaller = Picture(self.image.reduce(factor), self.scale * factor, self.origin)
            self._reductions[factor] = smaller
        return self._reductions[factor]

    @cached_property
    def _reductions(self) -> "dict[int, Picture]":
        """Kept, since several stages ask for the same one."""
        return {}

    def resized(self, zoom: float) -> "Picture":
        if zoom == 1:
            return self
        width, height = (max(round(side * zoom), 1) for side in self.image.size)
        image = self.image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=1.5)
        return Picture(image, self.scale / zoom, self.origin)

    def cropped(self, box: Box) -> "Picture":
        left, top = self.origin
        origin = (left + box.left * self.scale, top + box.top * self.scale)
        # `crop` would refuse a part of a large photo that is above Pillow's limit on pixels.
        part = Image.new(self.image.mode, (box.width, box.height))
        part.paste(self.image, (-box.left, -box.top))
        return Picture(part, self.scale, origin)
