"""The rate and peak memory while a video of 100,000 frames is read: python -m speed.camera."""

import resource
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge import Recognizer
from edge.camera import steady_readings
from edge.inputs.video import Shot, shots
from keras_handwriting.synthetic import digit_shapes, scenes

FRAMES = 100_000


def record(path: str) -> None:
    rng = np.random.default_rng(0)
    writer = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"mp4v"), 30, (128, 96))
    for index in range(FRAMES // 100):
        scene = scenes.character_scene(digit_shapes.digit(str(index % 10), rng), rng, (96, 128))
        for _ in range(100):
            writer.write(cv2.cvtColor(np.asarray(scene.photo), cv2.COLOR_RGB2BGR))
    writer.release()


def watched(path: str) -> Iterator[Shot]:
    started = time.perf_counter()
    for count, shot in enumerate(shots(path), 1):
        if count % 10_000 == 0:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            rate = count / (time.perf_counter() - started)
            print(f"{count:7,} frames: {rate:.0f} a second, {peak:.1f} MiB", flush=True)
        yield shot


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        video = str(Path(folder, "long.mp4"))
        record(video)
        print(sum(1 for _ in steady_readings(Recognizer(), watched(video))), "readings")
