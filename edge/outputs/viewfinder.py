"""One picture file that explains a camera's newest frame, for aiming and for choosing a crop."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.outputs.explanation import explanation, sheet_explanation
from edge.outputs.sheets import Sheet
from edge.recognition.reader import Prepared
from edge.results import Reading

_PAUSE = 0.5  # seconds between writes, which spares the processor and the SD card


class Viewfinder:
    def __init__(self, folder: Path, crop: tuple[int, int, int, int] | None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path, self._crop = folder / "camera-newest.png", crop
        self._unwritten: Callable[[], Image.Image] | None = None
        self._due = time.monotonic()

    def __call__(self, picture: Picture, prepared: Prepared, reading: Reading) -> None:
        self._show(partial(explanation, picture, prepared, reading, self._crop_of(picture)))

    def show_sheet(self, picture: Picture, sheet: Sheet) -> None:
        self._show(partial(sheet_explanation, picture, sheet.readings, self._crop_of(picture)))

    def close(self) -> None:
        self._write()

    def _crop_of(self, picture: Picture) -> Box:
        return Box(*self._crop) if self._crop else picture.extent

    def _show(self, draw: Callable[[], Image.Image]) -> None:
        self._unwritten = draw
        if time.monotonic() >= self._due:
            self._write()

    def _write(self) -> None:
        if self._unwritten is None:
            return
        # A viewer that reloads the file must never see half of it.
        scratch = self._path.with_name(f".{self._path.name}")
        self._unwritten().save(scratch, compress_level=1)
        os.replace(scratch, self._path)
        self._unwritten, self._due = None, time.monotonic() + _PAUSE
