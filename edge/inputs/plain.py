"""Bring any mode, depth and orientation of image to plain grey or RGB."""

from numbers import Real

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.inputs.limits import load_pixels

_MOST_STRETCH = 4.5  # a resolution more uneven than any fax's is a mistake in the header


def plain(image: Image.Image) -> Image.Image:
    """The image upright, opaque and with square pixels, as 8-bit grey or RGB."""
    stretch = _stretch(image)
    load_pixels(image)
    # Loading has turned a TIFF upright, though Pillow 9 leaves its tag in place.
    if image.format != "TIFF" and image.getexif().get(0x0112, 1) != 1:
        image = ImageOps.exif_transpose(image) or image
    image = _eight_bit(image)
    if stretch == 1:
        return image
    size = round(image.width * max(1 / stretch, 1)), round(image.height * max(stretch, 1))
    return image.resize(size, Image.Resampling.BILINEAR)


def from_array(array: Array) -> Image.Image:
    return _opaque(_from_array(array))


def _stretch(image: Image.Image) -> float:
    """The height of a pixel of the upright image over its width. A fax's is about 2."""
    if image.format not in ("TIFF", "PNG", "BMP"):
        return 1
    tags = getattr(image, "tag_v2", None)
    stated = (tags.get(282), tags.get(283)) if tags else image.info.get("dpi", (0, 0))
    across, down = (float(one) if isinstance(one, Real) else 0 for one in stated)
    if not (across > 0 and down > 0 and 1.1 < max(across / down, down / across) < _MOST_STRETCH):
        return 1
    is_turned = image.getexif().get(0x0112) in (5, 6, 7, 8)
    return down / across if is_turned else across / down


def _eight_bit(image: Image.Image) -> Image.Image:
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
