"""Learn a new alphabet from few examples, and print the int8 file's figures for each seed.

python benchmarks/alphabets.py DATA_FOLDER NAME [NAME ...] [--seeds 3]
"""

import argparse
import string
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

import keras_handwriting as kh
from edge.imaging.arrays import Array
from edge.inputs.images import pages
from keras_handwriting.data import Dataset, Examples, load
from keras_handwriting.data.sheets.pages import COLUMNS, ROWS, SheetPage
from keras_handwriting.data.sheets.printing import write_sheet
from keras_handwriting.data.splits import balanced
from keras_handwriting.presets.backbone import HELD_ALPHABET
from keras_handwriting.synthetic.camera import photograph
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.written import resized

Options = dict[str, Any]  # of `kh.fit`


def devanagari(data: Path, scratch: Path, seed: int) -> Options:
    whole = load(data / "devanagari.tar.xz")
    few = whole.train.take(balanced(whole.train.required_labels(), 460, seed))
    return {"data": replace(whole, train=few)}


def omniglot(data: Path, scratch: Path, seed: int) -> Options:
    """Ten writers against the other ten. Its characters are called a, b, c and so on."""
    whole = load(data / "omniglot" / "images_background_small1.zip", labels="paths").train
    some = whole.take([index for index in range(len(whole)) if HELD_ALPHABET in whole.name(index)])
    labels = [string.ascii_lowercase[int(label[-2:]) - 1] for label in some.required_labels()]
    writers = [some.name(index)[-6:-4] for index in range(len(some))]
    some = replace(some, labels=labels, writers=writers)
    learned = np.isin(writers, np.random.default_rng(seed).permutation(sorted(set(writers)))[:10])
    train, test = (some.take(np.flatnonzero(side).tolist()) for side in (learned, ~learned))
    return {"data": Dataset("omniglot", train, test)}


def sheets(data: Path, scratch: Path, seed: int) -> Options:
    """The same letters, each written into the first box of its row, and photographed."""
    dataset, rng = omniglot(data, scratch, seed)["data"], np.random.default_rng(seed)
    labels = sorted(set(dataset.train.labels))
    count = write_sheet(labels, scratch / "sheet.pdf")
    for split, examples in (("train", dataset.train), ("test", dataset.test)):
        (scratch / "photos" / split).mkdir(parents=True)
        for writer in sorted(set(examples.writers)):
            for index, blank in enumerate(pages(scratch / "sheet.pdf")):
                page = SheetPage("a4", index + 1, count, tuple(labels[index * ROWS :][:ROWS]))
                sheet = _filled(
                    np.array(getattr(blank, "image", None)), page, examples, writer, rng
                )
                _photo(sheet, rng).save(scratch / "photos" / split / f"{writer}-{index}.jpg")
    return {"data": scratch / "photos"}


def words(data: Path, scratch: Path, seed: int) -> Options:
    return omniglot(data, scratch, seed) | {"recipe": "line"}


def _filled(sheet: Array, page: SheetPage, examples: Examples, writer: str, rng: Rng) -> Array:
    written = list(zip(examples.writers or [], examples.required_labels(), strict=True))
    for label, box in zip(page.labels, page.boxes[::COLUMNS], strict=True):
        letter = np.asarray(examples.picture(written.index((writer, label))).image.convert("L"))
        letter = resized(letter, *(rng.uniform(0.9, 1.15),) * 2)
        left, top = (rng.integers(2, box.width - len(letter), 2) + box[:2]).tolist()
        area = sheet[top : top + len(letter), left : left + len(letter)]
        np.minimum(area, np.maximum(letter, 50), out=area)
    return sheet


def _photo(sheet: Array, rng: Rng) -> Image.Image:
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    placed = ((corners * 0.84 + 0.08 + rng.uniform(-0.05, 0.05, (4, 2))) * (1500, 2000)).astype(
        np.float32
    )
    onto = cv2.getPerspectiveTransform(corners * np.float32(sheet.shape[::-1]), placed)
    seen = cv2.warpPerspective(sheet, onto, (1500, 2000), borderValue=rng.uniform(40, 200))
    return photograph(
        np.dstack([np.rot90(seen, int(rng.integers(4)))] * 3) / np.float32(255), 0.8, rng
    )


RUNS: dict[str, Callable[[Path, Path, int], Options]] = {
    run.__name__: run for run in (devanagari, omniglot, sheets, words)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="+", choices=RUNS)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.names:
        for seed in range(arguments.seeds):
            with tempfile.TemporaryDirectory() as folder:
                options = RUNS[name](arguments.data, Path(folder), seed)
                started = time.perf_counter()
                metrics = kh.fit(**options, seed=seed, out=Path(folder, "run")).metrics
            keys = (
                "count",
                "int8_accuracy",
                "character_error_rate",
                "accepted",
                "accepted_accuracy",
            )
            figures = ", ".join(f"{key} {metrics[key]:.4g}" for key in keys if metrics.get(key))
            print(
                f"{name}, seed {seed}: {figures}, {time.perf_counter() - started:.0f} s", flush=True
            )
