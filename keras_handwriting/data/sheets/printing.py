"""Write a collection sheet as a PDF."""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from edge.errors import InputError
from edge.outputs.files import replacing
from keras_handwriting.data.examples import clean_label, listed
from keras_handwriting.data.formats.tables import read_lines
from keras_handwriting.data.sheets.pages import DPI, LONGEST_CODE, ROWS, SheetPage

_MOST_LABELS = 2000
_LONGEST_LABEL = 60  # bytes
_LABEL_SIZE = 80  # pixels


def labels_in(text_or_file: str) -> list[str]:
    """Separated by white space, or by commas too."""
    text = text_or_file
    if os.path.isfile(text_or_file):
        text = " ".join(read_lines(Path(text_or_file)))
    elif len(text.split()) == 1 and Path(text).suffix.lower() in (".txt", ".csv"):
        raise InputError(f"{text}: no such file of labels")
    words = text.split()
    if all(word.endswith(",") for word in words[:-1]) and "," not in words[:-1]:
        words = text.replace(",", " ").split() or words
    labels = list(dict.fromkeys(map(clean_label, words)))
    if len(labels) < 2:
        raise InputError(
            "a sheet needs two labels or more, with spaces between them, as in 'a b c'"
        )
    if len(labels) > _MOST_LABELS:
        raise InputError(
            f"{len(labels):,} labels are more than the limit of {_MOST_LABELS:,} for a sheet"
        )
    if long := [label for label in labels if len(label.encode(errors="replace")) > _LONGEST_LABEL]:
        raise InputError(
            f"the label '{long[0][:30]}...' is too long; put spaces between the labels"
        )
    return labels


def write_sheet(
    labels: Sequence[str], out: Path, paper: str = "a4", font: Path | None = None
) -> int:
    """Returns the number of pages."""
    fonts = {label: _font_for(label, font) for label in labels}
    if lacking := [f"'{label}'" for label in labels if not fonts[label]]:
        owner = f"{font}: lacks" if font else "no installed font has"
        raise InputError(
            f"{owner} {listed(lacking)}; pass a font that has this script as --font FILE"
        )
    groups, images = _on_pages(labels), []
    for number, rows in enumerate(groups, 1):
        page = SheetPage(paper, number, len(groups), rows)
        image = page.drawn()
        for row, label in enumerate(rows):
            _write_label(image, label, str(fonts[label]), page, row)
        images.append(image.point(lambda level: 255 * (level > 150), "1"))
    with replacing(out) as scratch:
        images[0].save(
            scratch,
            "PDF",
            resolution=DPI,
            save_all=True,
            append_images=images[1:],
            title="Handwriting samples",
        )
    return len(images)


def _on_pages(labels: Sequence[str]) -> list[tuple[str, ...]]:
    pages: list[tuple[str, ...]] = [()]
    for label in labels:
        code = SheetPage("letter", _MOST_LABELS, _MOST_LABELS, (*pages[-1], label)).code
        if len(pages[-1]) == ROWS or len(code.encode()) > LONGEST_CODE:
            pages.append(())
        pages[-1] += (label,)
    return pages if len(pages) > 1 else [pages[0] * (ROWS // len(labels))]


def _write_label(image: Image.Image, label: str, font: str, page: SheetPage, row: int) -> None:
    box, draw = page.label_box(row), ImageDraw.Draw(image)
    left, top, right, bottom = ImageFont.truetype(font, _LABEL_SIZE).getbbox(label)
    zoom = min(0.9 * box.width / max(right - left, bottom - top, 1), 1)
    corner = (
        (box.left + box.right - zoom * (left + right)) / 2,
        (box.top + box.bottom - zoom * (top + bottom)) / 2,
    )
    draw.text(corner, label, 0, ImageFont.truetype(font, _LABEL_SIZE * zoom))


def _font_for(label: str, chosen: Path | None) -> str | None:
    needed = {ord(symbol) for symbol in label if unicodedata.category(symbol) != "Cf"}
    if chosen and not _symbols(str(chosen)):
        raise InputError(f"{chosen}: not a TrueType or OpenType font file")
    files = [str(chosen)] if chosen else _installed()
    return next((file for file in files if needed <= _symbols(file)), None)


@cache
def _installed() -> list[str]:
    """The plain styles first. A last resort has a placeholder for every symbol."""
    files = sorted(font_manager.findSystemFonts(), key=lambda file: ("Regular" not in file, file))
    usable = (file for file in files if "lastresort" not in file.lower() and "Emoji" not in file)
    return [str(font_manager.findfont("DejaVu Sans")), *usable]


@cache
def _symbols(file: str) -> frozenset[int]:
    with suppress(OSError, TTLibError, KeyError), TTFont(file, fontNumber=0, lazy=True) as font:
        return frozenset(font.getBestCmap() or ())
    return frozenset()
