"""Whether a box or a bubble is marked."""

from functools import cache

import numpy as np
from PIL import Image

from edge.imaging.arrays import Array, softmax
from edge.imaging.boxes import Box
from edge.recognition.acceptance import judged
from edge.results import Reading
from edge.runtime.card import CAUTIOUS_THRESHOLD
from edge.runtime.interpreter import Network
from edge.runtime.presets import MODELS

CHECKBOX_FILE = MODELS / "checkbox.tflite"
LABELS = ("", "marked")
SIZE = 32
MARGIN = 0.2  # of the field's side, since ticks often miss their box
_FAINTEST_PRINT = 0.25  # of the paper's light; contrast is not stretched beyond this


def frame_checkbox(grey: Image.Image, box: Box) -> Array:
    """The darkness of the field and its margin. A root keeps a faint mark visible beside print."""
    margins = np.array([-box.width, -box.height, box.width, box.height]) * MARGIN
    area = Box(*(margins + box).round().astype(int).tolist()).grown(0, grey.size)
    pixels = np.asarray(grey.resize((SIZE, SIZE), Image.Resampling.BILINEAR, area), np.float32)
    dark = np.maximum(1 - pixels / max(float(np.percentile(pixels, 85)), 1), 0)
    return np.asarray(255 * (dark / max(float(dark.max()), _FAINTEST_PRINT)) ** 0.6).astype(
        np.uint8
    )[..., None]


def read_checkbox(grey: Image.Image, box: Box, threshold: float | None) -> Reading:
    chances = softmax(_network()(frame_checkbox(grey, box)))
    reading = Reading(LABELS[chances.argmax()], float(chances.max()))
    return judged(reading, CAUTIOUS_THRESHOLD if threshold is None else threshold)


@cache
def _network() -> Network:
    return Network(CHECKBOX_FILE.read_bytes(), str(CHECKBOX_FILE))
