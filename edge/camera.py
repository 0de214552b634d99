"""Turn a flow of frames into one reading for each thing that is held up to the camera."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from edge.imaging.picture import Picture
from edge.inputs.images import decode
from edge.inputs.video import Shot
from edge.recognition.reader import Prepared
from edge.recognizer import Recognizer, Region
from edge.results import Reading

STEADY_FRAMES = 5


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


def _stamp(shot: Shot) -> str:
    if isinstance(shot.time, datetime):
        return shot.time.isoformat(timespec="milliseconds")
    minutes, seconds = divmod(shot.time.total_seconds(), 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
