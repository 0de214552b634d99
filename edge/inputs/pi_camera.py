"""The Raspberry Pi camera, through Picamera2."""

import math
import os
from contextlib import ExitStack, suppress
from typing import Any

from edge.errors import InputError
from edge.inputs.optional import imported

_SIZE = (640, 480)
# libcamera's AfModeEnum.Continuous, and AfRangeEnum.Full, which includes paper held close.
_AUTOFOCUS = {"AfMode": 2, "AfRange": 2}
_WHOLE_VIEW = 0.95  # of the widest view's area


def is_connected() -> bool:
    with suppress(InputError):
        # Picamera2 lists USB cameras too, which OpenCV handles better.
        return any("/usb" not in one["Id"] for one in _picamera2().global_camera_info())
    return False


def started() -> Any:
    """A running `Picamera2`, whose arrays are RGB."""
    try:
        with ExitStack() as on_failure:
            camera = _picamera2()()
            on_failure.callback(camera.close)
            # Picamera2 names formats backwards: "BGR888" gives the order red, green, blue.
            configuration = camera.create_video_configuration(
                {"format": "BGR888", "size": _SIZE},
                raw=_uncropped(camera.sensor_modes),
                # A lens of fixed focus has neither control, and setting one is an error.
                controls={
                    name: value
                    for name, value in _AUTOFOCUS.items()
                    if name in camera.camera_controls
                },
            )
            camera.configure(configuration)
            camera.start()
            on_failure.pop_all()
    except (RuntimeError, IndexError) as error:
        raise InputError(
            f"Pi camera: cannot be opened; it is missing or in use ({error})"
        ) from error
    return camera


def _uncropped(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest sensor mode with the whole view. Picamera2 would take the nearest in size."""
    views = [(math.prod(mode["crop_limits"][2:]), mode) for mode in modes if "crop_limits" in mode]
    if not views:  # a USB camera
        return {}
    widest = max(area for area, _ in views)
    whole = (mode for area, mode in views if area >= _WHOLE_VIEW * widest)
    mode = min(whole, key=lambda mode: (mode["size"][0] < _SIZE[0], math.prod(mode["size"])))
    return {"format": str(mode["format"]), "size": mode["size"]}


def _picamera2() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "ERROR")
    advice = "the Pi camera needs python3-picamera2, and a venv made with --system-site-packages"
    return imported("picamera2", advice).Picamera2
