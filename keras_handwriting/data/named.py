"""The data sets that have a name: one ships in the package, the others download once."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from edge.errors import InputError
from keras_handwriting.backend import load_keras
from keras_handwriting.data.examples import Dataset
from keras_handwriting.data.formats import ahcd
from keras_handwriting.data.layouts import read_path

MNIST_CREDIT = "MNIST by Yann LeCun, Corinna Cortes and Christopher J. C. Burges (CC BY-SA 3.0)"
_SAMPLE = Path(__file__).parent / "mnist-sample"


@dataclass(frozen=True)
class Download:
    file: str
    url: str
    sha256: str
    credit: str = ""


DOWNLOADS = {
    "mnist": Download(
        "mnist.npz",
        "https://storage.googleapis.com/tensorflow/tf-keras-datasets/mnist.npz",
        "731c5ac602752760c8e48fbffcf8c3b850d9dc2a2aedcf2cc48468fc17b673d1",
        MNIST_CREDIT,
    ),
    "ahcd": Download(
        ahcd.ZIP_NAME,
        "https://raw.githubusercontent.com/mloey/Arabic-Handwritten-Characters-Dataset/"
        f"13dd6509a70442d5cb81a687c4dbb28d5de78882/{quote(ahcd.ZIP_NAME)}",
        "3dcf2ed8f57a5914078929a53a6302aeb1b065ffec5f0dd92b3b463a121d0161",
    ),
    "cifar10": Download(
        "cifar-10-binary.tar.gz",
        "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz",
        "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd",
    ),
}


def _downloaded(name: str) -> Dataset:
    download = DOWNLOADS[name]
    keras = load_keras()
    try:
        with contextlib.redirect_stdout(sys.stderr):
            path = keras.utils.get_file(download.file, download.url, file_hash=download.sha256)
    except Exception as error:  # Keras reports a failed download as a bare Exception
        cause = str(error).rpartition(" -- ")[2].splitlines()[0]
        raise InputError(
            f"{name}: could not download it ({cause}). Get {download.url} "
            f"and pass it as --data '{download.file}'"
        ) from error
    return _read(name, Path(path), download.credit)


def _read(name: str, path: Path, credit: str) -> Dataset:
    train, test = read_path(path, None)
    return Dataset(name, replace(train, credit=credit or train.credit), test)


LOADERS: dict[str, Callable[[], Dataset]] = {
    "mnist-sample": partial(_read, "mnist-sample", _SAMPLE, MNIST_CREDIT),
    **{name: partial(_downloaded, name) for name in DOWNLOADS},
}
