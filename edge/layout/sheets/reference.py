"""One page of a form's reference, laid flat, and the sheets that are laid over it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.layout.sheets.alignment import Fit, Print
from edge.layout.sheets.fields import Slot
from edge.layout.sheets.flat import Flat, at_area, darkness, projected
from edge.layout.sheets.perspective import head_on

_AREA = 1_500_000  # pixels, in which its tilt is found
_FIELD = (56, 110)  # pixels, of the usual field's shorter side
_FLAT = (1_000_000, 8_000_000)  # pixels


@dataclass(frozen=True)
class Reference:
    flat: Flat
    print: Print
    slots: list[Slot]

    @classmethod
    def of(cls, picture: Picture, boxes: Sequence[Box]) -> "Reference":
        """`boxes` are the fields', in the picture's pixels. The picture may be a tilted photo."""
        grey, back = at_area(picture, _AREA, most=2)
        homography, size = head_on(darkness(grey, 21))
        forward, area = homography @ np.linalg.inv(back), math.prod(size)
        usual = float(np.median([min(box.width, box.height) for box in boxes] or _FIELD))
        zoom = np.clip(usual, *_FIELD) / usual * back[0, 0]
        zoom = np.clip(zoom, *np.sqrt(np.divide(_FLAT, area)))
        forward = np.diag([zoom, zoom, 1]) @ forward
        back = np.linalg.inv(forward)
        flat = Flat.of(picture, lambda points: projected(points, back), *np.multiply(size, zoom))
        flat_boxes = [_upright(box, forward).grown(0, flat.grey.shape[::-1]) for box in boxes]
        room = float(np.median([box.height for box in flat_boxes] or _FIELD))
        slots = [Slot.of(flat.grey, box, flat_boxes, room) for box in flat_boxes]
        return cls(flat, Print.of(flat, flat_boxes), slots)

    def laid_over(self, picture: Picture, fit: Fit) -> Flat:
        return Flat.of(picture, fit.to_sheet, *self.flat.grey.shape[::-1])


def _upright(box: Box, homography: Array) -> Box:
    across, down = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    sides = np.array([(box.left, down), (across, box.top), (box.right, down), (across, box.bottom)])
    return Box(*projected(sides, homography)[range(4), (0, 1, 0, 1)].round().astype(int).tolist())
