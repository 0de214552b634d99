"""A table of old labels and their new names."""

import itertools
import re
from pathlib import Path

from edge.errors import InputError
from keras_handwriting.data.examples import clean_label, in_natural_order, listed
from keras_handwriting.data.formats.rewritten import refuse_damage, whole_number_labels
from keras_handwriting.data.formats.tables import read_rows

_HEADING = re.compile(
    r"(?<![a-z])(old|new|from|to|before|after|original|source|target|label|name|class|folder|id"
    r"|index|code|number|char|character|letter|digit|symbol)s?(?![a-z])|^(old|new)",
    re.IGNORECASE,
)
_OLD_OR_NEW = re.compile(r"old|new|from|to$|before|after", re.IGNORECASE)


def read_renames(path: Path, labels: set[str]) -> dict[str, str]:
    """Every row must rename one of `labels`, but for a header."""
    rows = list(itertools.dropwhile(lambda row: len(row.cells) == 1, read_rows(path, str(path))))
    header = rows[0].cells if rows else [""]
    if clean_label(header[0]) not in labels and _HEADING.search(header[0]):
        del rows[0]
    else:
        header = ["old", "new"]
    if len(header) > 2 and not all(map(_OLD_OR_NEW.match, header[:2])):
        raise InputError(f"{path}: its first two columns must be named old and new")
    is_reversed = bool(re.match(r"new|to$|after", header[0], re.IGNORECASE))
    if not rows:
        raise InputError(f"{path}: needs rows of two columns, the old label and the new")
    renames: dict[str, str] = {}
    unmatched = []
    for line, cells in rows:
        if not 2 <= len(cells) <= len(header) or not all(cells[:2]):
            raise InputError(f"{path}, line {line}: needs two columns, the old label and the new")
        written, new = map(clean_label, cells[1::-1] if is_reversed else cells[:2])
        refuse_damage(new, f"{path}, line {line}")
        old = written if written in labels else whole_number_labels([written])[0]
        if old not in labels:
            unmatched.append(f"'{written}' (line {line})")
        elif renames.setdefault(old, new) != new:
            raise InputError(f"{path}, line {line}: '{old}' is renamed twice; keep one row")
    if unmatched:
        raise InputError(
            f"{path}: no image has the label {listed(unmatched, 5)}; the data's labels are "
            f"{listed(in_natural_order(labels))}. Mend or delete the row; a header is 'old,new'"
        )
    return renames
