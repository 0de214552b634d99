"""How time and memory grow with a page's area, a data set's size and a video's length."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from speed.timing import process, processes_in_turn, show_processes

_LOAD = "import sys; from keras_handwriting.data import load; load(sys.argv[1])"


def pages(data: Path) -> None:
    """A photo of five lines, repeated."""
    photo = np.asarray(Image.open(data / "number-pages" / "r1_photo_2.jpg").convert("RGB"))
    with tempfile.TemporaryDirectory() as scratch:
        commands = {}
        for copies in (1, 2, 4):
            page, path = np.tile(photo, (copies, copies, 1)), Path(scratch, f"{copies}.bmp")
            Image.fromarray(page).save(path)
            name = f"{page.size / 3e6:.1f} megapixels"
            commands[name] = (sys.executable, "-m", "edge", "--model", "numbers", path)
        show_processes("A page full of numbers", processes_in_turn(commands, rounds=3))


def loading(data: Path) -> None:
    from keras_handwriting.datasets import mnist

    (images, labels), _ = mnist.load_data(data / "mnist")
    table = np.column_stack([labels, images.reshape(len(images), -1)]).tolist()
    text = "".join(",".join(map(str, row)) + "\n" for row in table)
    with tempfile.TemporaryDirectory() as scratch:
        commands = {}
        for copies in (1, 10):
            path = Path(scratch, f"{copies}.csv")
            path.write_text(text * copies)
            commands[f"{copies * len(images):,} rows"] = (sys.executable, "-c", _LOAD, path)
        show_processes("Loading a pixel CSV", processes_in_turn(commands, rounds=1))


def camera(data: Path) -> None:
    print("\nA video: the rate and peak memory so far")
    print(process(sys.executable, "-m", "speed.camera").output, end="")
