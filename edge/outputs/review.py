"""The review page: one HTML file, written as the rows pass on to the spreadsheet."""

import base64
import hashlib
import json
import string
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from edge.outputs.sheets import Block, Cell, Row
from edge.outputs.spreadsheets import DOUBTFUL_COLOUR, PLAIN_NUMBER
from edge.outputs.web import ASSETS

_SCRIPTS = ("zip", "downloads", "review")


def reviewed(blocks: Iterable[Block], file: TextIO, title: str) -> Iterator[Block]:
    """The same blocks. The page in `file` is whole once they and all their rows have been taken."""
    scripts = "\n".join((ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    head, _, tail = (ASSETS / "review.html").read_text("utf-8").partition("$records")
    file.write(head)
    records = _Records(file)
    for block in blocks:
        records.write(block=block.title, isHeaded=block.is_headed, merged=block.merged)
        yield block._replace(rows=map(records.row, block.rows))
    # Edits are kept under this, so they never land on the cells of another reading.
    settings = {
        "title": title,
        "key": records.digest.hexdigest(),
        "plainNumber": PLAIN_NUMBER,
        "colour": DOUBTFUL_COLOUR,
    }
    records.write(settings=settings)
    file.write(string.Template(tail).substitute(scripts=scripts))


class _Records:
    def __init__(self, file: TextIO) -> None:
        self._file, self._overview, self.digest = file, b"", hashlib.sha256()
        self._overviews = 0

    def write(self, **record: Any) -> None:
        text = json.dumps(record, separators=(",", ":")).replace("<", r"\u003c")
        self.digest.update(text.encode())
        self._file.write(f'<script type="application/json">{text}</script>\n')

    def row(self, row: Row) -> Row:
        self.write(row=[self._cell(item) if isinstance(item, Cell) else item for item in row])
        return row

    def _cell(self, cell: Cell) -> dict[str, Any]:
        reading, exhibit = cell.reading, cell.exhibit
        fields = {
            "text": reading.text,
            "confidence": round(reading.confidence, 3),
            "reason": reading.reason,
            "where": cell.where,
        }
        if exhibit is None:
            return fields
        if exhibit.overview != self._overview:
            self._overview, self._overviews = exhibit.overview, self._overviews + 1
            self.write(overview=_encoded(exhibit.overview))
        return fields | {
            "view": _encoded(exhibit.view),
            "sample": _encoded(exhibit.sample),
            "isNumber": exhibit.is_number,
            "overview": self._overviews - 1,
            "place": exhibit.place,
        }


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
