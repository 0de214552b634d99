"""Generate marks.jpg, the example sheet: a printed list, filled in by a generated hand."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from keras_handwriting.synthetic.writing.pen_hand import PenHand

ROWS = [
    ["Plot", "Plants", "Height", "Flowers"],
    ["1", "24", "37.5", "8"],
    ["2", "17", "42.0", ""],
    ["3", "30", "28.5", "12"],
    ["4", "9", "51.5", "3"],
    ["5", "26", "33.0", "15"],
]
LEFT, TOP, WIDTH, HEIGHT = 90, 150, 210, 72

rng = np.random.default_rng(0)
hand, sheet = PenHand(rng, cursive=0), Image.new("RGB", (1020, 680), (246, 244, 238))
draw = ImageDraw.Draw(sheet)
draw.text((LEFT, 65), "Bean plots, week 6", "black", ImageFont.load_default(40))
for row, texts in enumerate(ROWS):
    for column, text in enumerate(texts):
        x, y = LEFT + column * WIDTH, TOP + row * HEIGHT
        draw.rectangle((x, y, x + WIDTH + 1, y + HEIGHT + 1), outline=(50, 50, 50), width=2)
        if not row or not column:
            draw.text((x + 24, y + 18), text, "black", ImageFont.load_default(32))
        elif text:
            ink = Image.fromarray(hand(text).ink)
            ink = ink.resize([round(1.25 * side) for side in ink.size])
            sheet.paste((25, 40, 130), (x + rng.integers(20, 55), y + rng.integers(10, 20)), ink)

corners = np.array([(0, 0), (1020, 0), (1020, 680), (0, 680)], np.float32)
placed = np.array([(110, 80), (1090, 40), (1160, 740), (50, 770)], np.float32)
onto = cv2.getPerspectiveTransform(corners, placed)
photo = cv2.warpPerspective(np.asarray(sheet), onto, (1200, 820), borderValue=(120, 92, 66))
light = np.interp(np.arange(1200), (550, 800), (0.98, 0.74))[:, None]
Image.fromarray((photo * light).astype(np.uint8)).save(Path(__file__).with_name("marks.jpg"))
