"""Stored outputs. Frames are a stored format, so theirs must never change.

After rebuilding a preset, store its new outputs with:

    PYTHONPATH=.:tests/support python tests/edge/test_golden.py
"""

import json
from pathlib import Path

import numpy as np
import pytest
from drawing import golden_inks, mnist
from PIL import Image

from edge import Recognizer
from edge.recognition.frames import frame_character, frame_line
from edge.runtime.card import Frame
from edge.runtime.presets import PRESETS

GOLDEN = Path(__file__).parent / "golden"
CONFIDENCE_TOLERANCE = 0.05  # the two interpreters round differently


def frames():
    digits = mnist()[0][:6] / np.float32(255)
    line = np.hstack(
        [
            np.roll(np.pad(digit, ((0, 12), (0, 0))), 2 * place, 0)
            for place, digit in enumerate(digits)
        ]
    )
    return np.hstack(
        [*(frame_character(ink, Frame()) for ink in golden_inks()), frame_line(line, Frame())]
    )


def readings(preset):
    recognizer = Recognizer(preset)
    return {file.name: recognizer.read(file) for file in sorted(GOLDEN.glob(f"{preset}-*.png"))}


def test_frames_are_unchanged():
    assert np.abs(frames().astype(int) - np.asarray(Image.open(GOLDEN / "frames.png"))).max() <= 1


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_give_their_stored_outputs(preset):
    stored = json.loads((GOLDEN / "readings.json").read_text("utf-8"))[preset]
    found = readings(preset)
    assert found.keys() == stored.keys()
    for name, (text, confidence) in stored.items():
        assert (found[name].text, found[name].confidence) == (
            text,
            pytest.approx(confidence, abs=CONFIDENCE_TOLERANCE),
        )


if __name__ == "__main__":
    outputs = {
        preset: {
            name: [one.text, round(one.confidence, 3)] for name, one in readings(preset).items()
        }
        for preset in PRESETS
    }
    (GOLDEN / "readings.json").write_text(
        json.dumps(outputs, indent=1, ensure_ascii=False) + "\n", "utf-8"
    )
