"""From files on disk: the first reading, a large photo, a large folder and a long PDF."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

from edge import Recognizer
from edge.cli.command import EXAMPLE
from speed import inputs, peers
from speed.timing import in_turn, processes_in_turn, show, show_processes

_EDGE = (sys.executable, "-m", "edge")
_LIBRARIES = "numpy, PIL.JpegImagePlugin, ai_edge_litert.interpreter"


def start(data: Path) -> None:
    with tempfile.NamedTemporaryFile(suffix=".jpg") as file:
        Image.fromarray(inputs.photos(data)[0]).save(file.name, quality=90)
        commands: dict[str, tuple[str, ...]] = {
            "edge": (*_EDGE, file.name),
            "RapidOCR": (sys.executable, "-P", peers.__file__, file.name),
            "only edge's libraries (the floor)": (sys.executable, "-c", f"import {_LIBRARIES}"),
        }
        if shutil.which("tesseract"):
            commands["Tesseract"] = ("tesseract", file.name, "-", "--psm", "10")
        show_processes("Process start to first reading", processes_in_turn(commands, rounds=9))


def large_jpeg(data: Path) -> None:
    works = {
        "edge": Recognizer().read,
        "Pillow, decoding only": lambda path: Image.open(path).load(),
    }
    show("A 12-megapixel JPEG, from disk", "ms", in_turn(works, inputs.large_jpegs(data) * 5))


def folder(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        photos, whole = inputs.photos(data), Path(scratch)
        for index in range(10_000):
            path = whole / str(index // 1000) / f"{index}.jpg"
            path.parent.mkdir(exist_ok=True)
            Image.fromarray(photos[index % len(photos)]).save(path, quality=90)
        read = (*_EDGE, "--format", "json", "--jobs")
        commands = {
            "10,000 files, two cores": (*read, 2, whole),
            "10,000 files, one core": (*read, 1, whole),
            "1,000 files, two cores": (*read, 2, whole / "0"),
        }
        runs = processes_in_turn(commands, rounds=3)
    show_processes("A folder of 320x240 JPEG files", runs)
    two, one, _ = (finished[0].output for finished in runs.values())
    order = [int(Path(json.loads(line)["path"]).stem) for line in two.splitlines()]
    print(f"  In order: {order == list(range(10_000))}. The same on both: {two == one}.")


def pdf(data: Path) -> None:
    """Scans of a short note."""
    note = Image.open(EXAMPLE)
    with tempfile.TemporaryDirectory() as scratch:
        short, long = Path(scratch, "short.pdf"), Path(scratch, "long.pdf")
        for path, count in ((short, 100), (long, 500)):
            note.save(path, save_all=True, append_images=[note] * (count - 1), resolution=200)
        read = (*_EDGE, "--model", "text", "--jobs")
        commands = {
            "100 pages, two cores": (*read, 2, short),
            "100 pages, one core": (*read, 1, short),
            "500 pages, two cores": (*read, 2, long),
        }
        show_processes("A PDF", processes_in_turn(commands, rounds=1))
