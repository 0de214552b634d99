"""Which way up a page is, as far as its writing shows that."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PIL import Image

from edge.errors import InputError
from edge.imaging.boxes import Box
from edge.imaging.picture import ONE_LINE, Picture
from edge.recognition.reader import Prepared
from edge.results import Reading, ReasonCode

TURNS = (0, 90, 180, 270)  # degrees, clockwise
_TRANSPOSES = dict(
    zip(TURNS[1:], (Image.Transpose[f"ROTATE_{360 - turn}"] for turn in TURNS[1:]), strict=True)
)
_LEGIBLE = 0.15  # of the characters that a page has room for; with fewer sure, it may be turned
_LONG = 3  # in its heights; no character is so wide
_GLANCE_LINES, _GLANCE_WIDTH = 3, 320
# The sure characters that settle it. Most pages are upright, so turning one over takes more.
_ENOUGH_SIDEWAYS, _ENOUGH_OVER = 2.5, 5.0
_CLEARLY = 3  # times as many as the other way up


class Look(NamedTuple):
    """A picture as it was read: `prepared` and `reading` are in its own pixels."""

    picture: Picture
    prepared: Prepared
    reading: Reading
    turn: int = 0


def checked_turn(degrees: int | None) -> int | None:
    if degrees is not None and degrees % 360 not in TURNS:
        raise InputError(f"rotate must be 0, 90, 180 or 270 degrees, not {degrees}")
    return None if degrees is None else int(degrees % 360)


def upright(
    picture: Picture,
    prepare: Callable[[Picture], Prepared],
    read: Callable[[Prepared], Reading],
    turn: int | None,
) -> Look:
    """The look at the picture turned by `turn`, or else the way up in which it can be read."""

    def turned(degrees: int) -> Look:
        prepared = prepare(view := _turned(picture, degrees))
        return Look(view, prepared, read(prepared), degrees)

    first = turned(turn or 0)
    if turn is not None or not first.prepared.places:
        return first
    if first.prepared.is_sideways:
        other, best = sorted(map(turned, (90, 270)), key=_sure_characters)
        if _sure_characters(best) > max(_ENOUGH_SIDEWAYS, _CLEARLY * _sure_characters(other)):
            return best
        return best._replace(reading=_all_refused(best.reading, ReasonCode.SIDEWAYS))
    room = _room(first.prepared)
    legible = _sure_characters(first) / max(room, _ENOUGH_OVER)
    if legible >= _LEGIBLE:
        return first
    # Lines on their side may have been taken for single characters, one above the other.
    has_lines = any(box.width > _LONG * box.height for box in first.prepared.boxes)
    turns = [] if has_lines or picture.image.height <= ONE_LINE else [90, 270]
    if room > _ENOUGH_OVER:
        # Most such pages are just hard to read, which a glance shows in a fraction of the time.
        glance = _glance_upside_down(first.prepared)
        turns += [180] if _sure_in(read(glance)) > legible * _room(glance) else []
    *others, best = sorted([first, *map(turned, turns)], key=_sure_characters)
    rival = max(map(_sure_characters, others), default=0)
    enough = _ENOUGH_OVER if best.turn == 180 else _ENOUGH_SIDEWAYS
    return best if _sure_characters(best) > max(enough, _CLEARLY * rival) else first


def turned_back(look: Look, original: Picture) -> tuple[Reading, Prepared]:
    """What was read and prepared, with its boxes in the picture as it was given."""
    if not look.turn:
        return look.reading, look.prepared
    extent = original.extent

    def placed(box: Box) -> Box:
        width, height = look.picture.extent[2:]
        for _ in range(look.turn // 90):
            box = Box(box.top, width - box.right, box.bottom, width - box.left)
            width, height = height, width
        return box.scaled(1, extent.left, extent.top)

    def back(reading: Reading) -> Reading:
        lines, words = (tuple(map(back, some)) for some in (reading.lines, reading.words))
        return replace(reading, box=reading.box and placed(reading.box), lines=lines, words=words)

    boxes = list(map(placed, look.prepared.boxes))
    return back(look.reading), replace(look.prepared, boxes=boxes, seen=None)


def _turned(picture: Picture, degrees: int) -> Picture:
    if not degrees:
        return picture
    full_size = picture.full_size and (lambda: _turned(picture.at_full_size(), degrees))
    return Picture(picture.image.transpose(_TRANSPOSES[degrees]), picture.scale, (0, 0), full_size)


def _glance_upside_down(prepared: Prepared) -> Prepared:
    """The ends of its longest lines."""
    longest = sorted(prepared.tensors, key=lambda tensor: -tensor.shape[1])[:_GLANCE_LINES]
    tensors = [tensor[::-1, ::-1][:, :_GLANCE_WIDTH] for tensor in longest]
    return Prepared(tensors, [Box(0, 0, one.shape[1], len(one)) for one in tensors])


def _room(prepared: Prepared) -> float:
    """For how many characters."""
    return sum(2 * box.width / max(box.height, 1) for box in prepared.boxes)


def _sure_characters(look: Look) -> float:
    return _sure_in(look.reading)


def _sure_in(reading: Reading) -> float:
    parts = (part for line in reading.lines for part in line.words or [line])
    return sum(sum(map(str.isalnum, part.text)) * part.confidence**2 for part in parts)


def _all_refused(reading: Reading, code: ReasonCode) -> Reading:
    lines, words = (
        tuple(_all_refused(part, code) for part in parts)
        for parts in (reading.lines, reading.words)
    )
    return replace(reading, lines=lines, words=words).refused(code)
