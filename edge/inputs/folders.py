"""Which files in a folder are images, and in what order people expect them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif"}
    | {".heic", ".heif", ".pgm", ".ppm", ".pbm", ".pdf"}
)


def natural_key(text: str) -> tuple[list[str | int], str]:
    """Sorts "9" before "10"."""
    parts = re.split(r"(\d{1,100})", text.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], text


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def is_image_name(name: str | PurePath) -> bool:
    return os.path.splitext(name)[1].lower() in IMAGE_SUFFIXES


def is_pdf_name(name: str | PurePath) -> bool:
    return os.path.splitext(name)[1].lower() == ".pdf"


def walk(folder: Path, _above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """All files below `folder` that are not hidden, in natural order, and any locked folder."""
    real = folder.resolve()
    if real in _above:  # a link back to a folder that is being read
        return
    if _above and not os.access(folder, os.R_OK | os.X_OK):
        yield folder
        return
    with os.scandir(folder) as listing:
        entries = [(entry.name, entry.is_dir()) for entry in listing if not is_hidden(entry.name)]
    for name, is_folder in sorted(entries, key=lambda entry: natural_key(entry[0])):
        if is_folder:
            yield from walk(folder / name, _above | {real})
        else:
            yield folder / name
