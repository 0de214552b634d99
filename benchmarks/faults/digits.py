"""The kinds of picture for `digits`."""

from faults.sheet import Kind, Sheet, nothing

_LEFT, _TOP, _HEIGHT = 230, 130, 110


def _digit(sheet: Sheet, pattern: str = "9") -> str:
    return sheet.write(pattern, _LEFT - 30 * (len(pattern) - 1), _TOP, _HEIGHT)


def _square(sheet: Sheet) -> str:
    return sheet.cut(110, 20, 450, 360)


def _numbered_box(sheet: Sheet) -> str:
    left, top = sheet.rng.integers((125, 35), (170, 80)).tolist()
    sheet.draw.rectangle((left, top, left + 260, top + 260), outline="black", width=2)
    return sheet.label(sheet.digits("9"), top + 8, left + 14)


def _crossed_out(sheet: Sheet) -> str:
    _digit(sheet)
    sides, bottom = (_LEFT - 8, sheet.right - 8), _TOP + _HEIGHT
    if sheet.rng.random() < 0.5:
        sheet.stroke([(sides[turn % 2], _TOP + turn * _HEIGHT / 7) for turn in range(8)])
    else:
        sheet.stroke([(sides[0], _TOP), (sides[1], bottom)])
        sheet.stroke([(sides[0], bottom), (sides[1], _TOP)])
    return ""


def _circled(sheet: Sheet) -> str:
    sheet.draw.ellipse((165, 80, 375, 295), outline=sheet.colour, width=4)
    return _digit(sheet)


def _two_cropped(sheet: Sheet) -> str:
    sheet.write("99", _LEFT, _TOP, _HEIGHT)
    return sheet.cut(_LEFT - 2, _TOP - 3, sheet.right - 12, _TOP + _HEIGHT + 3)


def _with_a_smaller(sheet: Sheet) -> str:
    height = int(sheet.rng.integers(45, 80))
    return nothing(_digit(sheet), sheet.write("9", sheet.right, _TOP + _HEIGHT - height, height))


def _in_a_square(kind: Kind) -> Kind:
    return lambda sheet: kind(sheet) + _square(sheet)


_SQUARE_KINDS: dict[str, Kind] = {
    "plain": _digit,
    "fold": lambda s: s.rule(x := s.rng.uniform(150, 400), 0, x + 8, 380),
    "staple": lambda s: s.rule(x := s.rng.uniform(150, 400), 90, x + s.rng.uniform(-9, 9), 135),
    "numbered box": _numbered_box,
    "leading point": lambda s: nothing(_digit(s, ".9")),
    "decimal": lambda s: nothing(_digit(s, "9.9")),
    "minus": lambda s: nothing(_digit(s, "-9")),
    "crossed out": _crossed_out,
    "circled": _circled,
    "beside a smaller": _with_a_smaller,
    "pen beside": lambda s: _digit(s) + s.cover(395, 70, 412, 330, colour=(15, 20, 90)),
    "blur": lambda s: _digit(s) + s.blur(9),
}
KINDS: dict[str, Kind] = {
    **{name: _in_a_square(kind) for name, kind in _SQUARE_KINDS.items()},
    "cut by the edge": lambda s: _digit(s) + s.cut(110, 0, 450, int(s.rng.integers(175, 205))),
    "two in a tight crop": _two_cropped,
}
