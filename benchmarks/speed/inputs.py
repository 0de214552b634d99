"""The images that are timed."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from edge.imaging.arrays import Array
from edge.inputs.folders import is_image_name, walk
from edge.inputs.images import decode


def image_files(folder: Path) -> list[Path]:
    return [path for path in walk(folder) if is_image_name(path)]


def photos(data: Path) -> list[Array]:
    """Every other image of phone-digits, scaled and cropped to 320x240."""
    images = (decode(path).image for path in image_files(data / "phone-digits")[::2])
    return [np.asarray(ImageOps.fit(image.convert("RGB"), (320, 240))) for image in images]


def cheques(data: Path) -> list[Array]:
    paths = image_files(data / "cheques" / "test")
    return [np.asarray(decode(path).image.convert("RGB")) for path in paths]


def large_jpegs(data: Path) -> list[Path]:
    return [
        path
        for path in image_files(data / "phone-digits")
        if np.prod(Image.open(path).size) >= 12_000_000
    ]
