"""Look at a whole picture for writing, and then again where that is very small or very large."""

import math
from dataclasses import replace

from edge.imaging.boxes import around
from edge.imaging.picture import Picture
from edge.layout.character import fault_of, find_character
from edge.layout.maps import SMALLEST, Maps, page_maps
from edge.layout.regions import Region, areas
from edge.layout.sizes import find_regions
from edge.results import ReasonCode

_SMALL, _BAND_MARGIN = 1.3 * SMALLEST, 24  # pixels of the finest size
_INSIDE = 0.5

# A photo of one character.
_LONG = 1.6  # a line that is so many heights wide is no character
_MOST_LINES = 2  # with more, it is a page
_LARGE = 0.15  # of the picture's shorter side
_PEER, _LINE_HEIGHT = 0.2, 0.4  # of the character's height
_SOME_WRITING = 0.5


def regions_of(picture: Picture) -> list[Region]:
    sizes = page_maps(picture)
    regions = find_regions(sizes)
    if character := _lone_character(picture, sizes, regions):
        return [character, *(one for one in regions if not _is_part(one, character))]
    return _with_small_writing(picture, sizes[0].view.scale, regions)


def _lone_character(picture: Picture, sizes: list[Maps], regions: list[Region]) -> Region | None:
    """The page network sees that one large character is writing, and the finder where it ends."""
    sure = [one for one in regions if not one.is_doubtful]
    lines = [one for one in sure if one.width > _LONG * one.height]
    if len(lines) > _MOST_LINES or (found := find_character(picture)) is None:
        return None
    character, extent = Region.of(found.box, fault_of(found, picture)), picture.extent
    if (
        found.crowded
        or found.parts > 1
        or character.height < _LARGE * min(extent.width, extent.height)
        or character.width > _LONG * character.height
        or sum(one.height > _PEER * character.height for one in sure) > _MOST_LINES
        or any(_is_line_through(one, character) for one in regions)
    ):
        return None
    seen = (maps.body[area] for maps in sizes for area in areas(maps, character, 0.7, 0))
    is_writing = any(body.max(initial=0) > _SOME_WRITING for body in seen)
    parts = [one.fault for one in regions if _is_part(one, character)]
    fault = ReasonCode.STRUCK_OUT if ReasonCode.STRUCK_OUT in parts else character.fault
    return replace(character, sureness=1, fault=fault) if is_writing else None


def _is_line_through(region: Region, character: Region) -> bool:
    return (
        region.width > _LONG * max(character.width, 0.8 * character.height)
        and region.height > _LINE_HEIGHT * character.height
        and region.covered_by([character]) > 0
    )


def _is_part(region: Region, character: Region) -> bool:
    return max(region.covered_by([character]), character.covered_by([region])) > _INSIDE / 2


def _with_small_writing(picture: Picture, scale: float, regions: list[Region]) -> list[Region]:
    """The band that holds small writing is seen closer, if the picture has more detail."""
    small: list[Region] = []
    large: list[Region] = []
    for one in regions:
        is_small = one.fault == ReasonCode.TOO_SMALL or one.height < _SMALL * scale
        (small if is_small else large).append(one)
    if scale < 2 or not small:
        return regions
    whole, band = picture.at_full_size(), around(one.box for one in small)
    shown = whole.from_original(band).grown(_BAND_MARGIN * scale / whole.scale, whole.image.size)
    shown = shown._replace(left=0, right=whole.image.width)
    closer = find_regions(page_maps(whole.cropped(shown), math.ceil(scale / whole.scale / 2)))
    # The band also shows parts of the larger lines, and their dots and loops.
    within = (one for one in closer if one.box.top < band.bottom and one.box.bottom > band.top)
    return large + [
        one for one in within if one.covered_by(large) < _INSIDE or one.covered_by(small) > _INSIDE
    ]
