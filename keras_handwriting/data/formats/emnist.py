"""EMNIST, as IDX or CSV files: its images are stored sideways, and its classes as numbers."""

import logging
import posixpath
import re
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from edge.errors import InputError
from keras_handwriting.data.examples import Examples
from keras_handwriting.data.formats.tables import read_lines
from keras_handwriting.data.formats.tree import Tree, nearest

_NAME = re.compile(r"emnist[-_ ]?([a-z]*)", re.IGNORECASE)
_MERGED = dict(enumerate(digits + ascii_uppercase + "abdefghnqrt"))
_PUBLISHED = {
    "letters": dict(enumerate(ascii_uppercase, 1)),
    "balanced": _MERGED,
    "bymerge": _MERGED,
    "byclass": dict(enumerate(digits + ascii_uppercase + ascii_lowercase)),
}
log = logging.getLogger(__name__)


def as_written(stored: Examples, tree: Tree, name: str, source: str) -> Examples:
    """Upright and labelled with characters, if the file `name` is one of EMNIST's."""
    match = _NAME.match(posixpath.basename(name))
    if match is None:
        return stored
    log.info("%s: turned upright, as EMNIST stores its images sideways", stored.source)
    mapping = nearest(tree, name, re.escape(match[0]) + r"[-_ ]mapping\.txt")
    if mapping is None:
        characters = _PUBLISHED.get(match[1].lower(), {})
    else:
        try:
            rows = np.loadtxt(read_lines(tree[mapping]), int, usecols=(0, 1), ndmin=2)
            characters = {number: chr(code) for number, code in rows.tolist()}
        except ValueError as error:
            raise InputError(f"{source}/{mapping}: not an EMNIST mapping ({error})") from error
    named = {str(number): character for number, character in characters.items()}
    return replace(
        stored,
        images=np.asarray(stored.images).swapaxes(1, 2),
        labels=stored.labels and [named.get(label, label) for label in stored.labels],
    )
