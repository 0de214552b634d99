"""Read many files, in order, without letting one bad file stop the rest."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from edge.cli.advice import with_advice
from edge.errors import InputError
from edge.imaging.picture import Picture
from edge.inputs.folders import is_image_name, walk
from edge.inputs.images import holds_image, pages
from edge.inputs.limits import OUT_OF_MEMORY
from edge.outputs.printing import Result
from edge.recognition.reader import Prepared
from edge.recognizer import Recognizer, Region
from edge.results import Reading


def expand(inputs: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """The files named and the images in the folders named. Other files are counted in `skipped`."""
    for name in inputs:
        if not Path(name).is_dir():
            yield name
            continue
        for path in walk(Path(name)):
            # A folder here is a locked one, which gets its own error.
            if is_image_name(path) or path.is_dir() or (path.is_file() and holds_image(path)):
                yield str(path)
            else:
                skipped[path.suffix.lower() or "no extension"] += 1


@dataclass(frozen=True)
class FileReader:
    recognizer: Recognizer
    crop: Region | None = None
    explain: Path | None = None

    def __call__(self, path: str) -> list[Result]:
        """A result for each page."""
        return [self._result(path, page, number) for number, page in enumerate(pages(path), 1)]

    def _result(self, path: str, page: Picture | InputError, number: int) -> Result:
        if isinstance(page, InputError):
            return Result(path, page=number, error=str(page))
        try:
            prepared = self.recognizer.prepare(page, self.crop)
            reading = self.recognizer.read_prepared(prepared)
            if self.explain:
                _save_explanation(self.explain, path, page, prepared, reading)
        except (InputError, MemoryError) as error:
            cause = str(error) if isinstance(error, InputError) else OUT_OF_MEMORY
            return Result(path, page=number, error=f"{path}: {cause.removeprefix(f'{path}: ')}")
        return Result(path, with_advice(reading, self.recognizer.card), number)


def killed(path: str) -> list[Result]:
    """The result for a file that ended the process which read it."""
    return [Result(path, error=f"{path}: its reader was killed; it may be {OUT_OF_MEMORY}")]


def _save_explanation(
    folder: Path, path: str, picture: Picture, prepared: Prepared, reading: Reading
) -> None:
    from edge.outputs.explanation import explanation  # fonts are slow to import

    folder.mkdir(parents=True, exist_ok=True)
    for copy in itertools.count(1):
        name = f"{Path(path).stem[:50]}.explained{f'-{copy}' if copy > 1 else ''}.png"
        try:
            with (folder / name).open("xb") as file:  # never over an existing file
                explanation(picture, prepared, reading).save(file, "PNG")
            return
        except FileExistsError:
            continue
