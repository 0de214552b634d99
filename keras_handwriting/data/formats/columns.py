"""What the names in a table's header mean."""

import logging
import re
from collections.abc import Iterable, Sequence

from edge.errors import InputError
from keras_handwriting.data.examples import listed

# As `plain_name` writes them.
TEXT_COLUMNS = ("text", "words", "word", "transcription", "transcript", "sentence")
_LABEL = ("label", "labels")
_LIKE_LABEL = (
    *TEXT_COLUMNS, "class", "classid", "classname", "category", "target", "character", "char",
    "digit", "letter", "symbol", "gt", "groundtruth", "identity", "y",
)  # fmt: skip
ID_COLUMNS = ("imageid", "id", "index", "idx", "row", "rowid", "no", "#", "unnamed:0", "")
PATH_COLUMNS = (
    "path", "file", "filename", "filepath", "image", "imagepath", "imagename", "imagefile",
    "images", "img", "imgpath", "imgname", "fname", "imageid", "name", "id",
)  # fmt: skip
log = logging.getLogger(__name__)


def plain_name(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell).casefold()


def column(header: Sequence[str], names: Iterable[str]) -> int | None:
    """The place of the first of `names` in a header, whatever its case and spacing."""
    plain = list(map(plain_name, header))
    return next((plain.index(name) for name in names if name in plain), None)


def label_places(header: Sequence[str]) -> list[int]:
    """The columns named "label", or else all that are named like it. Beside x, y is a position."""
    plain = list(map(plain_name, header))
    alike = set(_LIKE_LABEL) - ({"y"} if "x" in plain else set())
    exact = [place for place, name in enumerate(plain) if name in _LABEL]
    return exact or [place for place, name in enumerate(plain) if name in alike]


def chosen_label(header: Sequence[str], places: Sequence[int], name: str) -> int:
    """The one column of labels among `places`, which is said aloud unless its name says it."""
    if len(places) > 1:
        raise InputError(
            f"{name}: the labels could be the columns {listed(header[one] for one in places)}; "
            "name the right one, and no other, 'label'"
        )
    if plain_name(header[places[0]]) not in _LABEL:
        log.info("%s: the labels are the column '%s'", name, header[places[0]])
    return places[0]
