"""The Pi camera, against a stand-in for Picamera2, and a URL that serves one JPEG at a time."""

import base64
import io
import itertools
import sys
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from edge import InputError
from edge.inputs import video

# For each camera: its controls, and each sensor mode's size and the part of the sensor it sees.
CAMERAS = {
    "v2": ([], {(640, 480): (1280, 960), (1640, 1232): (3280, 2464), (3280, 2464): (3280, 2464)}),
    "v3": (
        ["AfMode", "AfRange"],
        {(1536, 864): (3072, 1728), (2304, 1296): (4608, 2592), (4608, 2592): (4608, 2592)},
    ),
}


class Picamera2:
    """Refuses what Picamera2 0.3 refuses, and keeps what it was asked for."""

    def __init__(self, controls, views):
        self.camera_controls = dict.fromkeys(["ScalerCrop", *controls])
        self.sensor_modes = [
            {"format": "SRGGB10_CSI2P", "size": size, "crop_limits": (0, 0, *view), "fps": 30}
            for size, view in views.items()
        ]
        self.calls = []

    def create_video_configuration(self, main, *, raw, controls):
        assert {*main, *raw} <= {"format", "size"}
        return {"main": main, "raw": raw, "controls": controls}

    def configure(self, configuration):
        if configuration["controls"].keys() - self.camera_controls.keys():
            raise RuntimeError("Control is not advertised by libcamera")
        self.configuration = configuration
        self.calls.append("configure")

    def start(self):
        self.calls.append("start")

    def capture_array(self):
        return np.zeros((480, 640, 3), np.uint8)

    def close(self):
        self.calls.append("close")


def connect(monkeypatch, model):
    camera = Picamera2(*CAMERAS[model])
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=lambda: camera))
    return camera


@pytest.mark.parametrize(
    ("model", "size", "controls"),
    [("v2", (1640, 1232), {}), ("v3", (2304, 1296), {"AfMode": 2, "AfRange": 2})],
)
def test_the_pi_camera_sees_its_whole_view_and_focuses(monkeypatch, model, size, controls):
    camera = connect(monkeypatch, model)
    with closing(video.shots("pi")) as frames:
        assert next(frames).pixels.shape == (480, 640, 3)
    assert camera.configuration == {
        "main": {"format": "BGR888", "size": (640, 480)},
        "raw": {"format": "SRGGB10_CSI2P", "size": size},
        "controls": controls,
    }
    assert camera.calls == ["configure", "start", "close"]


def test_a_pi_camera_that_does_not_start_is_closed(monkeypatch):
    camera = connect(monkeypatch, "v2")

    def start():
        raise RuntimeError("Device or resource busy")

    camera.start = start
    with pytest.raises(InputError, match="in use"):
        video.shots("pi")
    assert camera.calls == ["configure", "close"]


def jpeg(level):
    file = io.BytesIO()
    Image.new("RGB", (64, 48), (level, 0, 0)).save(file, "JPEG")
    return file.getvalue()


@contextmanager
def snapshots(answers):
    """A camera on this machine that wants a password, and fails once `answers` run out."""

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] != f"Basic {base64.b64encode(b'me:p@ss').decode()}":
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                return self.end_headers()
            answer = next(answers, None)
            self.send_response(200 if answer else 500)
            self.end_headers()
            return self.wfile.write(answer or b"")

    with HTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://me:p%40ss@127.0.0.1:{server.server_port}/capture?size=vga"
        server.shutdown()


def test_a_url_of_single_pictures_is_polled_past_failures_without_opencv(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    answers = itertools.chain([jpeg(50), None, jpeg(50)[:300]], itertools.repeat(jpeg(200)))
    with snapshots(answers) as url, closing(video.shots(url)) as frames:
        for shot in itertools.islice(frames, 3):
            np.testing.assert_allclose(shot.pixels[0, 0], (200, 0, 0), atol=3)


def test_a_url_that_stops_serving_pictures_is_lost(monkeypatch):
    monkeypatch.setattr(video, "_PATIENCE", 2)
    lost = pytest.raises(InputError, match=r"^camera http://127.0.0.1:\d+/capture: lost")
    with snapshots(iter([jpeg(50)] * 2)) as url, lost:
        list(video.shots(url))
