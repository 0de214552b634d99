"""From a decoded image to a reading, on one thread."""

import shutil
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

from edge import Recognizer
from edge.imaging.arrays import Array
from speed import inputs, peers
from speed.timing import in_turn, milliseconds, show

_PAGE = "A page of 2,000 pixels"
_STAGES = {
    "taking the array": ["edge.recognizer.decode"],
    "resizing": ["edge.imaging.picture.Picture.reduced", "edge.imaging.picture.Picture.resized"],
    "testing for clean ink": ["edge.ink.seen.clean_ink"],
    "removing the paper": ["edge.layout.character.against_paper", "edge.layout.maps.contrasts"],
    "interpreter (the floor)": ["edge.runtime.interpreter.Network.quantised"],
    "connected pieces": ["edge.ink.seen.find_pieces"],
    "framing": [
        "edge.recognition.character.frame_character",
        "edge.recognition.text.TextReader.frame_crop",
    ],
    "deciding": [
        "edge.recognition.character.CharacterReader.decode",
        "edge.recognition.page.PageReader.decode",
    ],
}


def works(data: Path) -> list[tuple[str, str, list[Array]]]:
    return [
        ("A 320x240 photo", "digits", inputs.photos(data)),
        ("A logbook cell", "numbers", inputs.lines(data, "clinic-cells", 200)),
        ("A line of text", "text", inputs.lines(data, "iam-lines", 50)),
        (_PAGE, "text", inputs.pages(data)),
    ]


def against_peers(data: Path) -> None:
    for title, model, images in works(data):
        peer = peers.rapidocr(whole_page=title == _PAGE)
        rounds = 1 if title == _PAGE else 5
        times = in_turn({"edge": Recognizer(model).read, "RapidOCR": peer}, images, rounds)
        if title != _PAGE and shutil.which("tesseract"):
            times["Tesseract"] = milliseconds(peers.tesseract(model == "digits"), images[::10])
        show(title, "ms", times)


def stages(data: Path) -> None:
    for title, model, images in works(data):
        recognizer, spent = Recognizer(model), Counter[str]()
        recognizer.read(images[0])
        with ExitStack() as patches:
            for stage, targets in _STAGES.items():
                for target in targets:
                    patches.enter_context(patch(target, _timed(resolve_name(target), stage, spent)))
            started = time.perf_counter_ns()
            for image in images:
                recognizer.read(image)
            whole = time.perf_counter_ns() - started
        spent["choosing pieces, and the rest"] = whole - spent.total()
        print(f"\n{title}: mean time of each stage")
        for stage, part in spent.most_common():
            print(f"  {stage:34}{part / len(images) / 1e6:9.2f} ms  {part / whole:4.0%}")


def _timed(function: Callable[..., Any], stage: str, spent: Counter[str]) -> Callable[..., Any]:
    def timed(*arguments: Any) -> Any:
        started = time.perf_counter_ns()
        result = function(*arguments)
        spent[stage] += time.perf_counter_ns() - started
        return result

    return timed
