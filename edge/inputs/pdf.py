"""Render the pages of a PDF, with the `documents` extra."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import Any, NamedTuple

from PIL import Image, ImageChops

from edge.errors import InputError
from edge.inputs.limits import check_memory, check_pixels
from edge.inputs.optional import imported
from edge.inputs.plain import plain

NEEDS_EXTRA = "PDF needs the 'documents' extra, as in edge[documents]: pip install pypdfium2"
MAX_PAGES = 10_000
_DRAWN_SCALE = 200 / 72  # pixels a point, for pen strokes and text
_MOST_DRAWN_PIXELS = 12_000_000
_MOST_SCANNED_PIXELS = 36_000_000  # A4 at 600 dpi
_SCAN_SHARE = 0.25  # of a page; images that cover less are logos and illustrations
_SPECK_SHARE = 0.01
_INSET = 1e-5  # of an image's side: far less than a pixel, and more than rounding errors
_JPEG_SCAN, _JPEG_END = b"\xff\xda", b"\xff\xd9"
_DAMAGED = "damaged PDF; save or scan it again"
# pdfium is not thread-safe, even between documents, so none of its objects outlives this lock.
_pdfium_lock = threading.Lock()

PdfFile = str | os.PathLike[str] | bytes


class _Placed(NamedTuple):
    """An image on a page."""

    scale: float  # its pixels a point
    share: float  # of the page's area


def is_installed() -> bool:
    return find_spec("pypdfium2") is not None


def page_areas(source: PdfFile, name: str) -> list[int]:
    """About how many pixels each page has, without looking at what is on it."""
    with _document(source, name) as (pdfium, document):
        areas = []
        for index in range(len(document)):
            try:
                areas.append(round(math.prod(document.get_page_size(index)) * _DRAWN_SCALE**2))
            except pdfium.PdfiumError:  # rendering the page will report it
                areas.append(0)
        return areas


def render(source: PdfFile, index: int, name: str) -> Image.Image:
    """A page as a viewer shows it: turned, cropped, and with its annotations and form fields."""
    # An open document keeps every scan that it has shown, so each page opens its own.
    with _document(source, name) as (pdfium, document), closing(document[index]) as page:
        scale = _scale(pdfium.raw, page, name)
        _inset_images(pdfium, page)
        check_memory(math.prod(page.get_size()) * scale**2)
        with closing(page.render(scale)) as bitmap:
            image = bitmap.to_pil()  # a copy, since the bitmap is BGR
    return plain(_in_fewest_colours(image))


@contextmanager
def _document(source: PdfFile, name: str) -> Iterator[tuple[Any, Any]]:
    """The library, and the document open in it."""
    with _pdfium_lock:
        pdfium = imported("pypdfium2", f"{name}: {NEEDS_EXTRA}")
        raw = pdfium.raw
        # `PdfDocument` would blame a file without pages for the error of the file before it.
        if isinstance(source, bytes):
            handle = raw.FPDF_LoadMemDocument64(source, len(source), None)
        else:
            handle = raw.FPDF_LoadDocument(os.fsencode(source), None)
        if not handle:
            is_locked = raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            cause = "encrypted PDF; save a copy without its password" if is_locked else _DAMAGED
            raise InputError(f"{name}: {cause}")
        try:
            with closing(pdfium.PdfDocument(handle)) as document:
                if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                    raise InputError(f"{name}: an XFA form cannot be shown; print it to a new PDF")
                if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                    document.init_forms()
                    raw.FPDF_RemoveFormFieldHighlight(document.formenv)
                _check_page_count(len(document), name)
                yield pdfium, document
        except pdfium.PdfiumError as error:
            raise InputError(f"{name}: {_DAMAGED}") from error


def _check_page_count(count: int, name: str) -> None:
    if count < 1:
        raise InputError(f"{name}: the PDF has no pages; save or scan it again")
    if count > MAX_PAGES:
        raise InputError(f"{name}: more than the limit of {MAX_PAGES:,} pages; split it")


def _scale(raw: Any, page: Any, name: str) -> float:
    """Pixels a point: those of the page's scan, and enough for whatever is drawn on it."""
    width, height = page.get_size()
    area = width * height
    if not 0 < area < math.inf:
        raise InputError(f"{name}: {_DAMAGED}")
    images, is_drawn_on = [], raw.FPDFPage_GetAnnotCount(page) > 0
    for part in page.get_objects():
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            images.append(_placed(part, area, name))
        elif part.type != raw.FPDF_PAGEOBJ_FORM:  # a group, whose parts follow
            # Scanners lay invisible text over a page, to make it searchable.
            is_drawn_on |= (
                raw.FPDFTextObj_GetTextRenderMode(part) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            )

    drawn = min(_DRAWN_SCALE, math.sqrt(_MOST_DRAWN_PIXELS / area))
    scans = [image for image in images if image.share >= _SPECK_SHARE]
    scales = [image.scale for image in scans]
    if sum(image.share for image in scans) < _SCAN_SHARE:
        scales = [drawn]
    elif is_drawn_on or len(scans) < len(images):
        scales.append(drawn)
    scale = min(max(scales), math.sqrt(_MOST_SCANNED_PIXELS / area))
    # `render` rounds the size up, and one pixel too many would blur the whole scan.
    return float(min((max(round(side * scale), 1) - 0.01) / side for side in (width, height)))


def _placed(image: Any, page_area: float, name: str) -> _Placed:
    """Also refuses an image that is too large, or that pdfium would silently leave out."""
    columns, rows = image.get_px_size()
    check_pixels(columns * rows, name)
    check_memory(columns * rows, is_grey=True)
    matrix, group = image.get_matrix(), image.container
    while group is not None:
        matrix, group = matrix.multiply(group.get_matrix()), group.container
    width, height = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    share = width * height / page_area
    if share >= _SPECK_SHARE and (not image.get_metadata().bits_per_pixel or _is_cut_short(image)):
        raise InputError(f"{name}: {_DAMAGED}")
    return _Placed(max(columns / width, rows / height) if share else 0, share)


def _is_cut_short(image: Any) -> bool:
    """Whether it is a JPEG whose last scan has no end. pdfium would show the rest as grey."""
    if image.get_filters(skip_simple=True) != ["DCTDecode"]:
        return False
    jpeg = bytes(image.get_data(decode_simple=True))
    return jpeg.rfind(_JPEG_END) < jpeg.rfind(_JPEG_SCAN)


def _inset_images(pdfium: Any, page: Any) -> None:
    """pdfium rounds an image's edges outwards, so a rounding error would stretch it by a pixel."""
    inset = pdfium.PdfMatrix(1 - 2 * _INSET, 0, 0, 1 - 2 * _INSET, _INSET, _INSET)
    for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        image.set_matrix(inset.multiply(image.get_matrix()))


def _in_fewest_colours(image: Image.Image) -> Image.Image:
    """A grey or 1-bit scan gets its mode back, so that it reads as its image file would."""
    grey, *others = image.split()
    if any(ImageChops.difference(grey, other).getbbox() for other in others):
        return image
    return grey if any(grey.histogram()[1:-1]) else grey.convert("1", dither=Image.Dither.NONE)
