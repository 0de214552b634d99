"""Read many files, in order, without letting one bad file stop the rest."""

import itertools
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from PIL import Image

from edge.cli.advice import with_advice
from edge.errors import InputError
from edge.imaging.picture import Picture
from edge.inputs import pdf
from edge.inputs.folders import is_image_name, is_pdf_name, walk
from edge.inputs.images import PageCursor, has_pages, holds_image, is_pdf, page_areas, page_name
from edge.inputs.limits import OUT_OF_MEMORY
from edge.inputs.streams import STANDARD_INPUT, is_stream, spooled
from edge.outputs.printing import Result, printable
from edge.recognizer import Recognizer, Region

Outcome = TypeVar("Outcome")
_PIXELS_A_UNIT = 65_536  # take about as long to read as a small file does


class Page(NamedTuple):
    """A page of a document, or a file's only picture, not yet decoded."""

    path: str  # as the user knows it
    file: str | InputError  # where it lies, or why it could not be fetched
    number: int = 1
    area: int = 0  # in pixels, where that is known

    def effort(self) -> int:
        """In small files."""
        return max(self.area // _PIXELS_A_UNIT, 1)


def expand(inputs: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """The files named and the images in the folders named. Other files are counted in `skipped`."""
    skips_pdfs = not pdf.is_installed()
    for name in inputs:
        if name == STANDARD_INPUT or not Path(name).is_dir():
            yield name
            continue
        for path in walk(Path(name)):
            if skips_pdfs and (is_pdf_name(path) or (not is_image_name(path) and is_pdf(path))):
                skipped[f".pdf ({pdf.NEEDS_EXTRA})"] += 1
            # A folder here is a locked one, which gets its own error.
            elif is_image_name(path) or path.is_dir() or (path.is_file() and holds_image(path)):
                yield str(path)
            else:
                skipped[path.suffix.lower() or "no extension"] += 1


def pages_of(paths: Iterable[str], cleanup: ExitStack) -> Iterator[Page]:
    """Those of a pipe can be read until `cleanup` closes."""
    for path in paths:
        try:
            file = spooled(path, cleanup) if is_stream(path) else path
        except InputError as error:
            yield Page(path, error)
            continue
        for number, area in enumerate(page_areas(file) if has_pages(file) else [0], 1):
            yield Page(path, file, number, area)


class FileReader(ABC, Generic[Outcome]):
    """Decodes a page and reads it. Whatever goes wrong with one page is that page's outcome."""

    def __init__(self, explain: Path | None) -> None:
        self.explain, self._cursor = explain, PageCursor()

    @abstractmethod
    def read(self, picture: Picture, page: Page) -> Outcome: ...

    @abstractmethod
    def failed(self, page: Page, error: str) -> Outcome: ...

    def __call__(self, page: Page) -> Outcome:
        path, file, number, _ = page
        picture = self._cursor.page(file, number - 1, path) if isinstance(file, str) else file
        if isinstance(picture, InputError):
            return self.failed(page, str(picture))
        try:
            return self.read(picture, page)
        except (InputError, MemoryError) as error:
            cause = str(error) if isinstance(error, InputError) else OUT_OF_MEMORY
            name = page_name(path, number - 1)
            return self.failed(page, f"{name}: {cause.removeprefix(f'{name}: ')}")

    def close(self) -> None:
        self._cursor.close()

    def save_explanation(self, page: Page, picture: Image.Image) -> None:
        folder = self.explain or Path()
        folder.mkdir(parents=True, exist_ok=True)
        stem = "stdin" if page.path == STANDARD_INPUT else Path(page.path).stem[:50]
        for copy in itertools.count(1):
            name = f"{stem}.explained{f'-{copy}' if copy > 1 else ''}.png"
            # Never over an existing file.
            with suppress(FileExistsError), (folder / name).open("xb") as file:
                picture.save(file, "PNG")
                return


class ImageFiles(FileReader[Result]):
    def __init__(self, recognizer: Recognizer, crop: Region | None, explain: Path | None) -> None:
        super().__init__(explain)
        self.recognizer, self._crop = recognizer, crop

    def read(self, picture: Picture, page: Page) -> Result:
        reading, prepared = self.recognizer.examine(picture, self._crop)
        if self.explain:
            from edge.outputs.explanation import explanation  # fonts are slow to import

            self.save_explanation(page, explanation(picture, prepared, reading))
        return Result(page.path, with_advice(reading, self.recognizer.card), page.number)

    def failed(self, page: Page, error: str) -> Result:
        return Result(page.path, page=page.number, error=error)


def killed(page: Page) -> str:
    """The error for a page that ended the process which read it."""
    name = page_name(page.path, page.number - 1)
    return f"{name}: its reader was killed; it may be {OUT_OF_MEMORY}"


def report_skipped(skipped: Counter[str], found: int, inputs: Iterable[str]) -> None:
    if skipped:
        kinds = ", ".join(f"{number} {printable(kind)}" for kind, number in skipped.most_common())
        print(f"Skipped {skipped.total()} that are not images: {kinds}", file=sys.stderr)
    if not found:
        raise InputError(f"{', '.join(inputs)}: no images found")
