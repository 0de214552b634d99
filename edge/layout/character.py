"""Pick one character out of a picture, with its dots and without its neighbours."""

from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box, bounds
from edge.imaging.picture import Picture
from edge.imaging.pieces import Pieces
from edge.ink.clean import THUMBNAIL, sheet_within
from edge.ink.finder import VIEW, against_paper, find_ink
from edge.ink.seen import Ink
from edge.ink.strokes import INK_LEVEL
from edge.results import ReasonCode

_CLEAN_SIDE = 160  # a closer look at clean ink keeps at least this many pixels
_SMALLEST_VIEW, _WIDE_VIEW = 96, 3 * VIEW
_FADED = 16  # grey levels; reducing may leave no more than this of a pale hairline
_SURE_LEVEL = 0.7  # a piece that is nowhere this likely to be ink is left out

# Looking closer. Sizes are shares of the picture's longer side.
_REDUCE_FROM = 2.25  # times the size wanted
_TINY = 0.07  # too small to make out in the first view
_SMALL = 0.3
_CLOSER_MARGIN = 0.8  # of the character's side, as are the next two
_CLOSER_SHRINK = 0.6  # a closer look that finds less has lost a part
_CLOSER_SLACK = 0.3
_LEAST_PHOTO_MARGIN = 12  # pixels
_CLEAN_MARGIN = 4  # pixels
_FADED_ZOOM = 8

# Choosing the main piece.
_CENTRE_PULL = 1.5
_CUT_OFF_WEIGHT = 0.5

# Gathering its parts. From here on, figures are shares of the main piece's weight or size.
_VISIBLE_WEIGHT = 0.003
_ACCENT_WEIGHT = 0.35
_STACKED_OVERLAP = 0.5  # of the piece's own width
_LARGE_SIDE = 0.6
_CLEAN_REACH = 1.3
_PHOTO_REACH = 0.6
_LARGE_REACH = 0.35
_EDGE_REACH = 0.1
_LARGE_EDGE_REACH = 0.03
_SIDEWAYS_COST = 1.5  # a gap across counts for more than one downwards
_GATHERING_ROUNDS = 3

# Noticing another character.
_LARGE_WEIGHT = 0.25
_TALL_WEIGHT = 0.025  # a fine pen beside a bold one
_TALL_HEIGHT = 0.75
_COMPLETE_WIDTH = 0.55  # of its own height
_BESIDE_OVERLAP = 0.1
_NEIGHBOUR_HEIGHT = 0.4

# Noticing that it is cut off, or is a stray mark.
_ROOM_OPPOSITE, _ROOM_SIDE = 0.6, 0.8  # of its extent that way, or of so much of its longer side
_TIGHT_HEIGHT = 0.9  # of the picture
_STRAY_SIDE = 0.3  # of the picture
_STRAY_WIDTH, _STRAY_BEND = 0.25, 0.01  # of its length

# Noticing a minus sign, in heights of the main piece.
_MINUS_ASPECT = 2.5  # of its own height
_MINUS_WIDTH = 0.3
_MINUS_OFFSET = 0.2  # from half height
_MINUS_GAP = 0.1
_WIDEST_DIGIT = 1.5


@dataclass(frozen=True)
class Character:
    """`ink` is the character alone, `seen` all the ink in `view`; `box` is in the original."""

    ink: Array
    box: Box
    seen: Array
    view: Picture
    parts: int = 1  # full-sized pieces side by side in `ink`
    crowded: bool = False  # another whole character was left out


def find_character(picture: Picture) -> Character | None:
    clean = Ink.if_clean(_overview(picture, VIEW))
    if clean is None:
        return _in_photo(picture)
    if sheet := sheet_within(clean.strength):  # solid "ink" may be paper on an even table
        inside = picture.cropped(picture.from_original(clean.view.in_original(sheet)))
        if found := find_character(inside):
            return found
    return _in_clean(picture, clean)


def fault_of(found: Character, picture: Picture) -> ReasonCode | None:
    """What its place in the picture shows, and its frame does not."""
    box, extent = found.box, picture.extent
    if extent.side <= THUMBNAIL:
        return None
    across = (box.left - extent.left, extent.right - box.right)
    down = (box.top - extent.top, extent.bottom - box.bottom)
    # A tight crop touches its writing too, but leaves little room on the other side.
    if box.height < _TIGHT_HEIGHT * extent.height and any(
        min(gaps) < found.view.scale
        and max(gaps) > _ROOM_OPPOSITE * max(size, _ROOM_SIDE * box.side)
        for gaps, size in ((across, box.width), (down, box.height))
    ):
        return ReasonCode.CUT_OFF
    if box.side < _STRAY_SIDE * min(extent.width, extent.height) and _is_straight(found.ink):
        return ReasonCode.TOO_SMALL
    return None


def _is_straight(ink: Array) -> bool:
    """Whether its middle follows a ruler, as a staple's or a hair's does."""
    ink = ink if len(ink) >= ink.shape[1] else ink.T
    rows = np.flatnonzero(ink.max(axis=1) > INK_LEVEL)[1:-1]
    if len(rows) < 3:
        return True
    middles = ink[rows] @ np.arange(ink.shape[1]) / ink[rows].sum(axis=1)
    aside = middles - np.polyval(np.polyfit(rows, middles, 1), rows)
    is_thin = (ink[rows] > INK_LEVEL).sum(axis=1).max() < _STRAY_WIDTH * len(rows)
    return bool(is_thin and aside.std() < _STRAY_BEND * len(rows))


def _in_photo(picture: Picture) -> Character | None:
    side = max(picture.image.size)
    found = _by_finder(picture)
    if side > _WIDE_VIEW and (found is None or found.box.side < _TINY * side * picture.scale):
        found = _by_finder(picture, largest=_WIDE_VIEW)
    if found is None or found.box.side > _SMALL * side * picture.scale:
        return found
    # A small character has too few pixels in the finder's view: look again, closer.
    box = picture.from_original(found.box)
    around = picture.cropped(
        box.grown(max(_CLOSER_MARGIN * box.side, _LEAST_PHOTO_MARGIN), picture.image.size)
    )
    closer = _by_finder(around, within=found.box)
    if closer is None or closer.box.side < _CLOSER_SHRINK * found.box.side:
        return found
    crowded = found.crowded or closer.crowded
    return Character(closer.ink, closer.box, found.seen, found.view, closer.parts, crowded)


def _overview(picture: Picture, largest: int) -> Picture:
    """Reduced by a whole factor, far quicker than resizing, where that fits `largest` well."""
    side = max(picture.image.size)
    return picture.reduced(-(-side // largest)) if side >= _REDUCE_FROM * largest else picture


def _in_clean(picture: Picture, ink: Ink) -> Character | None:
    if ink.view is not picture and np.ptp(np.asarray(ink.view.image.convert("L"))) < _FADED:
        finer = picture.reduced(round(ink.view.scale / picture.scale / _FADED_ZOOM))
        ink = Ink.if_clean(finer) or ink
    view, box = ink.view, bounds(ink.strength > INK_LEVEL)
    if box is None:
        return None
    if max(view.image.size) <= THUMBNAIL:
        return Character(ink.strength, view.in_original(box), ink.strength, view)
    if view is not picture and box.side < _CLEAN_SIDE / 3:
        around = picture.from_original(view.in_original(box.grown(_CLEAN_MARGIN, view.image.size)))
        closer = picture.cropped(around.grown(0, picture.image.size))
        ink = Ink.if_clean(closer.reduced(around.side // _CLEAN_SIDE)) or ink
    return _chosen(ink, ink.pieces.masses > 0, reach=_CLEAN_REACH)


def _by_finder(
    picture: Picture, within: Box | None = None, largest: int = VIEW
) -> Character | None:
    view = _overview(picture, largest)
    side = max(view.image.size)
    view = view.resized(min(max(side, _SMALLEST_VIEW), largest) / side)
    ink = find_ink(against_paper(view))
    if within:  # the wider view was the better judge of what belongs to the character
        box = view.from_original(within)
        near = np.zeros_like(ink)
        near[box.grown(_CLOSER_SLACK * box.side, view.image.size).slices] = 1
        ink *= near
    found = Ink(view, ink, is_clean=False)
    return _chosen(found, found.pieces.holding(ink > _SURE_LEVEL), reach=_PHOTO_REACH)


def _chosen(seen: Ink, real: Array, reach: float) -> Character | None:
    ink, pieces, view = seen.strength, seen.pieces, seen.view
    if not real.any():
        return None
    if np.count_nonzero(real) == 1:
        return Character(
            pieces.cut_out(ink, real), view.in_original(pieces.around(real)), ink, view
        )
    inked = pieces.labels > 0
    weights = np.bincount(pieces.labels[inked], ink[inked] ** 2)[1:] * real
    main = _main_piece(pieces, weights)
    chosen = _gather(pieces, weights, main, reach)
    box = pieces.around(chosen)
    sides = np.maximum(pieces.widths, pieces.heights)
    large = (weights > _LARGE_WEIGHT * weights[main]) & (sides > _LARGE_SIDE * sides[main])
    tall = (weights > _TALL_WEIGHT * weights[main]) & (
        pieces.heights > _TALL_HEIGHT * pieces.heights[main]
    )
    # At the border a piece is a cut-off neighbour, unless the crop is tight or the piece complete.
    is_tight = pieces.at_edge[main] or pieces.heights[main] > _TIGHT_HEIGHT * len(ink)
    is_wide = pieces.widths > _COMPLETE_WIDTH * pieces.heights
    complete = tall & (is_tight | is_wide) | (large & is_tight & is_wide)
    smaller = (weights > _TALL_WEIGHT * weights[main]) & (
        pieces.heights > _NEIGHBOUR_HEIGHT * sides[main]
    )
    whole = np.where(pieces.at_edge, complete, large | tall | smaller)
    beside = pieces.gaps(Box(*pieces.boxes[main]))[0] > -_BESIDE_OVERLAP * sides[main]
    left_out = whole & ~chosen & (pieces.heights > _NEIGHBOUR_HEIGHT * box.height)
    return Character(
        pieces.cut_out(ink, chosen),
        view.in_original(box),
        ink,
        view,
        parts=1 + int((whole & chosen & beside).sum()),
        crowded=bool((left_out | (real & _minus_signs(pieces, main))).any()),
    )


def _minus_signs(pieces: Pieces, main: int) -> Array:
    """Flat strokes that stand clear to the left of a tall piece, at half its height."""
    box = Box(*pieces.boxes[main])
    levels = (pieces.boxes[:, 1::2].mean(axis=1) - box.top) / box.height
    gaps = (box.left - pieces.boxes[:, 2]) / box.height
    is_flat = pieces.widths > np.maximum(_MINUS_ASPECT * pieces.heights, _MINUS_WIDTH * box.height)
    is_placed = (
        (np.abs(levels - 0.5) < _MINUS_OFFSET) & (gaps > _MINUS_GAP) & (gaps < 1) & ~pieces.at_edge
    )
    signs: Array = is_flat & is_placed & (box.width < _WIDEST_DIGIT * box.height)
    return signs


def _main_piece(pieces: Pieces, weights: Array) -> int:
    """The piece that the photographer meant: large, near the middle, and not cut off."""
    size = np.array(pieces.labels.shape[::-1])
    offsets = (pieces.boxes[:, :2] + pieces.boxes[:, 2:]) / size - 1
    central = np.exp(-_CENTRE_PULL * (offsets**2).sum(axis=1))
    return int(np.argmax(weights * central * np.where(pieces.at_edge, _CUT_OFF_WEIGHT, 1)))


def _gather(pieces: Pieces, weights: Array, main: int, reach: float) -> Array:
    """The main piece with the dots, bars and broken-off strokes around it."""
    chosen: Array = np.arange(len(pieces)) == main
    sides = np.maximum(pieces.widths, pieces.heights)
    visible = weights > _VISIBLE_WEIGHT * weights[main]
    # Large pieces and pieces at the border may be neighbours, so they must be closer than a dot.
    # A light stroke above or below is none: quick writers join two dots into a dash.
    stacked = pieces.gaps(Box(*pieces.boxes[main]))[0] < -_STACKED_OVERLAP * pieces.widths
    is_accent = stacked & (weights < _ACCENT_WEIGHT * weights[main]) & ~pieces.at_edge
    large = (sides > _LARGE_SIDE * sides[main]) & ~is_accent
    limits = sides[main] * np.where(
        pieces.at_edge,
        np.where(large, _LARGE_EDGE_REACH, _EDGE_REACH),
        np.where(large, _LARGE_REACH, reach),
    )
    for _ in range(_GATHERING_ROUNDS):
        across, down = pieces.gaps(pieces.around(chosen))
        near = visible & (
            np.hypot(np.maximum(across, 0) * _SIDEWAYS_COST, np.maximum(down, 0)) <= limits + 1
        )
        if not (near & ~chosen).any():
            break
        chosen |= near
    return chosen
