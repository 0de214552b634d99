"""Cut each line out of a picture, as dark writing on light paper."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.layout.lines import find_lines

_ONE_LINE = 64  # pixels; a picture no higher than this has no room for two legible lines
_MARGINS = (0.3, 0.12)  # beside and above a line's ink, in its heights
_TIGHT = 0.45  # a lone line that fills this much of the picture's height was cropped already
_BLOCK = 16


@dataclass(frozen=True)
class Crop:
    image: Image.Image
    box: Box  # in the original image


@dataclass(frozen=True)
class Crops:
    """With the ink `seen` in `view`, if the lines had to be looked for."""

    crops: list[Crop]
    view: Picture | None = None
    seen: Array | None = None


def crop_lines(picture: Picture) -> Crops:
    if picture.image.height <= _ONE_LINE:
        return Crops([whole(picture)])
    page = find_lines(picture)
    if len(page.lines) == 1 and page.lines[0].box.height > _TIGHT * picture.extent.height:
        return Crops([whole(picture)], page.view, page.seen)
    picture, crops = picture.at_full_size(), []
    for line in page.lines:
        left, top, right, bottom = box = picture.from_original(line.box)
        across, down = (round(share * box.height) + 1 for share in _MARGINS)
        around = Box(left - across, top - down, right + across, bottom + down)
        crops.append(whole(picture.cropped(around.grown(0, picture.image.size))))
    return Crops(crops, page.view, page.seen)


def whole(picture: Picture) -> Crop:
    """A picture that is one line."""
    grey = picture.image.convert("L")
    return Crop(ImageOps.invert(grey) if _is_light_on_dark(grey) else grey, picture.extent)


def _is_light_on_dark(grey: Image.Image) -> bool:
    """Writing is the few pixels that stand far from their surroundings, in either direction."""
    grey = grey.reduce(max(grey.height // (2 * _BLOCK), 1))
    around = grey.reduce(_BLOCK).resize(grey.size, Image.Resampling.BILINEAR)
    away = np.subtract(np.asarray(grey), np.asarray(around), dtype=np.float32).ravel()
    return bool(np.einsum("i,i,i", away, away, away) > 0)
