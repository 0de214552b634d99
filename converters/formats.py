"""The table of formats. Writers are imported when used, so that `--help` can list the names."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from converters.tfjs_files import TFJS_FILES
from edge import Card

if TYPE_CHECKING:
    import keras

    from converters.parity import Check


@dataclass(frozen=True)
class Export:
    """All that any writer may need. `check` is called only by those that try their file."""

    model: "keras.Model"
    card: Card
    title: str
    check: "Callable[[], Check]"


@dataclass(frozen=True)
class Format:
    write: Callable[[Export, Path], None]
    suffixes: tuple[str, ...]  # the first is the default
    files: tuple[str, ...] = ()  # for a format that is a folder
    name_in_folder: str | None = None  # for a file that may be asked for by its folder


def _tflite(export: Export, path: Path) -> None:
    from converters import tflite

    tflite.write(export.model, export.card, export.check(), path)


def _h5(export: Export, path: Path) -> None:
    from converters import h5

    h5.write(export.model, export.card, export.check().samples, path)


def _tfjs(export: Export, path: Path) -> None:
    from converters import tfjs

    tfjs.write(export.model, export.card, path)


def _web(export: Export, path: Path) -> None:
    from converters import web

    web.write(export.model, export.card, export.title, path)


FORMATS = {
    "tflite": Format(_tflite, (".tflite",)),
    "h5": Format(_h5, (".h5", ".hdf5")),
    "tfjs": Format(_tfjs, ("-tfjs",), files=TFJS_FILES),
    "web": Format(_web, (".html", ".htm"), name_in_folder="index.html"),
}
