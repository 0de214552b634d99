"""A picture of why an image was read as it was: the photo, the ink found, the model's input."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.recognition.reader import Prepared
from edge.results import Reading

_PANEL, _GAP, _TITLE = 480, 16, 36
_SURE, _UNSURE, _GUIDE = (0, 150, 70), (225, 110, 0), (0, 90, 255)


def explanation(
    picture: Picture, prepared: Prepared, reading: Reading, crop: Box | None = None
) -> Image.Image:
    """With `crop`, the photo also shows that region, and rulers for choosing another."""
    shown = picture.resized(_PANEL / max(picture.image.size))
    photo = _annotated(shown, reading)
    if crop:
        _draw_rulers(photo, shown, crop)
    panels = {
        "Photo": photo,
        "Ink found": _ink(shown, prepared),
        "What the model saw": _inputs(prepared),
    }
    height = max(panel.height for panel in panels.values()) + _TITLE + _GAP
    sheet = Image.new("RGB", (3 * (_PANEL + _GAP) + _GAP, height), "white")
    for index, (title, panel) in enumerate(panels.items()):
        left = _GAP + index * (_PANEL + _GAP)
        ImageDraw.Draw(sheet).text((left, 8), title, "black", _font())
        sheet.paste(panel, (left, _TITLE))
    return sheet


def _font() -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    try:
        return ImageFont.load_default(16)
    except TypeError:  # Pillow before 10.1, as on Raspberry Pi OS Bookworm, has one size
        return ImageFont.load_default()


def _annotated(shown: Picture, reading: Reading) -> Image.Image:
    photo = shown.image.convert("RGB")
    draw = ImageDraw.Draw(photo)
    for line in reading.lines or [reading]:
        if line.box:
            box = shown.from_original(line.box).grown(3, photo.size)
            colour = _SURE if line.accepted else _UNSURE
            # Pillow's built-in font has no letters beyond Latin.
            text = line.text if line.text.isascii() else ""
            caption = f"{text}  {line.confidence:.0%}{'' if line.accepted else ' unsure'}"
            draw.rectangle(box, outline=colour, width=2)
            corner = (box.left, max(box.top - 20, 0))
            draw.rectangle(draw.textbbox(corner, caption, _font()), "white")
            draw.text(corner, caption, colour, _font())
    return photo


def _draw_rulers(photo: Image.Image, shown: Picture, crop: Box) -> None:
    draw = ImageDraw.Draw(photo)
    draw.rectangle(shown.from_original(crop), outline=_GUIDE, width=2)
    longest = max(shown.extent.width, shown.extent.height)
    step = 100 * math.ceil(longest / 800)
    for pixels in range(step, longest, step):
        at = pixels / shown.scale
        for tick, corner in (((at, 0, at, 10), (at + 3, 0)), ((0, at, 10, at), (0, at + 3))):
            draw.rectangle(draw.textbbox(corner, str(pixels), _font()), "white")
            draw.text(corner, str(pixels), _GUIDE, _font())
            draw.line(tick, _GUIDE, 2)


def _ink(shown: Picture, prepared: Prepared) -> Image.Image:
    panel = Image.new("L", shown.image.size)
    if prepared.view and prepared.seen is not None:
        place = shown.from_original(prepared.view.extent)
        ink = Image.fromarray((prepared.seen * 255).astype(np.uint8))
        panel.paste(ink.resize((max(place.width, 1), max(place.height, 1))), place[:2])
    return panel


def _inputs(prepared: Prepared) -> Image.Image:
    frames = [
        Image.fromarray(one[..., 0] if one.shape[2] == 1 else one) for one in prepared.tensors
    ]
    if not frames:
        return Image.new("L", (_PANEL, _PANEL // 4))
    pitch = frames[0].height + 2
    stack = Image.new(
        "RGB", (max(frame.width for frame in frames), pitch * len(frames) - 2), "white"
    )
    for index, frame in enumerate(frames):
        stack.paste(frame, (0, index * pitch))
    return ImageOps.contain(stack, (_PANEL, _PANEL), Image.Resampling.NEAREST)
