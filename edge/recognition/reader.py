"""From a picture to a model's input. Training and the device both come through here."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array, Box
from edge.inputs.images import Picture
from edge.layout.character import find_character
from edge.layout.lines import find_lines
from edge.recognition.frames import frame_character, frame_line
from edge.runtime.card import Card


@dataclass(frozen=True)
class Prepared:
    """A uint8 tensor and a box for each character or line, and the ink `seen` in `view`."""

    tensors: list[Array]
    boxes: list[Box]
    view: Picture | None = None
    seen: Array | None = None
    parts: int = 1
    crowded: bool = False

    @classmethod
    def of(cls, tensor: Array) -> "Prepared":
        """A tensor that was prepared earlier."""
        return cls([tensor], [Box(0, 0, tensor.shape[1], tensor.shape[0])])


def prepare(picture: Picture, card: Card, shape: tuple[int, ...]) -> Prepared:
    """`shape` is the input of a `pixels` model; for ink, the card's frame decides."""
    if card.frame is None:
        image = picture.image.convert("L" if shape[2] == 1 else "RGB")
        image = image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC, reducing_gap=3)
        return Prepared([np.asarray(image).reshape(shape)], [picture.extent])
    if card.task == "line":
        page = find_lines(picture)
        frames = [frame_line(line.ink, card.frame)[..., None] for line in page.lines]
        return Prepared(frames, [line.box for line in page.lines], page.view, page.seen)
    found = find_character(picture)
    if found is None:
        return Prepared([], [])
    frame = frame_character(found.ink, card.frame)[..., None]
    return Prepared([frame], [found.box], found.view, found.seen, found.parts, found.crowded)
