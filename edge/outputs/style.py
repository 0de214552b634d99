"""The colours and the font of explanations."""

from functools import cache

from PIL import ImageFont

SURE, UNSURE, GUIDE = (0, 150, 70), (225, 110, 0), (0, 90, 255)


@cache
def font() -> ImageFont.ImageFont | ImageFont.FreeTypeFont:
    try:
        return ImageFont.load_default(16)
    except TypeError:  # Pillow before 10.1, as on Raspberry Pi OS Bookworm, has one size
        return ImageFont.load_default()
