"""Whole generated lines: text, numbers, and what is neither."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from edge.recognition.beam import UNKNOWN
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing import marks, texts
from keras_handwriting.synthetic.writing.crops import distorted
from keras_handwriting.synthetic.writing.font_hand import Font
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.strips import Line, Source
from keras_handwriting.synthetic.writing.written import (
    CAPITAL,
    Hand,
    Written,
    in_a_row,
    pick,
    resized,
    weighted,
)

Text = Callable[[Rng], str]
Hands = Callable[[Rng], Hand]
_ALIKE_TURNED = "0125689lIoOxXsSzZNHnudpbqMW"  # upside down, these are characters too


def written_by(
    hands: Hands, text: Text, distortion: float = 1.0, combs: float = 0.0, clutter: float = 1.0
) -> Source:
    """Lines of `text`, each in a new hand. Some are corrected, circled, or written into combs."""

    def write(rng: Rng) -> Line:
        while True:
            with suppress(LookupError):  # the hand lacks a character
                line = _line(hands(rng), " ".join(text(rng).split()), distortion, combs, rng)
                return line._replace(clutter=line.clutter * clutter)

    return write


def _line(hand: Hand, text: str, distortion: float, combs: float, rng: Rng) -> Line:
    draw = rng.random()
    if draw > 1 - combs and 1 < len(text) < 14:
        return Line(marks.in_comb(text, hand, rng).ink, text, 0.15, 0.4)
    if draw < 0.025 and text.strip(" .,-/'"):
        written, label = _corrected(hand, text, rng)
        return Line(written.ink, label, distortion)
    if draw < 0.04 and len(text) < 5 and text.isalnum():
        return Line(marks.circled(hand(text), rng).ink, text, distortion / 2)
    if 0.04 < draw < 0.05 and any(one.isalnum() and one not in _ALIKE_TURNED for one in text):
        turned = np.ascontiguousarray(hand(text).ink[::-1, ::-1])
        return Line(turned, " ".join(UNKNOWN for _ in text.split()), distortion)
    if draw < 0.06 and len(text) > 1 and text.isdigit():
        written, label = partly_hidden(hand, text, rng)
        return Line(written.ink, label, distortion)
    if draw < 0.08 and len(text) == 1 and text.isdigit():
        fraction = pick(rng, ("1/2", "1/2", "1/2", "1/4", "3/4"))
        return Line(_with_fraction(hand, text, fraction, rng).ink, f"{text} {fraction}", distortion)
    return Line(hand(text).ink, text, distortion, 1.0 if len(text.strip(".,-'_")) else 0.5)


def _corrected(hand: Hand, text: str, rng: Rng) -> tuple[Written, str]:
    """One word is struck out, or one digit of a number."""
    by_digit = text.isdigit() and rng.random() < 0.6
    parts, space = (list(text), "") if by_digit else (text.split(), " ")
    index = pick(rng, [place for place, part in enumerate(parts) if any(map(str.isalnum, part))])
    before, after = space.join(parts[:index]), space.join(parts[index + 1 :])
    pieces = [
        *([hand(before)] if before else []),
        marks.struck_out(hand(parts[index]), rng),
        *([hand(after)] if after else []),
    ]
    gaps = CAPITAL * rng.uniform(*((-0.1, 0.2) if by_digit else (0.35, 0.9)), len(pieces))
    return in_a_row(pieces, gaps.tolist()), space.join(filter(None, [before, UNKNOWN, after]))


def partly_hidden(hand: Hand, text: str, rng: Rng) -> tuple[Written, str]:
    """A finger or the picture's edge hides much of the first or the last digit."""
    ink, baseline = hand(pick(rng, "02345689"))
    shown, gaps = round(ink.shape[1] * rng.uniform(0.3, 0.55)), [rng.uniform(0, 7)] * 2
    if rng.random() < 0.5:
        return in_a_row([Written(ink[:, -shown:], baseline), hand(text)], gaps), UNKNOWN + text
    return in_a_row([hand(text), Written(ink[:, :shown], baseline)], gaps), text + UNKNOWN


def _with_fraction(hand: Hand, whole: str, fraction: str, rng: Rng) -> Written:
    """Small digits above and below the stroke, as in half marks."""
    zoom = rng.uniform(0.4, 0.65)
    over, under = (resized(hand(digit).ink, zoom, zoom) for digit in fraction.split("/"))
    lower = Written(under, len(under) - round(rng.uniform(0, 0.25) * CAPITAL))
    pieces = [
        hand(whole),
        Written(over, round(CAPITAL * rng.uniform(0.95, 1.15))),
        hand("/"),
        lower,
    ]
    return in_a_row(pieces, [0, rng.uniform(0, 6), *rng.uniform(-9, -2, 2).tolist()])


def stroke_for_none(rng: Rng) -> Line:
    """A stroke across a cell, which is flatter than any 1."""
    angle = rng.uniform(0.35, 0.95)
    along = np.linspace(0, CAPITAL * rng.uniform(1, 2.2), 8)
    bow = rng.normal(0, 1.5) * np.sin(np.linspace(0, np.pi, 8))
    path = np.stack([along * np.cos(angle) + 6, along * np.sin(angle) + bow + 6], axis=1)
    ink = marks.stroked(np.zeros(path[-1, ::-1].astype(int) + 7, np.uint8), path[None], rng)
    return Line(ink, "\\", 0.3) if rng.random() < 0.4 else Line(ink[::-1].copy(), "/", 0.3)


def blank(rng: Rng) -> Line:
    return Line(np.zeros((CAPITAL, int(rng.integers(10, 5 * CAPITAL))), np.uint8), "", 0, 2.0)


def doodles(rng: Rng) -> Line:
    """Scribbles, invented letters, and digits that lie on their side."""
    hand, is_sideways = PenHand(rng), rng.random() < 0.15
    pieces = [
        Written(np.rot90(hand(pick(rng, "234567")).ink, pick(rng, (1, 3))), CAPITAL)
        if is_sideways
        else marks.doodle(rng)
        for _ in range(pick(rng, (1, 1, 2, 3, 4, 6)))
    ]
    return Line(in_a_row(pieces, rng.uniform(-3, 6, len(pieces)).tolist()).ink, UNKNOWN)


def foreign(fonts: list[Font]) -> Source:
    """Words of other scripts, from fonts that each hold one."""
    alphabets = {font: sorted(filter(_is_foreign, font.symbols))[:60] for font in fonts}

    def write(rng: Rng) -> Line:
        while True:
            font, count = pick(rng, fonts), pick(rng, (1, 1, 2, 3))
            with suppress(LookupError):
                # Letters that are drawn one by one keep their isolated forms.
                apart = " " * (rng.random() < 0.35)
                words = (
                    apart.join(pick(rng, alphabets[font]) for _ in range(rng.integers(2, 7)))
                    for _ in range(count)
                )
                pieces = [_word(font, word, rng) for word in words]
                ink = in_a_row(pieces, [0.7 * CAPITAL] * count).ink
                return Line(distorted(ink, rng), " ".join(UNKNOWN * count))

    return write


def _word(font: Font, word: str, rng: Rng) -> Written:
    parts = [font.draw(part) for part in word.split()]
    return in_a_row(parts, rng.uniform(-2, 6, len(parts)).tolist())


def _is_foreign(symbol: str) -> bool:
    return unicodedata.category(symbol) == "Lo" and ord(symbol) > 0x500


def form_entry(rng: Rng) -> str:
    return weighted(rng, {texts.number: 88.0, texts.code: 7, texts.nearly_a_number: 5})(rng)
