"""Run `keras-handwriting train` on real data, and print each run's accuracy, size and time.

python benchmarks/training.py DATA_FOLDER NAME [NAME ...]

The runs are kept in runs/. MNIST with the default recipe is part of the speed benchmark.
`hijja` needs scikit-learn, which the package does not install.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import ahcd_pngs

from edge import Recognizer
from keras_handwriting.data import Examples, load
from keras_handwriting.data.splits import balanced
from keras_handwriting.store import runs

# Given the data folder and a scratch folder, the options of `train`.
Options = Callable[[Path, Path], Sequence[object]]


def train(name: str, options: Sequence[object]) -> Path:
    out, started = runs.next_free(name), time.perf_counter()
    command = [sys.executable, "-m", "keras_handwriting.train", *options, "--out", out]
    subprocess.run(list(map(str, command)), check=True)
    print(f"Time       {time.perf_counter() - started:.0f} s for {name}\n", flush=True)
    return out


def as_folders(scratch: Path, **splits: Examples) -> Path:
    for split, examples in splits.items():
        for index, label in enumerate(examples.required_labels()):
            path = scratch / split / label / f"{index}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            examples.picture(index).image.save(path, compress_level=1)
    return scratch


def kaggle_lenet(data: Path, scratch: Path) -> Sequence[object]:
    digits = load(data / "mnist").train
    table = pd.DataFrame(np.asarray(digits.images).reshape(-1, 784)).add_prefix("pixel")
    table.insert(0, "label", digits.required_labels())
    table.head(42_000).to_csv(scratch / "train.csv", index=False)
    return "--data", scratch / "train.csv", "--test", data / "mnist", *_classic("lenet")


def ahcd_and_its_pngs(data: Path) -> None:
    run = train("ahcd", ["--data", data / "ahcd"])
    print(f"Its binarised PNGs: {_accuracy(run, ahcd_pngs(data)):.2%}")


def hijja(data: Path, scratch: Path) -> Sequence[object]:
    from sklearn.model_selection import train_test_split  # the recorded figure is for its split

    letters = load(data / "hijja.tar.xz").train
    parts = train_test_split(
        range(len(letters)), test_size=0.2, stratify=letters.labels, random_state=0
    )
    return "--data", as_folders(scratch, train=letters.take(parts[0]), test=letters.take(parts[1]))


def one_writer(data: Path, scratch: Path) -> None:
    """Five photos of each digit by the writer whom `digits` reads worst, of those with ten."""
    photos = load(data / "phone-digits").train
    writers = np.array(photos.writers)
    groups = [photos.take(np.flatnonzero(writers == one).tolist()) for one in np.unique(writers)]
    theirs = min((one for one in groups if len(one) > 90), key=lambda one: _accuracy("digits", one))
    five = balanced(theirs.required_labels(), 50)
    others = theirs.take([index for index in range(len(theirs)) if index not in five])
    folder = as_folders(scratch, train=theirs.take(five))
    run = train("one-writer", ["--data", folder, "--from", "digits"])
    for name, examples in (
        ("Their other photos", others),
        ("MNIST", load(data / "mnist").held_out),
    ):
        before, after = (_accuracy(model, examples) for model in ("digits", run))
        print(f"{name}: {before:.2%} before and {after:.2%} after, on {len(examples)}")


def _accuracy(model: str | Path, examples: Examples) -> float:
    images = map(examples.picture, range(len(examples)))
    recognizer = Recognizer(model)
    return float(
        np.mean(np.array([recognizer.read(one).text for one in images]) == examples.labels)
    )


def _classic(recipe: str) -> tuple[str, ...]:
    return "--recipe", recipe, "--input", "pixels"


def _on(name: str, *options: str) -> Options:
    return lambda data, scratch: ("--data", data / name, *options)


RUNS: dict[str, Options] = {
    "mnist-sample": lambda data, scratch: (),
    "devanagari": _on("devanagari.tar.xz"),
    "hijja": hijja,
    "resnet": _on("cifar10-jpeg.tar.xz"),
    "cheques": _on("cheques", "--from", "numbers"),
    "mlp": _on("mnist", *_classic("mlp")),
    "convnet": _on("mnist", *_classic("convnet")),
    "lenet": kaggle_lenet,
    "batchnorm-cnn": _on("ahcd", *_classic("batchnorm-cnn")),
    "cifar-cnn": _on("cifar10-jpeg.tar.xz", *_classic("cifar-cnn")),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="+", choices=(*RUNS, "ahcd", "one-writer"))
    arguments = parser.parse_args()
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as scratch:
            if name == "one-writer":
                one_writer(arguments.data, Path(scratch))
            elif name == "ahcd":
                ahcd_and_its_pngs(arguments.data)
            else:
                train(name, RUNS[name](arguments.data, Path(scratch)))
