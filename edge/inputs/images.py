"""Decode images as people have them into upright, opaque, 8-bit pictures."""

import io
import itertools
import os
import struct
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from typing import IO

import numpy as np
from PIL import Image, UnidentifiedImageError

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.inputs import pdf
from edge.inputs.folders import is_pdf_name
from edge.inputs.limits import OUT_OF_MEMORY, TOO_MANY_PIXELS, check_pixels, own_limit
from edge.inputs.plain import from_array, plain

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP")
_HEIF_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_TIFF_STARTS = (b"II", b"MM")
_PDF_START = b"%PDF-"
_HEAD = 1024  # bytes, within which a PDF must start
_DETAIL = 900  # a reduced JPEG keeps at least this longer side
_HEADER_ERRORS = (SyntaxError, IndexError, TypeError, struct.error)
_DECODER_ERRORS = (*_HEADER_ERRORS, OSError, ValueError, EOFError, KeyError, OverflowError)

ImageFile = str | os.PathLike[str] | bytes
ImageSource = ImageFile | Image.Image | Array | Picture
_Decoder = Callable[[], Picture]


def decode(source: ImageSource, name: str | None = None) -> Picture:
    """Decode a path, bytes, a Pillow image or an array. Of a PDF or TIFF, the first page."""
    if isinstance(source, Picture):
        return source
    if isinstance(source, np.ndarray):
        return Picture(from_array(source))
    if isinstance(source, Image.Image):
        with _explained(name or "image"):
            return Picture(plain(source))
    if not isinstance(source, str | os.PathLike | bytes):
        raise TypeError(
            f"image must be a path, bytes, a Pillow image or an array, not {type(source).__name__}"
        )
    return decode_page(source, 0, name)


def decode_page(source: ImageFile, index: int, name: str | None = None) -> Picture:
    """Errors bear `name` as it is, whatever the page."""
    name = name or name_of(source)
    if is_pdf(source):
        return _rendered(source, index, name)
    with _explained(name), _opened(source) as file:
        for image in itertools.islice(_at_each_page(_open(file, name)), index, None):
            return _picture(image, file, name)
    raise InputError(f"{name}: has no page {index + 1}")


class PageCursor:
    """Decodes any page, and keeps its place in the file: finding a TIFF's passes all before it."""

    def __init__(self) -> None:
        self._source: ImageFile | None = None
        self._rest: Generator[_Decoder, None, None] | None = None
        self._next = 0

    def page(self, source: ImageFile, index: int, name: str) -> Picture | InputError:
        """A bad page gives its error."""
        if self._rest is None or source != self._source or index < self._next:
            self.close()
            self._source, self._rest, self._next = source, _decoders(source, name), 0
        decoder = next(itertools.islice(self._rest, index - self._next, None), None)
        self._next = index + 1
        try:
            return decoder() if decoder else InputError(f"{name}: has no page {index + 1}")
        except InputError as error:
            return error

    def close(self) -> None:
        if self._rest:
            self._rest.close()
        self._rest = None


def pages(source: ImageFile, name: str | None = None) -> Iterator[Picture | InputError]:
    """Every page of a PDF or TIFF, or any other file's one picture. A bad one gives its error."""
    with closing(PageCursor()) as cursor:
        for index in range(len(page_areas(source))):
            yield cursor.page(source, index, name or name_of(source))


def page_name(name: str, index: int) -> str:
    return f"{name} (page {index + 1})" if index else name


def page_areas(source: ImageFile) -> list[int]:
    """About each page's number of pixels, from the headers. Where the file breaks off, a last 0."""
    areas: list[int] = []
    try:
        if is_pdf(source):
            return pdf.page_areas(source, "")
        with _explained(""), _opened(source) as file:
            for image in _at_each_page(_open(file, "")):
                areas.append(image.width * image.height)
    except InputError:
        areas.append(0)
    return areas


def holds_image(source: ImageFile) -> bool:
    """Whether a file starts as an image does, whatever its name."""
    with suppress(InputError), _explained(""), _opened(source) as file:
        _open(file, "")
        return True
    return is_pdf(source)


def has_pages(source: ImageFile) -> bool:
    """Whether a file is of a kind that may hold several."""
    return _head(source).startswith(_TIFF_STARTS) or is_pdf(source)


def is_pdf(source: ImageFile) -> bool:
    """Mailers and servers may put bytes before the start, but any file might mention it."""
    head = _head(source)
    is_named = not isinstance(source, bytes) and is_pdf_name(os.fspath(source))
    return _PDF_START in head if is_named else head.lstrip().startswith(_PDF_START)


def _head(source: ImageFile) -> bytes:
    """Empty for a file that cannot be opened, which decoding it will report."""
    if isinstance(source, bytes) or os.path.isfile(source):
        with suppress(OSError), _opened(source) as file:
            return file.read(_HEAD)
    return b""


def _decoders(source: ImageFile, name: str) -> Generator[_Decoder, None, None]:
    """One for each page, to call before taking the next. Passing a page costs only its header."""
    count = 0
    try:
        if is_pdf(source):
            for index in range(len(pdf.page_areas(source, name))):
                yield partial(_rendered, source, index, page_name(name, index))
            return
        with _explained(name), _opened(source) as file:
            for image in _at_each_page(_open(file, name)):
                yield partial(_picture, image, file, page_name(name, count))
                count += 1
    except InputError as error:
        yield partial(_refuse, str(error).replace(name, page_name(name, count), 1))


def _refuse(message: str) -> Picture:
    raise InputError(message)


def _rendered(source: ImageFile, index: int, name: str) -> Picture:
    with _explained(name):
        return Picture(pdf.render(source, index, name))


def name_of(source: ImageSource) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return "image bytes" if isinstance(source, bytes) else "image"


def _opened(source: ImageFile) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")


def _at_each_page(image: Image.Image) -> Iterator[Image.Image]:
    """The same image, moved on each time. A TIFF's thumbnails and masks are not pages."""
    found = False
    for frame in itertools.count() if image.format == "TIFF" else ():
        try:
            with own_limit():
                image.seek(frame)  # not `n_frames`, which fails on a file that is cut short
        except EOFError:
            break
        tags = getattr(image, "tag_v2", {})
        if not (tags.get(254, 0) & 0b101 or tags.get(255) == 2):  # the new and old subfile types
            found = True
            yield image
    if not found:
        with own_limit():
            image.seek(0)
        yield image


def _picture(image: Image.Image, file: IO[bytes], name: str) -> Picture:
    width, height = image.size
    check_pixels(width * height, name)
    shrink = max(width, height) // _DETAIL
    with _explained(name):
        if shrink < 2 or image.format not in ("JPEG", "MPO"):
            whole = plain(image)
            return Picture(whole.copy() if whole is image else whole)
        image.draft(None, (max(width // shrink, 1), max(height // shrink, 1)))
        file.seek(0)
        full_size = partial(_whole_jpeg, file.read(), name)
        reduced = plain(image).copy()
        return Picture(reduced, max(width, height) / max(reduced.size), full_size=full_size)


def _whole_jpeg(content: bytes, name: str) -> Picture:
    with _explained(name):
        return Picture(plain(_open(io.BytesIO(content), name)))


def _open(file: IO[bytes], name: str) -> Image.Image:
    """As `Image.open`, but with our limit on pixels, and our messages."""
    head = file.read(16)
    if not head:
        raise InputError(f"{name}: the file is empty")
    is_heif = head[4:].startswith(_HEIF_BRANDS)
    if is_heif and not _heif_registered():
        raise InputError(
            f"{name}: HEIC needs the 'heic' extra, as in edge[heic]: pip install pillow-heif"
        )
    Image.preinit()
    for kind in ("HEIF",) if is_heif else _FORMATS:
        if kind not in Image.OPEN:
            Image.init()
        factory, accepts = Image.OPEN[kind]
        if accepts is None or accepts(head) is True:
            file.seek(0)
            try:
                with own_limit():
                    return factory(file, "")
            except _HEADER_ERRORS as error:
                raise InputError(f"{name}: damaged image ({error})") from error
    raise UnidentifiedImageError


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
    except MemoryError:
        raise InputError(f"{name}: {OUT_OF_MEMORY}") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name}: {TOO_MANY_PIXELS}") from None
    except UnidentifiedImageError:
        kinds = "JPEG, PNG, BMP, TIFF, WebP, GIF or HEIC image, or a PDF"
        raise InputError(f"{name}: not a {kinds}") from None
    except _DECODER_ERRORS as error:
        cause = getattr(error, "strerror", None) or f"damaged image ({error})"
        raise InputError(f"{name}: {cause}") from error
