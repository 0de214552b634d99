"""Isolated Arabic letters from pen strokes: a body and its dots."""

import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng, distorted, from_knots, stroke

# Each body has its shapes, and the place of dots above it and below or inside it.
_BODIES = {
    "alif": (["50 54 59", "40 54 59"], (5, -2), (5, 11)),
    "ba": (
        ["14 05 27 57 87 96 83", "04 16 46 86 94 93", "23 05 17 57 86 84 73"],
        (4.5, 2),
        (4.5, 9),
    ),
    "jim": (
        [
            "12 21 51 81|81 42 15 18 49 88",
            "11 40 70|70 32 15 28 59 88",
            "23 12 31 62 81|81 43 25 28 59 88",
            "33 22 41 62 43 33|43 72|72 34 27 49 78",
            "43 23 31 52 44 26 38 69 87",
        ],
        (4.5, -1.5),
        (5, 5.6),
    ),
    "dal": (
        [
            "42 65 77|77 58 28",
            "42 64 77 58 27",
            "32 54 75|75 57 28",
            "32 63 75 57 18",
            "41 62 74 56 27",
            "52 73 65 07",
        ],
        (4, 0),
        (5, 10),
    ),
    "ra": (
        ["62 75 57 19", "62 65 48 29 08", "71 64 47 19", "81 55 18", "70 54 29", "70 65 48 29"],
        (6, 0),
        (5, 11),
    ),
    "sin": (
        ["92 94 84 73|73 64 54 42|42 56 48 28 07 04", "92 84 73|73 64 53|53 56 48 19 07 14"],
        (7, 0),
        (5, 11),
    ),
    "sad": (
        ["55 73 92 94 75 55 43|43 56 48 28 07 05", "54 72 92 94 64 43|43 46 38 18 06 14"],
        (7.5, 0),
        (5, 11),
    ),
    "ta": (["38 55 75 87 68 38 08|30 34 38", "28 56 85 97 78 18|41 44 47"], (6.8, 3), (5, 11)),
    "ayn": (
        ["61 40 21 23 43 63|63 34 16 28 59 88", "60 30 22 43 62|62 34 26 39 69 88"],
        (4.2, -2),
        (5, 11),
    ),
    "fa": (
        ["85 65 63 82 94 96 67 27 06 04", "95 75 63 72 93 96 57 17 05", "84 64 62 82 86 58 27 25"],
        (7.6, 0),
        (5, 11),
    ),
    "qaf": (["84 64 52 71 83 86 69 39 17 14", "74 54 52 71 83 87 49 17 25"], (6.6, -1), (5, 11)),
    "kaf": (
        ["80 84 88|88 48 18 06|52 33 54|54 45 35", "70 74 77 58 18 06|42 23 44 25"],
        (4, 0),
        (5, 11),
    ),
    "lam": (["70 74 77 59 29 16", "60 64 67 49 28 26"], (4, 0), (5, 11)),
    "mim": (
        ["42 50 71 73 43 23|23 26 29", "53 41 60 72 53 33 35 39", "32 40 61 73|73 43 24 26 39"],
        (4, 0),
        (5, 11),
    ),
    "nun": (["23 16 38 68 86 72", "13 17 49 78 85 82"], (4.8, 1.8), (5, 11)),
    "ha": (
        [
            "41 74 77 48 26 34 52",
            "52 25 38 68 75 52",
            "41 23 27 49 67 63 41 34",
            "30 63 67 48 26 33 51 63",
            "40 73 86 58 36 43 64 56 28 08",
            "30 53 66 48 26 43 70",
            "40 74 88|88 48 18|18 34 51",
        ],
        (4, 0),
        (5, 11),
    ),
    "waw": (["74 44 32 50 72 75 58 19", "64 44 42 61 73 66 48 18"], (4, 0), (5, 11)),
    "ya": (["91 70 52 54 85 77 48 17 13", "81 61 53 74 86 58 28 06 14"], (4, 0), (4.3, 10.2)),
}
# Each letter's body and number of dots, negative for dots below.
_LETTERS = {
    "ا": ("alif", 0),
    "ب": ("ba", -1),
    "ت": ("ba", 2),
    "ث": ("ba", 3),
    "ج": ("jim", -1),
    "ح": ("jim", 0),
    "خ": ("jim", 1),
    "د": ("dal", 0),
    "ذ": ("dal", 1),
    "ر": ("ra", 0),
    "ز": ("ra", 1),
    "س": ("sin", 0),
    "ش": ("sin", 3),
    "ص": ("sad", 0),
    "ض": ("sad", 1),
    "ط": ("ta", 0),
    "ظ": ("ta", 1),
    "ع": ("ayn", 0),
    "غ": ("ayn", 1),
    "ف": ("fa", 1),
    "ق": ("qaf", 2),
    "ك": ("kaf", 0),
    "ل": ("lam", 0),
    "م": ("mim", 0),
    "ن": ("nun", 1),
    "ه": ("ha", 0),
    "و": ("waw", 0),
    "ي": ("ya", -2),
}


def letter(label: str, rng: Rng) -> Array:
    """The letter `label`, in a new hand each time."""
    body, dots = _LETTERS[label]
    shapes, above, below = _BODIES[body]
    points = from_knots(shapes[rng.integers(len(shapes))], rng)
    if dots:
        place = (np.array(above if dots > 0 else below) + rng.normal(0, (0.6, 0.35))) / 9
        if body != "jim" or dots > 0:
            place[1] -= np.sign(dots) * rng.exponential(0.07)
        points = np.concatenate([points, _dots(abs(dots), rng) + place])
    return distorted(points, rng, slant=rng.normal(0, 0.13))


def _dots(count: int, rng: Rng) -> Array:
    """Separate dots, or the dash and the peak that quick writers put for two and three."""
    places = np.array([[(0, 0)], [(-1, 0), (1, 0)], [(-1, 0), (0, -1.5), (1, 0)]][count - 1])
    places = (places + rng.normal(0, 0.15, places.shape)) * rng.uniform(0.06, 0.14)
    if count > 1 and rng.random() < 0.35:
        return stroke(places * rng.uniform(0.8, 2.2), smooth=rng.random() < 0.5)
    return np.concatenate([stroke([dot, dot + rng.normal(0, 0.018, 2)]) for dot in places])
