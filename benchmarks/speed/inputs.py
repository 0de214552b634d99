"""The images that are timed."""

import zipfile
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


def lines(data: Path, name: str, count: int) -> list[Array]:
    """Evenly spread over a set's zip."""
    with zipfile.ZipFile(data / "lines" / f"{name}.zip") as archive:
        names = sorted(one for one in archive.namelist() if is_image_name(Path(one)))
        files = map(archive.read, names[:: len(names) // count][:count])
        return [np.asarray(decode(file).image.convert("RGB")) for file in files]


def pages(data: Path) -> list[Array]:
    """Every third of those that are 2,000 pixels long."""
    images = (decode(path).at_full_size().image for path in image_files(data / "pages"))
    return [np.asarray(one.convert("RGB")) for one in images if max(one.size) == 2000][::3]


def large_jpegs(data: Path) -> list[Path]:
    return [
        path
        for path in image_files(data / "phone-digits")
        if np.prod(Image.open(path).size) >= 12_000_000
    ]
