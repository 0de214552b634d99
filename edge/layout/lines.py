"""The lines of writing in a picture, as crops in reading order."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from edge.imaging.boxes import Box
from edge.imaging.picture import ONE_LINE, Picture
from edge.ink.line import without_paper
from edge.layout.crops import AROUND, cut_out, with_margins
from edge.layout.looks import regions_of
from edge.layout.order import in_rows
from edge.layout.regions import Region
from edge.results import ReasonCode

_TIGHT = 0.6  # a lone line that fills this much of the picture's height was cropped on purpose
_CLOSE_SHARE, _FEW = 0.25, 2.5  # of the picture's shorter side; in line heights
_BLANK_ROW = 0.15  # of the contrast in the crop's darkest row
_DASH = 0.25  # of a crop's height; lower ink is not enlarged
_DETAIL = 44  # pixels of line height that keep every detail
_SURELY_PRINT, _PERHAPS_PRINT = 0.98, 0.8
_FAINTEST = 16  # grey levels from the darkest ink to the lightest paper


@dataclass(frozen=True)
class Place:
    """Where a crop comes from. Crops with the same `row` stand side by side."""

    crop: Region
    ink: Box
    row: int = 0
    fault: ReasonCode | None = None
    may_be_blank: bool = False  # it was taken for a line unseen, or on little evidence

    @classmethod
    def whole(cls, box: Box) -> "Place":
        return cls(Region.of(box), box, may_be_blank=True)

    def part(self, start: float, end: float) -> Box:
        """The box of the writing from `start` to `end`, which are shares of the crop's width."""
        crop, first, width = self.crop, float(self.crop.xs[0]), self.crop.width
        left, right = first + start * width, first + end * width
        ys = np.interp((left, right), crop.xs, crop.ys).tolist()
        top, bottom = round(min(ys) - crop.above), round(max(ys) + crop.below)
        return Box(math.floor(left), top, math.ceil(right), bottom).within(self.ink)


@dataclass(frozen=True)
class Lines:
    """In reading order."""

    images: list[Image.Image]
    places: list[Place]
    is_sideways: bool = False


def find_lines(picture: Picture, with_print: bool) -> Lines:
    if picture.image.height <= ONE_LINE:
        picture = _without_blank_rows(picture)
        return Lines([picture.image], [Place.whole(picture.extent)])
    regions = regions_of(picture)
    if len(regions) == 1 and regions[0].height > _TIGHT * picture.extent.height:
        lone = regions[0]
        regions = [replace(lone, printed=0, fault=None if _is_tight(lone, picture) else lone.fault)]
    boxes = np.array([one.box for one in regions], float).reshape(-1, 4)
    if not with_print:
        regions = _without_print(regions)
    if any(region.height < _DETAIL * picture.scale * 0.7 for region in regions):
        picture = picture.at_full_size()
    images, places = [], []
    for row, items in enumerate(in_rows(regions)):
        for region in items:
            crop = with_margins(region, boxes, picture.extent)
            is_close_up = _is_close_up(region, picture.extent)
            image = cut_out(picture, crop, _DETAIL * (3 if is_close_up else 1))
            images.append(without_paper(image) if is_close_up else image)
            fault = region.fault or (ReasonCode.TOO_FAINT if _is_faint(image) else None)
            ink = region.box.within(picture.extent)
            places.append(Place(crop, ink, row, fault, region.is_doubtful))
    return Lines(images, places, _is_sideways(regions))


def _is_sideways(regions: list[Region]) -> bool:
    """Writing that is in no line does not show which way it runs."""
    telling = [one for one in regions if one.fault != ReasonCode.NOT_A_LINE]
    turned = sum(one.width * one.height for one in telling if one.fault == ReasonCode.SIDEWAYS)
    return 2 * turned > sum(one.width * one.height for one in telling)


def _without_blank_rows(picture: Picture) -> Picture:
    """In a loose crop, the writing would be too small for a model's frame."""
    grey = np.asarray(picture.image.convert("L"))
    contrasts = np.ptp(grey, axis=1)
    rows = np.flatnonzero(contrasts > _BLANK_ROW * contrasts.max())
    height = int(rows[-1] - rows[0]) + 1 if len(rows) else 0
    if not _DASH * len(grey) < height < _TIGHT * len(grey):
        return picture
    ink = Box(0, int(rows[0]), grey.shape[1], int(rows[-1]) + 1)
    return picture.cropped(ink.grown(AROUND * height, picture.image.size))


def _is_tight(region: Region, picture: Picture) -> bool:
    """Writing that touches the border of its own crop is not cut off."""
    return region.fault == ReasonCode.CUT_OFF and region.height > 0.75 * picture.extent.height


def _is_close_up(region: Region, extent: Box) -> bool:
    """A few large characters. In so small a frame, a fine pen and its points drown in the rules."""
    is_large = region.height > max(_CLOSE_SHARE * min(extent.width, extent.height), _DETAIL)
    return is_large and region.width < _FEW * region.height


def _without_print(regions: list[Region]) -> list[Region]:
    written = [one for one in regions if one.printed < _SURELY_PRINT]
    return list(map(_doubting_print, written)) if len(regions) > 1 else written


def _doubting_print(region: Region) -> Region:
    is_doubtful = region.printed > _PERHAPS_PRINT and not region.fault
    return replace(region, fault=ReasonCode.PRINTED) if is_doubtful else region


def _is_faint(image: Image.Image) -> bool:
    return int(np.ptp(np.asarray(image.convert("L")))) < _FAINTEST
