import configparser
import json
import shlex
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest
from drawing import ROOT, ink, photo, python

from edge import Box, InputError, Recognizer
from edge.inputs.images import decode
from edge.inputs.video import _newest, shots
from edge.outputs.explanation import explanation


def scene(text, shake=0):
    return np.asarray(photo(ink(text, pen=6, canvas=(320, 240), at=(100 + shake, 70))))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Ten frames a second. The 5 is too brief, and the first scribble hides a 3 that stays."""
    path = tmp_path_factory.mktemp("video") / "clip.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 10, (320, 240))
    for text, frames in [
        (" ", 6),
        ("3", 10),
        ("#", 6),
        ("3", 6),
        ("5", 2),
        ("7", 8),
        (" ", 6),
        ("7", 6),
    ]:
        for frame in range(frames):
            writer.write(np.ascontiguousarray(scene(text, frame % 3)[..., ::-1]))
    writer.release()
    return path


@contextmanager
def stream(frames):
    """An MJPEG camera on this machine that shows a 4, and hangs up after `frames`."""
    jpeg, done = cv2.imencode(".jpg", scene("4"))[1].tobytes(), threading.Event()

    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            for _ in range(frames):
                if done.wait(0.02):
                    return
                self.wfile.write(part + jpeg + b"\r\n")

    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://me:secret@127.0.0.1:{server.server_port}/camera"
        done.set()
        server.shutdown()


def test_a_video_gives_each_steady_reading_once(video, tmp_path):
    result = python("-m", "edge", "--camera", video, cwd=tmp_path)
    assert result.stdout.splitlines() == ["00:00:01.000 3", "00:00:03.400 7", "00:00:04.800 7"]
    assert (result.returncode, result.stderr) == (0, "")


def test_a_crop_hides_the_rest_of_the_view(video, tmp_path):
    result = python("-m", "edge", "--camera", video, "--crop", "220,0,320,240", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "")


def test_explain_keeps_one_picture_of_the_newest_frame(video, tmp_path):
    result = python(
        "-m", "edge", "--camera", video, "--explain", "aim", "--crop", "40,20,280,220", cwd=tmp_path
    )
    assert [line[-1] for line in result.stdout.splitlines()] == ["3", "7", "7"]
    (kept,) = (tmp_path / "aim").iterdir()
    recognizer, crop = Recognizer(), Box(40, 20, 280, 220)
    last = decode(list(shots(str(video)))[-1].pixels)
    prepared = recognizer.prepare(last, crop)
    expected = explanation(last, prepared, recognizer.read_prepared(prepared), crop)
    np.testing.assert_array_equal(decode(kept).pixels, expected)


def test_frames_are_rgb(video):
    red, _, blue = next(shots(str(video))).pixels[0, -1]
    assert red > blue


def test_the_example_service_logs_readings(video, tmp_path):
    unit = configparser.ConfigParser()
    unit.read(ROOT / "examples" / "handwriting.service")
    result = python(*shlex.split(unit["Service"]["ExecStart"])[1:], video, cwd=tmp_path)
    assert [json.loads(line)["text"] for line in result.stdout.splitlines()] == ["3", "7", "7"]


def test_a_lost_camera_is_an_error_without_its_password(tmp_path):
    with stream(150) as url:
        result = python("-m", "edge", "--camera", url, cwd=tmp_path, timeout=120)
    assert result.returncode == 1
    assert result.stderr.startswith("error: camera http://127.0.0.1")
    assert "lost" in result.stderr


def test_ctrl_c_exits_cleanly(tmp_path):
    with stream(5000) as url:
        command = [sys.executable, "-m", "edge", "--camera", url]
        process = subprocess.Popen(
            command,
            cwd=tmp_path,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(
                signal.SIGINT, signal.SIG_DFL
            ),  # a background job ignores it
        )
        assert process.stdout.readline().endswith(" 4\n")
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(timeout=60), process.returncode) == ("", "", 0)


def test_a_slow_reader_gets_the_newest_frame():
    numbers, first_taken, closed = iter(range(100)), threading.Event(), threading.Event()

    def grab():
        number = next(numbers, None)
        if number == 1:
            first_taken.wait(60)
        return number

    frames = _newest(grab, closed.set, "camera")
    assert next(frames).pixels == 0
    first_taken.set()
    closed.wait(60)
    assert next(frames).pixels == 99


def test_bad_sources_are_named(video, tmp_path):
    (tmp_path / "cut.avi").write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    (tmp_path / "notes.mp4").write_text("no video")
    for name, cause in [
        ("cut.avi", "cut short"),
        ("notes.mp4", "cannot be opened"),
        ("absent", "no such"),
    ]:
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            list(shots(str(tmp_path / name)))
