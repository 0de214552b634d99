"""Pick one character out of a picture, with its dots and without its neighbours."""

from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box, bounds
from edge.imaging.picture import Picture
from edge.imaging.pieces import Pieces
from edge.ink.choice import Ink, search
from edge.ink.clean import THUMBNAIL
from edge.ink.finder import TILE, against_paper, find_ink
from edge.ink.strokes import INK_LEVEL

_CLEAN_SIDE = 160  # a closer look at clean ink keeps at least this many pixels
_SMALLEST_VIEW = 96
_FADED = 16  # grey levels; reducing may leave no more than this of a pale hairline
_SURE_LEVEL = 0.7  # a piece that is nowhere this likely to be ink is left out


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
    return search(picture, _glance, _in_clean, _in_photo)


def _glance(picture: Picture) -> Ink | None:
    return Ink.if_clean(_overview(picture, TILE))


def _in_photo(picture: Picture) -> Character | None:
    side = max(picture.image.size)
    found = _by_finder(picture)
    if side > 3 * TILE and (found is None or found.box.side < 0.07 * side * picture.scale):
        found = _by_finder(picture, largest=3 * TILE)  # too small to make out in one tile
    if found is None or found.box.side > 0.3 * side * picture.scale:
        return found
    # A small character has too few pixels in the finder's view: look again, closer.
    box = picture.from_original(found.box)
    around = picture.cropped(box.grown(max(0.8 * box.side, 12), picture.image.size))
    closer = _by_finder(around, within=found.box)
    if closer is None or closer.box.side < 0.6 * found.box.side:
        return found
    crowded = found.crowded or closer.crowded
    return Character(closer.ink, closer.box, found.seen, found.view, closer.parts, crowded)


def _overview(picture: Picture, largest: int) -> Picture:
    """Reduced by a whole factor, far quicker than resizing, where that fits `largest` well."""
    side = max(picture.image.size)
    return picture.reduced(-(-side // largest)) if side >= 2.25 * largest else picture


def _in_clean(picture: Picture, ink: Ink) -> Character | None:
    if ink.view is not picture and np.ptp(np.asarray(ink.view.image.convert("L"))) < _FADED:
        finer = picture.reduced(round(ink.view.scale / picture.scale / 8))
        ink = Ink.if_clean(finer) or ink
    view, box = ink.view, bounds(ink.strength > INK_LEVEL)
    if box is None:
        return None
    if max(view.image.size) <= THUMBNAIL:
        return Character(ink.strength, view.in_original(box), ink.strength, view)
    if view is not picture and box.side < _CLEAN_SIDE / 3:
        around = picture.from_original(view.in_original(box.grown(4, view.image.size)))
        closer = picture.cropped(around.grown(0, picture.image.size))
        ink = Ink.if_clean(closer.reduced(around.side // _CLEAN_SIDE)) or ink
    return _chosen(ink, ink.pieces.masses > 0, reach=1.3)


def _by_finder(
    picture: Picture, within: Box | None = None, largest: int = TILE
) -> Character | None:
    view = _overview(picture, largest)
    side = max(view.image.size)
    view = view.resized(min(max(side, _SMALLEST_VIEW), largest) / side)
    ink = find_ink(against_paper(view))
    if within:  # the wider view was the better judge of what belongs to the character
        box = view.from_original(within)
        near = np.zeros_like(ink)
        near[box.grown(0.3 * box.side, view.image.size).slices] = 1
        ink *= near
    found = Ink(view, ink, is_clean=False)
    return _chosen(found, found.pieces.holding(ink > _SURE_LEVEL), reach=0.6)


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
    large = (weights > 0.25 * weights[main]) & (sides > 0.6 * sides[main])
    tall = (weights > 0.1 * weights[main]) & (pieces.heights > 0.75 * pieces.heights[main])
    # At the border a piece is a cut-off neighbour, unless the crop is tight or the piece complete.
    complete = tall & (pieces.at_edge[main] | (pieces.widths > 0.55 * pieces.heights[main]))
    whole = np.where(pieces.at_edge, complete, large | tall)
    beside = pieces.gaps(Box(*pieces.boxes[main]))[0] > -0.1 * sides[main]
    left_out = whole & ~chosen & (pieces.heights > 0.5 * box.height)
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
    is_flat = pieces.widths > np.maximum(2.5 * pieces.heights, 0.3 * box.height)
    is_placed = (np.abs(levels - 0.5) < 0.2) & (gaps > 0.1) & (gaps < 1) & ~pieces.at_edge
    signs: Array = is_flat & is_placed & (box.width < 1.5 * box.height)
    return signs


def _main_piece(pieces: Pieces, weights: Array) -> int:
    """The piece that the photographer meant: large, near the middle, and not cut off."""
    size = np.array(pieces.labels.shape[::-1])
    offsets = (pieces.boxes[:, :2] + pieces.boxes[:, 2:]) / size - 1
    central = np.exp(-1.5 * (offsets**2).sum(axis=1))
    return int(np.argmax(weights * central * np.where(pieces.at_edge, 0.5, 1)))


def _gather(pieces: Pieces, weights: Array, main: int, reach: float) -> Array:
    """The main piece with the dots, bars and broken-off strokes around it."""
    chosen: Array = np.arange(len(pieces)) == main
    sides = np.maximum(pieces.widths, pieces.heights)
    visible = weights > 0.003 * weights[main]
    # Large pieces and pieces at the border may be neighbours, so they must be closer than a dot.
    # A light stroke above or below is none: quick writers join two dots into a dash.
    stacked = pieces.gaps(Box(*pieces.boxes[main]))[0] < -0.5 * pieces.widths
    is_accent = stacked & (weights < 0.35 * weights[main]) & ~pieces.at_edge
    large = (sides > 0.6 * sides[main]) & ~is_accent
    limits = sides[main] * np.where(
        pieces.at_edge, np.where(large, 0.03, 0.1), np.where(large, 0.35, reach)
    )
    for _ in range(3):
        across, down = pieces.gaps(pieces.around(chosen))
        near = visible & (np.hypot(np.maximum(across, 0) * 1.5, np.maximum(down, 0)) <= limits + 1)
        if not (near & ~chosen).any():
            break
        chosen |= near
    return chosen
