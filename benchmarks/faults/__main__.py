"""Read fresh cases of each kind of picture that tempts a preset into a wrong accepted reading.

The digits are MNIST's test split, and nothing here is shared with the generators of training data.
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from edge import Recognizer
from faults import digits, numbers
from faults.sheet import Sheet
from keras_handwriting.data import load

_KINDS = {"numbers": numbers.KINDS, "digits": digits.KINDS}


def main(data: Path, preset: str, count: int, model: str | None) -> None:
    mnist, recognizer = load(data / "mnist").held_out, Recognizer(model or preset)
    bitmaps: dict[str, list[Image.Image]] = {}
    for index, label in enumerate(mnist.required_labels()):
        image = mnist.picture(index).image
        bitmaps.setdefault(label, []).append(image.crop(image.getbbox()))
    wrong = 0
    print(f"{'':24} right  accepted  accepted wrongly")
    for seed, (name, kind) in enumerate(_KINDS[preset].items()):
        rng, outcomes = np.random.default_rng(seed), []
        for _ in range(count):
            text = kind(sheet := Sheet(bitmaps, rng))
            reading = recognizer.read(sheet.photo())
            outcomes.append((reading.text == text, reading.accepted))
        right, accepted = np.array(outcomes).T
        wrong += int((accepted & ~right).sum())
        shares = (right.mean(), accepted.mean(), (accepted & ~right).mean())
        print(f"{name:20}", *(f"{share:9.0%}" for share in shares))
    print(f"Accepted wrongly in all: {wrong / count / len(_KINDS[preset]):.2%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("PYTHONPATH=benchmarks python -m faults", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("preset", choices=_KINDS)
    parser.add_argument("--count", type=int, default=100, help="cases of each kind")
    parser.add_argument("--model", help="read the preset's pictures with another model")
    main(**vars(parser.parse_args()))
