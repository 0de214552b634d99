"""Measure the presets through `python -m edge`, on images that no shipped model trained on.

python benchmarks/accuracy.py DATA_FOLDER [digits] [arabic] [numbers] [text=RUN]

A preset's name may be followed by =MODEL, to measure another model on its sets.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import bounds
from edge.runtime.presets import PRESETS
from keras_handwriting.data import Examples, load
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.formats.arrays import from_arrays
from keras_handwriting.tasks.differences import error_rate, words_right


def read(model: str, examples: Examples) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for index, image in enumerate(examples.images):
            paths.append(str(image) if isinstance(image, Path) else f"{index}.png")
            if not isinstance(image, Path):
                examples.picture(index).image.save(Path(folder, paths[-1]))
        command = [sys.executable, "-m", "edge", "--model", model, "--format", "json", *paths]
        result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    if result.returncode:
        sys.exit(result.returncode)
    return [json.loads(line) for line in result.stdout.splitlines()]


def score(model: str, name: str, examples: Examples, ignored: str = r"\s") -> None:
    """A comma counts as a point, and what matches `ignored` does not count."""

    def plain(text: str) -> str:
        return re.sub(ignored, "", text.replace("\n", "|").replace(",", "."))

    readings = read(model, examples)
    texts = [plain(one["text"]) for one in readings]
    right = np.array(texts) == [plain(label) for label in examples.required_labels()]
    accepted = np.array([one["accepted"] for one in readings])
    print(
        f"{model:8}{name:28} {right.sum()}/{len(right)} right ({right.mean():.2%}), "
        f"{accepted.mean():.1%} accepted, {right[accepted].mean():.2%} of those right"
    )
    if examples.writers and len(set(examples.writers)) <= 12:
        writers = np.array(examples.writers)
        print(" " * 7, *(f"{one} {right[writers == one].mean():.0%}" for one in np.unique(writers)))


def errors(model: str, name: str, examples: Examples, headed: bool = False) -> None:
    """With `headed`, the labels leave out a printed heading, so its lines do not count."""
    truths, texts, accepted = [], [], []
    for reading, label in zip(read(model, examples), examples.required_labels(), strict=True):
        lines = [one for one in reading.get("lines", []) if not (headed and _is_heading(one))]
        words = [word for line in lines for word in line.get("words", [])]
        right = words_right([word["text"] for word in words], label)
        accepted += [one for one, word in zip(right, words, strict=True) if word["accepted"]]
        truths.append(label.split())
        texts.append([word["text"] for word in words])
    characters = error_rate([*map("".join, truths)], [*map("".join, texts)])
    print(
        f"{model:8}{name:28} {characters:.2%} of characters and {error_rate(truths, texts):.1%} of "
        f"words wrong, {len(accepted) / sum(map(len, truths)):.1%} of words accepted, "
        f"{np.mean(accepted):.2%} of those right"
    )


def _is_heading(line: dict[str, Any]) -> bool:
    _, top, _, bottom = line["box"]
    return bool(top < 200 and bottom - top < 32)


def refusals(model: str, name: str, examples: Examples) -> None:
    refused = np.array([not one["accepted"] for one in read(model, examples)])
    print(f"{model:8}{name:28} {refused.sum()}/{len(refused)} not accepted ({refused.mean():.2%})")


def where(examples: Examples, keep: Any) -> Examples:
    return examples.take([i for i, label in enumerate(examples.required_labels()) if keep(label)])


def pasted_lines(examples: Examples, count: int, nearest: int = -1) -> Examples:
    """2 to 12 characters in a row, from `nearest` to 8 pixels apart, dark on white."""
    rng, lines, texts = np.random.default_rng(0), [], []
    for _ in range(count):
        chosen = rng.integers(len(examples), size=rng.integers(2, 13)).tolist()
        bitmaps = [np.asarray(examples.picture(index).image) for index in chosen]
        lines.append(255 - _row(bitmaps, nearest, rng))
        texts.append("".join(examples.required_labels()[index] for index in chosen))
    return from_arrays(lines, texts)


def _row(bitmaps: Sequence[Array], nearest: int, rng: np.random.Generator) -> Array:
    canvas, left = np.zeros((56, 42 * len(bitmaps) + 24), np.uint8), 12
    for bitmap in bitmaps:
        box, top = bounds(bitmap > 0), int(rng.integers(10, 15))
        glyph = bitmap[:, box.slices[1]] if box else bitmap
        area = canvas[top : top + glyph.shape[0], left : left + glyph.shape[1]]
        np.maximum(area, glyph, out=area)
        left += glyph.shape[1] + int(rng.integers(nearest, 9))
    return canvas[:, : left + 12]


def devanagari_letters(data: Path) -> Examples:
    return where(load(data / "devanagari.tar.xz").held_out, lambda label: "character" in label)


def digits(model: str, data: Path) -> None:
    for name in ("phone-digits", "paint-digits", "usps-test.npz", "mnist"):
        score(model, name, load(data / name).held_out)
    cells = load(data / "form-cells").held_out
    score(model, "form-cells, digits", where(cells, str.isdigit))
    refusals(model, "form-cells, others", where(cells, str.isalpha))
    refusals(model, "Devanagari letters", devanagari_letters(data))


def ahcd_pngs(data: Path) -> Examples:
    """The test split again, binarised, and labelled with numbers."""
    pngs = load(data / "ahcd" / "Test Images 3360x32x32.zip").train
    return replace(pngs, labels=[LETTERS[int(number) - 1] for number in pngs.required_labels()])


def arabic(model: str, data: Path) -> None:
    for name in ("scanned-arabic", "ahcd"):
        score(model, name, load(data / name).held_out)
    score(model, "ahcd, binarised PNGs", ahcd_pngs(data))
    refusals(model, "phone-digits", load(data / "phone-digits").held_out)


def numbers(model: str, data: Path) -> None:
    score(model, "clinic-cells", load(data / "lines/clinic-cells.zip", lines=True).held_out)
    for name in ("number-pages", "phone-digits"):
        score(model, name, load(data / name).held_out)
    score(model, "cheques, digits only", load(data / "cheques").held_out, ignored=r"\D")
    mnist = load(data / "mnist").held_out
    score(model, "MNIST lines, some touching", pasted_lines(mnist, 1000))
    score(model, "MNIST lines, none touching", pasted_lines(mnist, 1000, nearest=1))
    foreign_lines(model, data)


def text(model: str, data: Path) -> None:
    for name in ("iam-lines", "copiste", "dhsd", "gnhk-words"):
        errors(model, name, load(data / f"lines/{name}.zip", lines=True).held_out)
    for name in ("code", "notes", "letters"):
        images = sorted((data / "pages" / name).glob("*.jpg"))
        labels = [image.with_suffix(".txt").read_text("utf-8") for image in images]
        errors(model, f"pages/{name}", Examples(name, images, labels), headed=name == "letters")
    foreign_lines(model, data)


def foreign_lines(model: str, data: Path) -> None:
    refusals(model, "lines of Devanagari letters", pasted_lines(devanagari_letters(data), 1000))
    refusals(model, "lines of Arabic letters", pasted_lines(load(data / "ahcd").held_out, 1000))


if __name__ == "__main__":
    presets = {"digits": digits, "arabic": arabic, "numbers": numbers, "text": text}
    for argument in sys.argv[2:] or PRESETS:
        preset, _, model = argument.partition("=")
        presets[preset](os.path.abspath(model) if model else preset, Path(sys.argv[1]).resolve())
