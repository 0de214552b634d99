"""One page of a collection sheet. Its code holds all that is needed to draw it again.

The code and the layout are a stored format: sheets that were printed with them must always read.
"""

import json
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from edge.errors import InputError
from edge.imaging.boxes import Box

DPI = 200
PAPERS = {"a4": (1654, 2339), "letter": (1700, 2200)}  # pixels, as are the sizes below
ROWS, COLUMNS = 11, 9
LONGEST_CODE = 130  # bytes; the modules of a denser code are too fine for a phone
_START = "KH1"
_MARGIN, _TOP, _CODE = 110, 440, 300
_BOX, _GAP = 126, 16
_MARKER = 84
_ADVICE = (
    "Copy each row's character into its boxes, once in each box.",
    "Write as you usually do, and stay inside the lines.",
    "To cancel a box, cross it out from corner to corner.",
    "Then scan or photograph the whole page.",
)


@dataclass(frozen=True)
class SheetPage:
    """`labels` has one for each row. `number` counts a sheet's pages from 1."""

    paper: str
    number: int
    count: int
    labels: tuple[str, ...]

    @property
    def code(self) -> str:
        """A short list of labels fills the page by repeating, and stands in the code once."""
        fields = [
            self.paper,
            self.number,
            self.count,
            len(self.labels),
            *dict.fromkeys(self.labels),
        ]
        return _START + json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_code(cls, code: str) -> "SheetPage | None":
        """None for a code that is not a collection sheet's."""
        if not code.startswith(f"{_START}["):
            if code[:2] == _START[:2] and code[2:3].isdigit() and code[3:4] == "[":
                raise InputError("this sheet was made by a newer version; upgrade the package")
            return None
        try:
            paper, number, count, rows, *labels = json.loads(code.removeprefix(_START))
            is_valid = paper in PAPERS and 0 < rows <= ROWS and 0 < number <= count
            page = cls(
                paper,
                number,
                count,
                tuple(labels[row % len(labels)].strip() for row in range(rows * is_valid)),
            )
        except (ValueError, TypeError, AttributeError, ZeroDivisionError):
            return None
        return page if is_valid and all(page.labels) else None

    @property
    def boxes(self) -> list[Box]:
        """Row by row."""
        return [
            _box(row, column + 1) for row in range(len(self.labels)) for column in range(COLUMNS)
        ]

    def label_box(self, row: int) -> Box:
        return _box(row, 0)

    def drawn(self) -> Image.Image:
        """Without its labels, whose font a reader does not have."""
        page = Image.new("L", PAPERS[self.paper], 255)
        draw, right = ImageDraw.Draw(page), _box(0, COLUMNS).right
        bottom = _box(ROWS - 1, 0).bottom + 20
        title = f"Handwriting samples, page {self.number} of {self.count}"
        draw.text((_MARGIN + _MARKER + 30, _MARGIN + 12), title, 0, ImageFont.load_default(48))
        for line, text in enumerate(_ADVICE):
            draw.text((_MARGIN, _MARGIN + 120 + 44 * line), text, 0, ImageFont.load_default(32))
        for box in self.boxes:
            draw.rectangle(box, outline=90, width=2)
        # The boxes all look alike, so these tell which is which.
        corners = ((_MARGIN, _MARGIN), (_MARGIN, bottom), (right - _MARKER, bottom))
        markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_50)
        for number, corner in enumerate(corners):
            page.paste(
                Image.fromarray(cv2.aruco.generateImageMarker(markers, number, _MARKER)), corner
            )
        footer = "keras-handwriting train --data photos-of-sheets/"
        draw.text((_MARGIN + _MARKER + 30, bottom + 24), footer, 0, ImageFont.load_default(34))
        modules = np.asarray(cv2.QRCodeEncoder.create().encode(self.code))
        code = Image.fromarray(modules).resize((_CODE, _CODE), Image.Resampling.NEAREST)
        page.paste(code, (right - _CODE + 10, _MARGIN - 10))
        return page


def _box(row: int, column: int) -> Box:
    left, top = _MARGIN + column * (_BOX + _GAP), _TOP + row * (_BOX + _GAP)
    return Box(left, top, left + _BOX, top + _BOX)
