"""The pictures that the review page has of a cell."""

import io
from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image, ImageOps

from edge.imaging.boxes import Box

_VIEW = (480, 84)  # pixels
_OVERVIEW = 900
_AROUND = 0.25  # of a cell's shorter side


class Exhibit(NamedTuple):
    """JPEG files. `overview` is shared by the cells of a sheet, and `place` is in shares of it."""

    view: bytes
    sample: bytes  # the crop to train on, if the cell holds one line
    is_number: bool
    overview: bytes
    place: tuple[float, ...]


def exhibits(
    flat: Image.Image, cells: Iterable[tuple[Box, list[Image.Image], bool]]
) -> list[Exhibit]:
    """For each cell's box on `flat`, the crops of its lines, and whether it holds a number."""
    overview = _jpeg(_within(flat, (_OVERVIEW, _OVERVIEW)), 45)
    found = []
    for box, lines, is_number in cells:
        around = box.grown(_AROUND * min(box.width, box.height), flat.size)
        view = _within(flat.crop(around), (_VIEW[0], _VIEW[1] * max(len(lines), 1)))
        sample = _jpeg(lines[0], 85) if len(lines) == 1 else b""
        view = ImageOps.autocontrast(view, cutoff=(0, 2)) if lines else view
        place = tuple(round(edge / flat.size[side % 2], 4) for side, edge in enumerate(box))
        found.append(Exhibit(_jpeg(view, 60), sample, is_number, overview, place))
    return found


def _within(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    zoom = min(size[0] / image.width, size[1] / image.height, 1)
    size = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
    return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1.5)


def _jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, optimize=True)
    return file.getvalue()
