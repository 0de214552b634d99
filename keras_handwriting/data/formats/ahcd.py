"""The Arabic Handwritten Characters Dataset's CSV files."""

import re
from dataclasses import replace

import numpy as np

from edge.errors import InputError
from keras_handwriting.data.examples import Examples

LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
ZIP_NAME = "Arabic Handwritten Characters Dataset CSV.zip"
IMAGES_NAME = re.compile(r"csv(Train|Test)Images[ _]\d+x1024\.csv$")
CREDIT = "AHCD by Ahmed El-Sawy, Mohamed Loey and Hazem El-Bakry (no licence stated)"
_ROWS_PER_WRITER = {13_440: 224, 3_360: 56}


def upright_letters(stored: Examples) -> Examples:
    """AHCD transposes its images, numbers its letters, and lists one writer after another."""
    letters = {str(number): letter for number, letter in enumerate(LETTERS, 1)}
    if unknown := set(stored.labels or ()) - letters.keys():
        raise InputError(f"{stored.source}: AHCD's labels are 1 to 28, not {min(unknown)}")
    block = _ROWS_PER_WRITER.get(len(stored))
    return replace(
        stored,
        images=np.asarray(stored.images).swapaxes(1, 2),
        labels=stored.labels and [letters[label] for label in stored.labels],
        writers=[str(row // block + 1) for row in range(len(stored))] if block else None,
        credit=CREDIT,
    )
