"""Turn a flow of frames into one reading for each thing that is held up to the camera."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from edge.imaging.picture import Picture
from edge.inputs.images import decode
from edge.inputs.video import Shot
from edge.recognition.reader import Prepared
from edge.recognizer import Recognizer, Region, cropped
from edge.results import Reading, ReasonCode

if TYPE_CHECKING:
    from edge.outputs.sheets import Sheet

STEADY_FRAMES = 5
STEADY_SHEETS = 3  # frames, which take longer to read
_IN_THE_WAY = (ReasonCode.COVERED, ReasonCode.CUT_OFF)  # a hand, or a sheet that is being laid down


def steady_readings(
    recognizer: Recognizer,
    shots: Iterable[Shot],
    crop: Region | None = None,
    watcher: Callable[[Picture, Prepared, Reading], None] | None = None,
) -> Iterator[tuple[str, Reading]]:
    """Each accepted reading that holds for several frames, with its time.

        for time, reading in steady_readings(Recognizer(), edge.inputs.video.shots()): ...

    The same text comes again only after another, or after the view was empty for as long.
    `watcher` is shown every frame, steady or not.
    """
    reported, current, streak = "", None, 0
    for shot in shots:
        picture = decode(shot.pixels)
        reading, prepared = recognizer.examine(picture, crop)
        if watcher:
            watcher(picture, prepared, reading)
        # "" is an empty view, and None an unsure one, such as a hand that passes by.
        seen = reading.text if reading.accepted else None if reading.box else ""
        current, streak = seen, streak + 1 if seen == current else 1
        if seen is not None and streak == STEADY_FRAMES and seen != reported:
            reported = seen
            if seen:
                yield _stamp(shot), reading


def steady_sheets(
    read: "Callable[[Picture, str], Sheet]",
    shots: Iterable[Shot],
    crop: Region | None = None,
    watcher: "Callable[[Picture, Sheet], None] | None" = None,
) -> "Iterator[Sheet]":
    """Each sheet that lies still for several frames, once, at its best and named by its time.

    The next is a sheet whose accepted cells differ, or any sheet after the view was without one.
    """
    reported: Sheet | None = None
    streak: list[Sheet] = []
    for shot in shots:
        picture = decode(shot.pixels)
        sheet = read(cropped(picture, crop), _stamp(shot))
        if watcher:
            watcher(picture, sheet)
        if any(one.reason_code in _IN_THE_WAY for one in sheet.readings):
            streak = []
            continue
        streak = [*streak[1 - STEADY_SHEETS :], sheet]
        if len(streak) < STEADY_SHEETS or not all(_agree(one, sheet) for one in streak):
            continue
        best = max(streak, key=lambda one: sum(cell.accepted for cell in one.readings))
        if not (best.tables or best.form_page):
            reported = None
        elif not (reported and _agree(reported, best)):
            yield (reported := best)


def _agree(one: "Sheet", other: "Sheet") -> bool:
    if (one.form_page, len(one.readings)) != (other.form_page, len(other.readings)):
        return False
    pairs = zip(one.readings, other.readings, strict=True)
    return all(a.text == b.text for a, b in pairs if a.accepted and b.accepted)


def _stamp(shot: Shot) -> str:
    if isinstance(shot.time, datetime):
        return shot.time.isoformat(timespec="milliseconds")
    minutes, seconds = divmod(shot.time.total_seconds(), 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
