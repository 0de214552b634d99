"""Read many files, in order, without letting one bad file stop the rest."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from edge.cli.advice import with_advice
from edge.errors import InputError
from edge.imaging.picture import Picture
from edge.inputs import pdf
from edge.inputs.folders import is_image_name, is_pdf_name, walk
from edge.inputs.images import PageCursor, has_pages, holds_image, is_pdf, page_areas, page_name
from edge.inputs.limits import OUT_OF_MEMORY
from edge.inputs.streams import STANDARD_INPUT, is_stream, spooled
from edge.outputs.printing import Result
from edge.recognition.reader import Prepared
from edge.recognizer import Recognizer, Region
from edge.results import Reading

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


@dataclass(frozen=True)
class FileReader:
    recognizer: Recognizer
    crop: Region | None = None
    explain: Path | None = None
    _cursor: PageCursor = field(default_factory=PageCursor, init=False)

    def __call__(self, page: Page) -> Result:
        path, file, number, _ = page
        picture = self._cursor.page(file, number - 1, path) if isinstance(file, str) else file
        return self._result(path, picture, number)

    def close(self) -> None:
        self._cursor.close()

    def _result(self, path: str, page: Picture | InputError, number: int) -> Result:
        if isinstance(page, InputError):
            return Result(path, page=number, error=str(page))
        try:
            reading, prepared = self.recognizer.examine(page, self.crop)
            if self.explain:
                _save_explanation(self.explain, path, page, prepared, reading)
        except (InputError, MemoryError) as error:
            cause = str(error) if isinstance(error, InputError) else OUT_OF_MEMORY
            name = page_name(path, number - 1)
            return Result(path, page=number, error=f"{name}: {cause.removeprefix(f'{name}: ')}")
        return Result(path, with_advice(reading, self.recognizer.card), number)


def killed(page: Page) -> Result:
    """The result for a page that ended the process which read it."""
    name = page_name(page.path, page.number - 1)
    error = f"{name}: its reader was killed; it may be {OUT_OF_MEMORY}"
    return Result(page.path, page=page.number, error=error)


def _save_explanation(
    folder: Path, path: str, picture: Picture, prepared: Prepared, reading: Reading
) -> None:
    from edge.outputs.explanation import explanation  # fonts are slow to import

    folder.mkdir(parents=True, exist_ok=True)
    stem = "stdin" if path == STANDARD_INPUT else Path(path).stem[:50]
    for copy in itertools.count(1):
        name = f"{stem}.explained{f'-{copy}' if copy > 1 else ''}.png"
        try:
            with (folder / name).open("xb") as file:  # never over an existing file
                explanation(picture, prepared, reading).save(file, "PNG")
            return
        except FileExistsError:
            continue
