"""Generate the note that `python -m edge --example` reads: a tidy generated hand on ruled paper."""

import cv2
import numpy as np
from PIL import Image

from edge.cli.command import EXAMPLE
from keras_handwriting.synthetic.writing.pen_hand import PenHand

LINES = (
    "Notes from the garden",
    "We planted 24 beans on Monday.",
    "Water them every morning,",
    "and keep the gate closed.",
)
PITCH, PAPER, RULE, PEN = 72, (246, 243, 232), (170, 190, 215), (25, 35, 110)

hand = PenHand(np.random.default_rng(9), cursive=0.3)
sheet = Image.new("RGB", (960, 420), PAPER)
for row in range(100, sheet.height, PITCH):
    sheet.paste(RULE, (0, row, sheet.width, row + 1))
for index, line in enumerate(LINES):
    ink, baseline = hand(line)
    sheet.paste(PEN, (60, 97 + index * PITCH - baseline), Image.fromarray(ink))
tilted = sheet.rotate(2, Image.Resampling.BICUBIC, fillcolor=PAPER)
light = np.linspace(1, 0.75, sheet.width)[:, None]
photo = cv2.GaussianBlur(np.asarray(tilted), (0, 0), 0.6) * light
Image.fromarray(photo.astype(np.uint8)).save(EXAMPLE, quality=85)
