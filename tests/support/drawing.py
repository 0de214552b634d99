"""Test images, made with NumPy and Pillow alone so that the runtime's own environment can."""

import gzip
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "keras_handwriting" / "data" / "mnist-sample"

_RING = [(0.5 + 0.28 * np.sin(t), 0.5 - 0.5 * np.cos(t)) for t in np.linspace(0, 2 * np.pi, 24)]
SHAPES = {
    "0": [_RING],
    "1": [[(0.3, 0.25), (0.55, 0), (0.52, 1)]],
    "3": [
        [
            (0.2, 0.1),
            (0.45, 0),
            (0.7, 0.1),
            (0.7, 0.3),
            (0.42, 0.47),
            (0.72, 0.6),
            (0.75, 0.82),
            (0.5, 1),
            (0.2, 0.9),
        ]
    ],
    "4": [[(0.35, 0), (0.15, 0.62), (0.85, 0.62)], [(0.66, 0.1), (0.62, 1)]],
    "5": [
        [
            (0.78, 0),
            (0.3, 0.02),
            (0.24, 0.43),
            (0.55, 0.4),
            (0.76, 0.58),
            (0.73, 0.85),
            (0.48, 1),
            (0.2, 0.9),
        ]
    ],
    "7": [[(0.15, 0.02), (0.8, 0), (0.4, 1)], [(0.3, 0.52), (0.85, 0.5)]],
    ".": [[(0.49, 0.97), (0.51, 0.98)]],
    "-": [[(0.25, 0.52), (0.75, 0.5)]],
    "ت": [
        [(0, 0.45), (0.08, 0.75), (0.5, 0.82), (0.92, 0.75), (1, 0.45)],
        [(0.36, 0.3), (0.37, 0.31)],
        [(0.62, 0.3), (0.63, 0.31)],
    ],
    "#": [
        [
            (0, 0.1),
            (1, 0.2),
            (0, 0.4),
            (0.9, 0.1),
            (0.2, 0.9),
            (1, 0.6),
            (0, 0.7),
            (0.8, 1),
            (0.5, 0),
        ]
    ],
}


def ink(text, size=100, pen=8, canvas=None, at=None, pitch=0.9, slope=0.0):
    """Bright strokes on black. Lines of `text` go below each other."""
    rows = text.split("\n")
    margin = size // 2
    width = round(size * (pitch * (max(map(len, rows)) - 1) + 1))
    canvas = canvas or (
        width + 2 * margin,
        round(size * (1.8 * len(rows) - 0.8) + abs(slope) * width) + 2 * margin,
    )
    left, top = at or (margin, margin)
    zoom = 3 if max(canvas) < 1000 else 1
    image = Image.new("L", (canvas[0] * zoom, canvas[1] * zoom))
    draw, radius = ImageDraw.Draw(image), pen * zoom / 2
    for row, line in enumerate(rows):
        for place, symbol in enumerate(line):
            for path in SHAPES.get(symbol, []):
                points = [
                    (
                        left + (x + place * pitch) * size,
                        top + (y + 1.8 * row + slope * place * pitch) * size,
                    )
                    for x, y in path
                ]
                points = [(x * zoom, y * zoom) for x, y in points]
                draw.line(points, 255, round(pen * zoom))
                for x, y in points if pen > 1 else []:
                    draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return image.reduce(zoom)


def photo(mask, paper="ruled", colour=(30, 40, 140)):
    """`mask` written on unevenly lit paper."""
    sheet = Image.new("RGB", mask.size, (232, 228, 218))
    draw = ImageDraw.Draw(sheet)
    for y in range(17, mask.height, 46) if paper in ("ruled", "squared") else []:
        draw.line([(0, y), (mask.width, y + 3)], (140, 160, 190), 2)
    for x in range(11, mask.width, 46) if paper == "squared" else []:
        draw.line([(x, 0), (x - 3, mask.height)], (140, 160, 190), 2)
    if paper == "boxed":
        draw.rectangle((12, 12, mask.width - 12, mask.height - 12), outline=(20, 20, 20), width=5)
    sheet.paste(colour, mask=mask)
    light = np.linspace(0.65, 1, mask.width)[None, :, None]
    noise = np.random.RandomState(0).normal(0, 2, (mask.height, mask.width, 1))
    pixels = np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.7))) * light + noise
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


@cache
def mnist(split="t10k"):
    images = gzip.decompress((SAMPLE / f"{split}-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress((SAMPLE / f"{split}-labels-idx1-ubyte.gz").read_bytes())
    return np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28, 28), np.frombuffer(
        labels, np.uint8, offset=8
    )


def write_omniglot(folder):
    folder.mkdir()
    with zipfile.ZipFile(folder / "strokes_background_small1.zip", "w") as archive:
        for number, symbol in enumerate("#ت"):
            paths = ("\n".join(f"{100 * x},{-100 * y},0" for x, y in one) for one in SHAPES[symbol])
            archive.writestr(f"Latin/character{number}/1.txt", "START\n" + "\nBREAK\n".join(paths))


def golden_inks():
    """The inputs of the golden frames: digits, a large fat one, and a hairline."""
    digits = mnist()[0][:11] / np.float32(255)
    return [
        *digits[:10],
        np.kron(digits[10], np.ones((9, 9), np.float32)),
        np.eye(300, dtype=np.float32),
    ]


def python(*arguments, cwd, **options):
    """Run Python as a user would, away from the checkout."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, capture_output=True, encoding="utf-8", check=False, **options
    )
