"""How large an image may be."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image

from edge.errors import InputError

MAX_PIXELS = 250_000_000  # above Pillow's own limit, for the 200-megapixel photos of phones
_SHRINK = "save it with fewer pixels"
TOO_MANY_PIXELS = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels; {_SHRINK}"
OUT_OF_MEMORY = f"too large for the memory that is free; {_SHRINK}"
_COPIES = 3  # of an image, while it is decoded and read
_ALWAYS_FITS = 100_000_000  # bytes
_pillows_limit = threading.Lock()


def check_pixels(pixels: int, name: str) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(f"{name}: {TOO_MANY_PIXELS}")


def check_memory(pixels: float, is_grey: bool = False) -> None:
    """Linux kills a program that takes too much, so this asks first."""
    needed = _COPIES * pixels * (1 if is_grey else 4)
    if needed > _ALWAYS_FITS and needed > free_memory():
        raise MemoryError


def load_pixels(image: Image.Image) -> None:
    """Decode an opened image, if it fits."""
    pixels = image.width * image.height
    check_memory(pixels, is_grey=image.mode in ("1", "L"))
    if image.format != "TIFF" or pixels <= (Image.MAX_IMAGE_PIXELS or pixels):
        image.load()
        return
    with own_limit():  # only this decoder consults Pillow's limit again
        image.load()


@contextmanager
def own_limit() -> Iterator[None]:
    """Pillow has one limit for the whole program, so ours replaces it for no longer than needed."""
    with _pillows_limit:
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = before


def free_memory() -> float:
    """In bytes, with swap. Infinite where the system does not say."""
    with suppress(OSError):
        report = Path("/proc/meminfo").read_text()
        if amounts := re.findall(r"(?:MemAvailable|SwapFree): *(\d+) kB", report):
            return 1024 * sum(map(int, amounts))
    return float("inf")
