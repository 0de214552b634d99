"""The kinds of picture for `numbers`."""

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from faults.sheet import PAPER, Kind, Sheet, nothing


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


def _far_apart(sheet: Sheet) -> str:
    sheet.image = sheet.image.resize((3000, 4000))
    sheet.draw = ImageDraw.Draw(sheet.image)
    return sheet.write("999", 300, 400, 110) + "\n" + sheet.write("9999", 2000, 3400, 40)


KINDS: dict[str, Kind] = {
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
    # For the rest, a refusal is as good as the right reading.
    "fold": lambda s: s.rule(x := s.rng.uniform(100, 400), 0, x + 8, 380),
    "staple": lambda s: s.rule(x := s.rng.uniform(50, 400), 40, x + s.rng.uniform(-9, 9), 85),
    "blank form": lambda s: "".join(
        s.label(f"{row}.", 80 * row - 26) + s.rule(70, 80 * row, 500, 80 * row) for row in (1, 2, 3)
    ),
    "blank slip on a table": _on_table,
    "slip on a table": lambda s: s.write("999.99") + _on_table(s),
    "blur": lambda s: s.write("9999") + s.blur(5),
    "blurred point": lambda s: s.write("9.9") + s.blur(5),
    "circled": _circled,
    "sum": lambda s: s.rule(60, 220, 300, 220) + _rows(s, "999", "-99", "999"),
    "crossed-out digit": lambda s: _crossed(s, whole=False),
    "struck-out number": lambda s: _crossed(s, whole=True),
    "cut at the side": lambda s: nothing(s.write("99999"), s.cut(0, 0, s.right - 30, 380)),
    "last line cut": lambda s: nothing(_rows(s, *["9999"] * 3), s.cut(0, 0, 560, 265)),
    "dotted line": lambda s: (
        "".join(s.rule(x, 172, x + 2, 172) for x in range(40, 400, 9)) + s.write("999")
    ),
    "faint line": lambda s: _rows(s, "999", "9999", "99", faint=1),
    "two pens": lambda s: s.write("99") + s.write("99", s.right, ink=0.15),
    "finger beside": lambda s: s.write("99", 150) + s.cover(50, 130, 125, 500),
    "finger over": lambda s: nothing(s.write("999"), s.cover(s.right - 30, 95, 700, 180)),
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
        + s.change(lambda image: image.rotate(-25, Image.Resampling.BILINEAR, fillcolor=PAPER))
    ),
    "raised cents": lambda s: s.write("99") + " " + s.write("99", s.right, 104, 32),
    "upside down": lambda s: s.write("9999") + s.change(lambda image: image.rotate(180)),
    "12 megapixels": _far_apart,
}
