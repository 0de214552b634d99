"""Frames from a USB camera, a URL, a video file or the Raspberry Pi camera."""

import re
import threading
from collections.abc import Callable, Generator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.inputs import pi_camera
from edge.inputs.optional import imported

_PATIENCE = 10.0  # seconds without a frame after which a camera counts as lost


class Shot(NamedTuple):
    pixels: Array  # RGB
    time: datetime | timedelta  # the clock for a live source, the position in a file


def shots(source: str = "auto") -> Generator[Shot, None, None]:
    """Every frame of a video file, or always the newest frame of a live source.

    `source` is "pi", a USB camera's number, a device, a URL or a file. "auto" takes the Pi camera
    if there is one, and else USB camera 0.
    """
    if source == "auto":
        source = "pi" if pi_camera.is_connected() else "0"
    if source == "pi":
        camera = pi_camera.started()
        return _newest(camera.capture_array, camera.close, "Pi camera")
    name = "camera " + re.sub(r"//.*@", "//", source).partition("?")[0]  # without passwords
    if source.lower().startswith(("http://", "https://")):
        from edge.inputs.snapshots import Snapshots  # urllib is slow to import

        snapshots = Snapshots(source, _PATIENCE)
        if snapshots.are_served():
            return _newest(snapshots.grab, snapshots.close, name)
    is_file = "://" not in source and Path(source).is_file()
    return _video_file(source) if is_file else _opencv_camera(source, name)


def _video_file(path: str) -> Generator[Shot, None, None]:
    cv2, capture = _capture(path, path)
    count, expected = 0, capture.get(cv2.CAP_PROP_FRAME_COUNT)
    try:
        while (pixels := _read_rgb(cv2, capture)) is not None:
            count += 1
            yield Shot(pixels, timedelta(milliseconds=capture.get(cv2.CAP_PROP_POS_MSEC)))
    finally:
        capture.release()
    if count < max(0.9 * expected, 1):  # a container's count can be a little off
        raise InputError(f"{path}: the video is damaged or cut short after {count} frames")


def _opencv_camera(source: str, name: str) -> Generator[Shot, None, None]:
    if not source.isdecimal() and "://" not in source and not Path(source).exists():
        raise InputError(f"{source}: no such video file or camera")
    cv2, capture = _capture(int(source) if source.isdecimal() else source, name)
    return _newest(lambda: _read_rgb(cv2, capture), capture.release, name)


def _capture(source: str | int, name: str) -> tuple[Any, Any]:
    cv2 = imported(
        "cv2", "video needs OpenCV, which the 'camera' extra installs, as in edge[camera]"
    )
    capture = cv2.VideoCapture(source)
    if not capture.isOpened():
        raise InputError(f"{name}: cannot be opened; it is missing, in use, or not video")
    return cv2, capture


def _read_rgb(cv2: Any, capture: Any) -> Array | None:
    worked, pixels = capture.read()
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB) if worked else None


def _newest(
    grab: Callable[[], Array | None], close: Callable[[], None], name: str
) -> Generator[Shot, None, None]:
    """A thread takes every frame as it comes, and drops those that the reader is too slow for."""
    waiting: list[Shot] = []
    arrived, stopped = threading.Condition(), threading.Event()

    def keep_grabbing() -> None:
        try:
            while not stopped.is_set() and (pixels := grab()) is not None:
                with arrived:
                    waiting[:] = [Shot(pixels, datetime.now().astimezone())]
                    arrived.notify()
        finally:
            with arrived:
                stopped.set()
                arrived.notify()
            close()

    grabber = threading.Thread(target=keep_grabbing, daemon=True)
    grabber.start()
    try:
        while True:
            with arrived:
                arrived.wait_for(lambda: waiting or stopped.is_set(), _PATIENCE)
                if not waiting:
                    raise InputError(f"{name}: lost; it has stopped sending frames")
                shot = waiting.pop()
            yield shot
    finally:
        stopped.set()
        grabber.join(2)
