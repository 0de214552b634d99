"""The parts of an explanation that show a page's lines and words. No mark covers any writing."""

import unicodedata

from PIL import Image, ImageChops, ImageDraw

from edge.imaging.picture import Picture
from edge.outputs.style import SURE, UNSURE, font
from edge.recognition.reader import Prepared
from edge.results import Reading

_MARGIN = 34  # beside the photo, for the lines' numbers
_CAPTION = 24
_MOST_LISTED = 200


def underlined(shown: Picture, reading: Reading) -> Image.Image:
    """The photo with a bar under each word, and each line's number at the right."""
    width, height = shown.image.size
    photo = Image.new("RGB", (width + _MARGIN, height + 3), "white")
    photo.paste(shown.image)
    bars = Image.new("RGB", photo.size, "white")
    for number, line in enumerate(reading.lines, 1):
        for part in line.words or [line]:
            left, _, right, bottom = shown.from_original(part.box or shown.extent)
            ImageDraw.Draw(bars).line((left, bottom + 1, right, bottom + 1), _colour(part), 3)
        if line.box:
            _, top, _, bottom = shown.from_original(line.box)
            corner = (width + 4, (top + bottom) / 2 - 9)
            ImageDraw.Draw(photo).text(corner, str(number), _colour(line), font())
    # Multiplied, as a highlighter's colour is, so that the next line's ink shows through.
    return ImageChops.multiply(photo, bars)


def listed(prepared: Prepared, reading: Reading, width: int) -> Image.Image:
    """Each line as the model saw it, under its number and its reading."""
    shown = [(line, _crops_of(line, prepared)) for line in reading.lines[:_MOST_LISTED]]
    pitch = _CAPTION + max((len(tensor) for tensor in prepared.tensors), default=0) + 6
    panel = Image.new("RGB", (width, max(pitch * len(shown), 1)), "white")
    for index, (line, crops) in enumerate(shown):
        caption = (
            f"{index + 1}   {in_ascii(line.text)}   {line.confidence:.0%}   {line.reason or ''}"
        )
        ImageDraw.Draw(panel).text((0, index * pitch), caption, _colour(line), font())
        zoom, left = min(width / sum(crop.width for crop in crops), 1), 0
        for crop in crops:
            smaller = crop.resize([max(round(side * zoom), 1) for side in crop.size])
            panel.paste(smaller, (left, index * pitch + _CAPTION))
            left += smaller.width
    return panel


def _crops_of(line: Reading, prepared: Prepared) -> list[Image.Image]:
    pairs = zip(prepared.tensors, prepared.boxes, strict=True)
    inside = (tensor for tensor, box in pairs if box.within(line.box or box) == box)
    return [Image.fromarray(255 - tensor[..., 0]) for tensor in inside]


def _colour(reading: Reading) -> tuple[int, int, int]:
    return SURE if reading.accepted else UNSURE


def in_ascii(text: str) -> str:
    """Pillow's built-in font has little else."""
    bare = (one for one in unicodedata.normalize("NFD", text) if not unicodedata.combining(one))
    return "".join(one if one.isascii() else "?" for one in bare)
