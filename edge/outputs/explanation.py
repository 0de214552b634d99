"""A picture of why an image was read as it was: the photo, the ink found, the model's input."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.outputs.line_panels import in_ascii, listed, underlined
from edge.outputs.style import GUIDE, SURE, UNSURE, font
from edge.recognition.reader import Prepared
from edge.results import Reading

_PANEL, _GAP, _TITLE = 480, 16, 36
_PAGE, _FEW_LINES = 1100, 4  # a page of more lines is shown this large


def explanation(
    picture: Picture, prepared: Prepared, reading: Reading, crop: Box | None = None
) -> Image.Image:
    """With `crop`, the photo also shows that region, and rulers for choosing another."""
    side = _PAGE if len(reading.lines) > _FEW_LINES else _PANEL
    shown = picture.resized(side / max(picture.image.size))
    if reading.lines:
        panels = {
            "Photo": underlined(shown, reading),
            "What the model saw": listed(prepared, reading, side),
        }
    else:
        panels = {"Photo": _annotated(shown, reading), "What the model saw": _input(prepared)}
    if prepared.seen is not None:
        panels = {"Photo": panels["Photo"], "Ink found": _ink(shown, prepared)} | panels
    if crop:
        _draw_rulers(panels["Photo"], shown, crop)
    height = max(panel.height for panel in panels.values()) + _TITLE + _GAP
    widths = [max(panel.width, _PANEL) + _GAP for panel in panels.values()]
    sheet = Image.new("RGB", (sum(widths) + _GAP, height), "white")
    for index, (title, panel) in enumerate(panels.items()):
        left = _GAP + sum(widths[:index])
        ImageDraw.Draw(sheet).text((left, 8), title, "black", font())
        sheet.paste(panel, (left, _TITLE))
    return sheet


def sheet_explanation(
    picture: Picture, cells: list[Reading], crop: Box | None = None
) -> Image.Image:
    """The photo, and beside it a pale copy with each cell's reading in its place."""
    shown = picture.resized(_PAGE / max(picture.image.size))
    photo = shown.image.convert("RGB")
    pale = photo.point(lambda level: 195 + level * 60 // 255)
    for cell in cells:
        left, top, right, bottom = shown.from_original(cell.box or shown.extent)
        text = in_ascii(cell.text)[:16] + "?" * (not cell.accepted) or "-"
        corner = ((left + right) / 2 - 4 * len(text), (top + bottom) / 2 - 9)
        ImageDraw.Draw(pale).text(corner, text, SURE if cell.accepted else UNSURE, font())
    if crop:
        _draw_rulers(photo, shown, crop)
    return Image.fromarray(np.hstack([np.asarray(photo), np.asarray(pale)]))


def _annotated(shown: Picture, reading: Reading) -> Image.Image:
    photo = shown.image.convert("RGB")
    if reading.box:
        draw, box = ImageDraw.Draw(photo), shown.from_original(reading.box).grown(3, photo.size)
        colour = SURE if reading.accepted else UNSURE
        # Pillow's built-in font has no letters beyond Latin.
        text = reading.text if reading.text.isascii() else ""
        caption = f"{text}  {reading.confidence:.0%}{'' if reading.accepted else ' unsure'}"
        draw.rectangle(box, outline=colour, width=2)
        corner = (box.left, max(box.top - 20, 0))
        draw.rectangle(draw.textbbox(corner, caption, font()), "white")
        draw.text(corner, caption, colour, font())
    return photo


def _draw_rulers(photo: Image.Image, shown: Picture, crop: Box) -> None:
    draw = ImageDraw.Draw(photo)
    draw.rectangle(shown.from_original(crop), outline=GUIDE, width=2)
    longest = max(shown.extent.width, shown.extent.height)
    step = 100 * math.ceil(longest / 800)
    for pixels in range(step, longest, step):
        at = pixels / shown.scale
        for tick, corner in (((at, 0, at, 10), (at + 3, 0)), ((0, at, 10, at), (0, at + 3))):
            draw.rectangle(draw.textbbox(corner, str(pixels), font()), "white")
            draw.text(corner, str(pixels), GUIDE, font())
            draw.line(tick, GUIDE, 2)


def _ink(shown: Picture, prepared: Prepared) -> Image.Image:
    panel = Image.new("L", shown.image.size)
    if prepared.view and prepared.seen is not None:
        place = shown.from_original(prepared.view.extent)
        ink = Image.fromarray((prepared.seen * 255).astype(np.uint8))
        panel.paste(ink.resize((max(place.width, 1), max(place.height, 1))), place[:2])
    return panel


def _input(prepared: Prepared) -> Image.Image:
    if not prepared.tensors:
        return Image.new("L", (_PANEL, _PANEL // 4))
    tensor = prepared.tensors[0]
    frame = Image.fromarray(tensor[..., 0] if tensor.shape[2] == 1 else tensor)
    return ImageOps.contain(frame, (_PANEL, _PANEL), Image.Resampling.NEAREST)
