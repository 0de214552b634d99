"""Tables and forms whose content is known, and photos of them."""

import json

import cv2
import numpy as np
from drawing import ink
from PIL import Image

MARKS = [["17", "340", ""], ["5", "", "704"], ["", "45", "3"], ["750", "34", "57"]]


def paper(width=1000, height=760):
    return np.full((height, width), 255, np.uint8)


def printed(sheet, text, corner, scale=0.8):
    cv2.putText(sheet, text, corner, cv2.FONT_HERSHEY_DUPLEX, scale, 20, 2, cv2.LINE_AA)


def written(sheet, text, corner, size=38, darkness=0.8, pitch=0.8):
    mask = ink(text, size, 3, sheet.shape[::-1], corner, pitch)
    sheet[:] = sheet * (1 - darkness * np.asarray(mask) / 255)


def table(sheet, rows, corner=(120, 120), cell=(190, 76), unruled=()):
    """`unruled` has the numbers of the level lines to leave out."""
    xs = [corner[0] + cell[0] * column for column in range(len(rows[0]) + 1)]
    ys = [corner[1] + cell[1] * row for row in range(len(rows) + 1)]
    for x in xs:
        cv2.line(sheet, (x, ys[0]), (x, ys[-1]), 40, 2)
    for y in (y for number, y in enumerate(ys) if number not in unruled):
        cv2.line(sheet, (xs[0], y), (xs[-1], y), 40, 2)
    for y, row in zip(ys, rows, strict=False):
        for x, text in zip(xs, row, strict=False):
            if text:
                written(sheet, text, (x + 35, y + 19))
    return sheet


def photographed(sheet, degrees=7, bend=6):
    """In perspective on a dark desk, with a fold and a shadow."""
    height, width = sheet.shape
    y, x = np.mgrid[:height, :width].astype(np.float32)
    sheet = cv2.remap(
        sheet,
        x,
        y + bend * np.abs(x / width - 0.45) * 4,
        cv2.INTER_LINEAR,
        None,
        cv2.BORDER_REPLICATE,
    )
    side = round(1.1 * np.hypot(width, height))
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    away = (corners - (width / 2, height / 2)) * [(0.9, 1), (0.93, 0.95), (1, 1), (1, 1)]
    placed = away @ cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] + side / 2
    onto = cv2.getPerspectiveTransform(corners, np.float32(placed))
    photo = cv2.warpPerspective(sheet, onto, (side, side), borderValue=70)
    light = np.interp(np.arange(side), (0.45 * side, 0.55 * side), (0.9, 0.6))
    noise = np.random.RandomState(0).normal(0, 1.5, photo.shape)
    return Image.fromarray(
        (cv2.GaussianBlur(photo, (0, 0), 0.7) * light + noise).clip(0, 255).astype(np.uint8)
    )


FIELDS = [
    {"name": "depth", "box": [330, 170, 640, 245], "kind": "number"},
    {"name": "station", "box": [330, 290, 630, 365], "kind": "number", "pattern": "\\d{3}"},
    {"name": "spare", "box": [330, 410, 640, 485], "kind": "number"},
    {"name": "team", "box": [330, 530, 500, 605], "kind": "choice", "choices": ["4", "35", "70"]},
    {"name": "rain", "box": [330, 660, 370, 700], "kind": "checkbox"},
    {"name": "wind", "box": [660, 660, 700, 700], "kind": "checkbox"},
]
ANSWERS = {
    "depth": "170",
    "station": "345",
    "spare": "",
    "team": "35",
    "rain": "marked",
    "wind": "",
}


def blank(
    title="River survey of the northern valley",
    words=("Depth in cm", "Station code", "Remarks", "Your team"),
):
    sheet = paper(900, 960)
    printed(sheet, title, (70, 90), 1.1)
    for field, label in zip(FIELDS, [*words, "Was it raining?", "Windy?"], strict=True):
        left, top, right, bottom = field["box"]
        cv2.rectangle(sheet, (left, top), (right, bottom), 30, 2)
        printed(sheet, label, (70 if left < 600 else 530, bottom - 14))
    for x in (430, 530):
        cv2.line(sheet, (x, 290), (x, 365), 30, 2)
    printed(sheet, f"{words[0]}: {words[1]}, {title[::-1].lower()}", (70, 800), 0.7)
    printed(sheet, f"{title.upper()} {words[2]} 24/B", (70, 870), 0.7)
    return sheet


def filled(depth="170", darkness=0.8):
    sheet = blank()
    written(sheet, depth, (360, 188), darkness=darkness)
    written(sheet, "345", (362, 308), pitch=100 / 38)
    written(sheet, "35", (360, 548))
    cv2.polylines(
        sheet, [np.array([(336, 678), (348, 695), (376, 650)])], False, 60, 3, cv2.LINE_AA
    )
    return sheet


def form_file(folder, fields=FIELDS, pages=None):
    pages = [Image.fromarray(page) for page in pages or [blank()]]
    name = "blank.png" if len(pages) == 1 else "blank.pdf"
    pages[0].save(folder / name, save_all=True, append_images=pages[1:])
    (folder / "survey.json").write_text(
        json.dumps({"format_version": 1, "reference": name, "fields": fields})
    )
    return folder / "survey.json"
