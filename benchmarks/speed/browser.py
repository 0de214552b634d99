"""The drawing, form and review pages, in Chromium."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from speed.timing import in_turn, process, show

_TRAINING = (sys.executable, "-m", "keras_handwriting")
_STROKES = """count => {
  strokes = Array.from({ length: count }, (_, index) =>
    [[0.1, 0.3], [0.3, 0.3], [0.2, 0.7]].map(([x, y]) =>
      [(x + index / 3) * pad.height, y * pad.height]));
  paint();
  showReading();
}"""


@contextmanager
def _browser() -> Iterator[tuple[Any, Path]]:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(), Path(scratch)


def drawing(data: Path) -> None:
    def timed(model: str, characters: int) -> None:
        process(*_TRAINING, "export", model, "--to", "web", "--out", path := folder / "pad.html")
        steps = {
            "opening": lambda _: page.goto(path.as_uri()),
            f"reading {characters} drawn": lambda _: page.evaluate(_STROKES, characters),
        }
        show(f"The drawing page of {model}", "ms", in_turn(steps, range(5)))
        path.unlink()

    with _browser() as (page, folder):
        for model, characters in (("digits", 1), ("numbers", 6), ("text", 6)):
            timed(model, characters)


def form(data: Path) -> None:
    reference = data / "forms" / "nist-hsf"
    with _browser() as (page, folder):
        command = ("form", min(reference.glob("*.jpg")), "--out", folder / "form.json")
        made = process(*_TRAINING, *command, BROWSER="true")
        opening = in_turn(
            {"opening": lambda _: page.goto((folder / "form.html").as_uri())}, range(5)
        )
        show("The form page", "ms", {"making it": [1000 * made.seconds]} | opening)


def review(data: Path) -> None:
    photos = sorted((data / "forms" / "grade-table").glob("sheet*.jpg")) * 8
    with _browser() as (page, folder):
        path = folder / "check.html"
        process(sys.executable, "-m", "edge", "--table", *photos, "--review", path)
        steps = {
            "opening": lambda _: page.goto(path.as_uri()),
            "showing all cells, or not": lambda _: page.click("#all"),
            "confirming one": lambda _: page.keyboard.press("Enter"),
        }
        title = f"A review page of 10,240 cells and {path.stat().st_size / 1e6:.0f} MB"
        show(title, "ms", in_turn(steps, range(5)))
