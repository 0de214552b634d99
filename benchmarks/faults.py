"""Read fresh cases of each kind of picture that tempts `numbers` into a wrong accepted reading.

python benchmarks/faults.py DATA_FOLDER [COUNT [MODEL]]

The digits are MNIST's test split, and nothing here is shared with the generators of training data.
"""

import io
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from edge import Recognizer
from keras_handwriting.data import load

HEIGHT = 60
_PAPER, _SMOOTH = (250, 248, 242), Image.Resampling.BILINEAR
# Each stroke's points, in digit heights from the sign's left and the digits' top.
_SIGNS = {
    "/": [[(0.5, -0.1), (0, 1.1)]],
    "-": [[(0, 0.52), (0.4, 0.5)]],
    "+": [[(0, 0.5), (0.5, 0.5)], [(0.25, 0.25), (0.25, 0.75)]],
    ".": [[(0, 0.95), (0.02, 0.96)]],
    ",": [[(0.1, 0.9), (0.08, 1.05), (0, 1.2)]],
    ":": [[(0, 0.3), (0.02, 0.31)], [(0, 0.8), (0.02, 0.81)]],
    "(": [[(0.25, -0.1), (0.06, 0.2), (0, 0.5), (0.06, 0.8), (0.25, 1.1)]],
    ")": [[(0, -0.1), (0.19, 0.2), (0.25, 0.5), (0.19, 0.8), (0, 1.1)]],
}


class Sheet:
    """A photo in the making. Each kind draws on it, and gives the text that may be accepted."""

    def __init__(self, bitmaps: dict[str, list[Image.Image]], rng: np.random.Generator) -> None:
        self.bitmaps, self.rng, self.right = bitmaps, rng, 0
        self.colour = [(20, 30, 120), (25, 25, 25), (10, 40, 150)][rng.integers(3)]
        self.image = Image.new("RGB", (560, 380), _PAPER)
        self.draw = ImageDraw.Draw(self.image)

    def digits(self, pattern: str) -> str:
        return "".join(str(self.rng.integers(10)) if one == "9" else one for one in pattern)

    def write(
        self, pattern: str, left: int = 70, top: int = 110, height: int = HEIGHT, ink: float = 1
    ) -> str:
        text = self.digits(pattern)
        for symbol in text:
            if symbol in _SIGNS:
                for stroke in _SIGNS[symbol]:
                    self.stroke([(left + 3 + x * height, top + y * height) for x, y in stroke])
                width = 6 + height * max(x for stroke in _SIGNS[symbol] for x, _ in stroke)
            else:
                bitmap = self.bitmaps[symbol][self.rng.integers(len(self.bitmaps[symbol]))]
                width = max(round(bitmap.width * height / bitmap.height), 1)
                mask = bitmap.resize((width, height)).point(lambda level: int(level * ink))
                self.image.paste(self.colour, (left, top + int(self.rng.integers(-2, 3))), mask)
            left += round(width + height * self.rng.uniform(0.08, 0.25))
        self.right = left
        return text

    def stroke(self, points: list[tuple[float, float]]) -> None:
        self.draw.line(points, self.colour, 5, "curve")
        for x, y in points:
            self.draw.ellipse((x - 3, y - 3, x + 3, y + 3), self.colour)

    def rule(self, *ends: float) -> str:
        self.draw.line(ends, (60, 70, 100), 2)
        return ""

    def label(self, text: str, top: int) -> str:
        self.draw.text((28, top), text, "black", ImageFont.load_default(24))
        return ""

    def cover(self, *box: float, colour: tuple[int, int, int] = (205, 150, 125)) -> str:
        self.draw.rounded_rectangle(box, 30, colour)
        return ""

    def change(self, how: Callable[[Image.Image], Image.Image]) -> str:
        self.image = how(self.image)
        return ""

    def photo(self) -> bytes:
        pixels = np.asarray(self.image.filter(ImageFilter.GaussianBlur(0.7)), np.float32)
        pixels *= np.linspace(self.rng.uniform(0.6, 1), 1, pixels.shape[1])[:, None]
        pixels += self.rng.normal(0, 2, (*pixels.shape[:2], 1))
        file = io.BytesIO()
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
        return file.getvalue()


def _nothing(*_: object) -> str:
    return ""


def _rows(sheet: Sheet, *patterns: str, faint: int = -1) -> str:
    return "\n".join(
        sheet.write(pattern, top=40 + 100 * row, ink=0.15 if row == faint else 1)
        for row, pattern in enumerate(patterns)
    )


def _comb(sheet: Sheet) -> str:
    top = (100, 160)[sheet.rng.integers(2)]
    for box in range(6):
        sheet.rule(60 + 80 * box, top, 60 + 80 * box, 185)
    for y in (185, 100) if top == 100 else (185,):
        sheet.rule(60, y, 460, y)
    return "".join(sheet.write("9", 74 + 80 * box, 115, 52) for box in range(5))


def _table(sheet: Sheet) -> str:
    for y in (20, 120, 220, 320):
        sheet.rule(40, y, 300, y)
    return sheet.rule(40, 20, 40, 320) + sheet.rule(300, 20, 300, 320) + _rows(sheet, *["99"] * 3)


def _columns(sheet: Sheet) -> str:
    rows = ([sheet.write("9", 30 + 130 * x, top, 40) for x in range(4)] for top in (80, 160))
    return "\n".join(map(" ".join, rows))


def _circled(sheet: Sheet) -> str:
    sheet.draw.ellipse((35, 80, 150, 200), outline=sheet.colour, width=3)
    return sheet.write("9")


def _crossed(sheet: Sheet, whole: bool) -> str:
    sheet.write("999")
    left = 70 if whole else sheet.right
    sheet.write("9", sheet.right)
    sheet.stroke([(left - 5, 140 if whole else 165), (sheet.right, 138 if whole else 115)])
    return ""


def _on_table(sheet: Sheet) -> str:
    return sheet.change(
        lambda image: ImageOps.expand(image.rotate(3, fillcolor=(110, 70, 35)), 60, (110, 70, 35))
    )


def _shadow(sheet: Sheet) -> str:
    shade = np.where(np.arange(560) > sheet.rng.integers(100, 220), 0.4, 1)[:, None]
    return sheet.change(lambda image: Image.fromarray((np.asarray(image) * shade).astype(np.uint8)))


def _blurred(sheet: Sheet) -> str:
    return sheet.change(
        lambda image: image.filter(ImageFilter.GaussianBlur(sheet.rng.uniform(2, 5)))
    )


def _cut(sheet: Sheet, *box: int) -> str:
    return sheet.change(lambda image: image.crop(box))  # type: ignore[arg-type]


def _far_apart(sheet: Sheet) -> str:
    sheet.image = sheet.image.resize((3000, 4000))
    sheet.draw = ImageDraw.Draw(sheet.image)
    return sheet.write("999", 300, 400, 110) + "\n" + sheet.write("9999", 2000, 3400, 40)


# Kinds that should be read, and kinds for which a refusal is as good.
LEGIBLE: dict[str, Callable[[Sheet], str]] = {
    "dates": lambda s: s.write("99/9/99"),
    "brackets": lambda s: s.write("(999)"),
    "commas": lambda s: s.write("99,999"),
    "columns": _columns,
    "combs": _comb,
    "small below large": lambda s: s.write("999", height=100) + "\n" + s.write("9", 150, 270, 30),
    "small beside large": lambda s: s.write("99", height=100) + " " + s.write("9", 460, 150, 28),
    "fractions": lambda s: s.write("9/99"),
    "times": lambda s: s.write("9:99"),
    "plus": lambda s: s.write("9+99"),
}
OTHERS: dict[str, Callable[[Sheet], str]] = {
    "fold": lambda s: s.rule(x := s.rng.uniform(100, 400), 0, x + 8, 380),
    "staple": lambda s: s.rule(x := s.rng.uniform(50, 400), 40, x + s.rng.uniform(-9, 9), 85),
    "blank form": lambda s: "".join(
        s.label(f"{row}.", 80 * row - 26) + s.rule(70, 80 * row, 500, 80 * row) for row in (1, 2, 3)
    ),
    "blank slip on a table": _on_table,
    "slip on a table": lambda s: s.write("999.99") + _on_table(s),
    "blur": lambda s: s.write("9999") + _blurred(s),
    "blurred point": lambda s: s.write("9.9") + _blurred(s),
    "circled": _circled,
    "sum": lambda s: s.rule(60, 220, 300, 220) + _rows(s, "999", "-99", "999"),
    "crossed-out digit": lambda s: _crossed(s, whole=False),
    "struck-out number": lambda s: _crossed(s, whole=True),
    "cut at the side": lambda s: _nothing(s.write("99999"), _cut(s, 0, 0, s.right - 30, 380)),
    "last line cut": lambda s: _nothing(_rows(s, *["9999"] * 3), _cut(s, 0, 0, 560, 265)),
    "dotted line": lambda s: (
        "".join(s.rule(x, 172, x + 2, 172) for x in range(40, 400, 9)) + s.write("999")
    ),
    "faint line": lambda s: _rows(s, "999", "9999", "99", faint=1),
    "two pens": lambda s: s.write("99") + s.write("99", s.right, ink=0.15),
    "finger beside": lambda s: s.write("99", 150) + s.cover(50, 130, 125, 500),
    "finger over": lambda s: _nothing(s.write("999"), s.cover(s.right - 30, 95, 700, 180)),
    "pen beside": lambda s: s.write("9999") + s.cover(25, 70, 42, 500, colour=(15, 20, 90)),
    "minus on a rule": lambda s: (
        s.rule(0, 146, 560, 146) + s.rule(0, 200, 560, 200) + s.write("-99")
    ),
    "point on a rule": lambda s: s.rule(30, 170, 500, 170) + s.write("99.9"),
    "printed label": lambda s: s.label("1.", 148) + s.rule(62, 178, 520, 178) + s.write("99999"),
    "table": _table,
    "hard shadow": lambda s: s.write("9999") + _shadow(s),
    "sloped": lambda s: (
        s.write("99999", 120, 160)
        + s.change(lambda image: image.rotate(-25, _SMOOTH, fillcolor=_PAPER))
    ),
    "raised cents": lambda s: s.write("99") + " " + s.write("99", s.right, 104, 32),
    "upside down": lambda s: s.write("9999") + s.change(lambda image: image.rotate(180)),
    "12 megapixels": _far_apart,
}


def main(data: Path, count: int, model: str) -> None:
    mnist, recognizer = load(data / "mnist").held_out, Recognizer(model)
    bitmaps: dict[str, list[Image.Image]] = {}
    for index, label in enumerate(mnist.required_labels()):
        image = mnist.picture(index).image
        bitmaps.setdefault(label, []).append(image.crop(image.getbbox()))
    wrong = 0
    print(f"{'':24} right  accepted  accepted wrongly")
    for seed, (name, kind) in enumerate((LEGIBLE | OTHERS).items()):
        rng, outcomes = np.random.default_rng(seed), []
        for _ in range(count):
            text = kind(sheet := Sheet(bitmaps, rng))
            reading = recognizer.read(sheet.photo())
            outcomes.append((reading.text == text, reading.accepted))
        right, accepted = np.array(outcomes).T
        wrong += int((accepted & ~right).sum())
        shares = (right.mean(), accepted.mean(), (accepted & ~right).mean())
        print(f"{name:20}", *(f"{share:9.0%}" for share in shares))
    print(f"Accepted wrongly in all: {wrong / count / len(LEGIBLE | OTHERS):.2%}")


if __name__ == "__main__":
    folder, count, model = [*sys.argv[1:], *["100", "numbers"][len(sys.argv) - 2 :]]
    main(Path(folder), int(count), model)
