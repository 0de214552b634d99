"""Decode images as people have them into upright, opaque, 8-bit pictures."""

import io
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import IO

import numpy as np
from PIL import Image, ImageFilter, ImageOps, UnidentifiedImageError

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.imaging.picture import Picture

MAX_PIXELS = 250_000_000
_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_HEIF_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_DETAIL = 900  # a reduced JPEG keeps at least this longer side
_DECODER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, KeyError, TypeError, struct.error)

# Pillow's own limit is global, and would refuse the 200-megapixel photos of current phones.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


ImageSource = str | os.PathLike[str] | bytes | Image.Image | Array | Picture


def decode(source: ImageSource, name: str | None = None) -> Picture:
    """Decode a path, bytes, a Pillow image or an array. Of a TIFF this gives the first page."""
    if isinstance(source, Picture):
        return source
    if isinstance(source, np.ndarray):
        return Picture(_opaque(_from_array(source)))
    if isinstance(source, Image.Image):
        with _explained(name or "image"):
            return Picture(_plain(source))
    if not isinstance(source, str | os.PathLike | bytes):
        raise TypeError(
            f"image must be a path, bytes, a Pillow image or an array, not {type(source).__name__}"
        )
    return next(pages(source, name))


def pages(source: str | os.PathLike[str] | bytes, name: str | None = None) -> Iterator[Picture]:
    """Every page of a TIFF, or the one picture of any other file."""
    name = name or ("image bytes" if isinstance(source, bytes) else os.fspath(source))
    with (
        _explained(name),
        io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file,
    ):
        image = _open(file, name)
        for page in range(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1):
            if page:
                image.seek(page)
            width, height = image.size
            if width * height > MAX_PIXELS:
                raise Image.DecompressionBombError
            shrink = max(width, height) // _DETAIL
            full_size = None
            if shrink > 1 and image.format in ("JPEG", "MPO"):
                image.draft(None, (max(width // shrink, 1), max(height // shrink, 1)))
                file.seek(0)
                full_size = partial(_whole_jpeg, file.read(), name)
            plain = _plain(image)
            scale = max(width, height) / max(plain.size)
            yield Picture(plain.copy() if plain is image else plain, scale, full_size=full_size)


def holds_image(path: os.PathLike[str]) -> bool:
    """Whether a file starts as an image does, whatever its name."""
    with suppress(InputError), _explained(""), open(path, "rb") as file:
        _open(file, "")
        return True
    return False


def _whole_jpeg(content: bytes, name: str) -> Picture:
    with _explained(name):
        return Picture(_plain(Image.open(io.BytesIO(content), formats=("JPEG",))))


def _open(file: IO[bytes], name: str) -> Image.Image:
    head = file.read(12)
    if not head:
        raise InputError(f"{name}: the file is empty")
    if not head[4:].startswith(_HEIF_BRANDS):
        return Image.open(file, formats=_FORMATS)
    if not _heif_registered():
        raise InputError(
            f"{name}: HEIC needs the 'heic' extra, as in edge[heic]: pip install pillow-heif"
        )
    return Image.open(file, formats=("HEIF",))


@cache
def _heif_registered() -> bool:
    with suppress(ImportError):
        from pillow_heif import register_heif_opener

        register_heif_opener()
        return True
    return False


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        limit = MAX_PIXELS // 1_000_000
        raise InputError(f"{name}: larger than the limit of {limit} megapixels") from None
    except UnidentifiedImageError:
        raise InputError(f"{name}: not a JPEG, PNG, BMP, TIFF, WebP, GIF or HEIC image") from None
    except _DECODER_ERRORS as error:
        cause = getattr(error, "strerror", None) or f"damaged image ({error})"
        raise InputError(f"{name}: {cause}") from error


def _plain(image: Image.Image) -> Image.Image:
    image.load()
    # Loading has turned a TIFF upright, though Pillow 9 leaves its tag in place.
    if image.format != "TIFF" and image.getexif().get(0x0112, 1) != 1:
        image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith(("I", "F")):
        return _from_array(np.asarray(image))
    if image.mode in ("RGBA", "LA", "PA") or "transparency" in image.info:
        return _opaque(image.convert("RGBA"))
    if image.mode in ("L", "RGB"):
        return image
    return _undithered(image) if image.mode == "1" else image.convert("RGB")


def _undithered(image: Image.Image) -> Image.Image:
    """A 1-bit image as grey. Where shades were dithered, blurring brings them back."""
    bits, grey = np.asarray(image), image.convert("L")
    inner = bits[1:-1, 1:-1]
    lone = (inner != bits[:-2, 1:-1]) & (inner != bits[2:, 1:-1])
    lone &= (inner != bits[1:-1, :-2]) & (inner != bits[1:-1, 2:])
    is_dithered = np.count_nonzero(lone) > max(0.02 * bits.size, 200)
    return grey.filter(ImageFilter.GaussianBlur(1.5)) if is_dithered else grey


def to_uint8(values: Array) -> Array:
    """Scale booleans, floats in 0..1 and integers of up to 16 bits to 0..255."""
    if values.dtype == np.uint8 and values.max() != 1:
        return values
    if values.dtype.kind not in "buif" or not np.isfinite(values).all():
        raise InputError("image values must be finite numbers")
    peak = float(values.max())
    # Resizing overshoots a little at both ends.
    white = (
        1.0
        if peak < 1.5
        else max(255, 2 ** int(peak / (1.2 if values.dtype.kind == "f" else 1)).bit_length() - 1)
    )
    if values.min() < -0.25 * min(white, max(peak / 4, 1)):  # standardised values, for one
        raise InputError("image values must lie in 0..1, 0..255 or 0..65535")
    scaled: Array = np.clip(values * np.float32(255 / white) + 0.5, 0, 255).astype(np.uint8)
    return scaled


def _from_array(array: Array) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))):
        raise InputError(
            "an image array must be (height, width) or (height, width, 1, 3 or 4), not "
            f"{array.shape}"
        )
    return Image.fromarray(to_uint8(array))


def _opaque(image: Image.Image) -> Image.Image:
    """Put a background behind transparency: more paper around a photo, a contrast to a drawing."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    weakest, strongest = np.flatnonzero(alpha.histogram())[[0, -1]]
    if weakest == strongest:
        return image.convert("RGB")
    visible = alpha.point(lambda level: 255 * (2 * level > weakest + strongest))
    counts = np.cumsum(image.convert("L").histogram(visible))
    dark, middle, light = np.searchsorted(counts, counts[-1] * np.array([0.001, 0.5, 0.999]))
    is_large = counts[-1] > image.width * image.height / 2
    has_paper = light - dark > 32 and (is_large or (dark < 96 and middle > 160))
    level = int(middle) if has_paper else 0 if middle > 160 else 255
    flat = Image.new("RGB", image.size, (level,) * 3)
    flat.paste(image, mask=alpha)
    return flat
