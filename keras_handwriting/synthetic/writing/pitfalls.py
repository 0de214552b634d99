"""Generated numbers of the kinds that tempt a model into a wrong, sure reading."""

import cv2
import numpy as np

from edge.recognition.beam import UNKNOWN
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing import marks, texts
from keras_handwriting.synthetic.writing.lines import Hands, partly_hidden
from keras_handwriting.synthetic.writing.strips import Line, Source
from keras_handwriting.synthetic.writing.written import CAPITAL, Written, in_a_row, pick, resized


def spread_out(hands: Hands) -> Source:
    """Numbers whose symbols stand evenly and far apart, which is no space."""

    def write(rng: Rng) -> Line:
        hand, gap, text = hands(rng), CAPITAL * rng.uniform(0.15, 0.9), ""
        while len(text) < 3 or " " in text:
            text = (
                texts.number(rng) if rng.random() < 0.4 else texts.digits(rng, rng.integers(3, 9))
            )
        gaps = gap * np.exp(rng.normal(0, 0.2, len(text)))
        gaps[1] += (text[0] == "-") * CAPITAL * rng.uniform(0, 1)
        return Line(in_a_row([hand(one) for one in text], gaps.tolist()).ink, text, 1, 0.6)

    return write


def ruled_out(hands: Hands) -> Source:
    """Numbers that are struck out with one straight stroke."""

    def write(rng: Rng) -> Line:
        ink = hands(rng)(texts.digits(rng, rng.integers(2, 7))).ink
        ink = np.pad(ink, ((0, 0), rng.integers(2, 10, 2).tolist()))
        rows = len(ink) * (rng.uniform(0.38, 0.62) + rng.normal(0, 0.05, 2))
        path = np.stack([(0, ink.shape[1]), rows], axis=1)
        return Line(marks.stroked(ink, path[None], rng), UNKNOWN, 0.3, 0.6)

    return write


def with_raised_cents(hands: Hands) -> Source:
    """The small digits are a word of their own, so that they do not make the amount larger."""

    def write(rng: Rng) -> Line:
        hand, zoom = hands(rng), rng.uniform(0.4, 0.65)
        whole, cents = texts.digits(rng, rng.integers(1, 5)), texts.digits(rng, 2)
        small = Written(resized(hand(cents).ink, zoom, zoom), round(CAPITAL * rng.uniform(1, 1.25)))
        return Line(in_a_row([hand(whole), small], [0, rng.uniform(1, 10)]).ink, f"{whole} {cents}")

    return write


def with_a_lost_digit(hands: Hands) -> Source:
    """One digit is partly hidden, or is cancelled with a single stroke."""

    def write(rng: Rng) -> Line:
        hand, text = hands(rng), texts.digits(rng, rng.integers(1, 5))
        if rng.random() < 0.5:
            written, label = partly_hidden(hand, text, rng)
            return Line(written.ink, label)
        ink, baseline = hand(texts.digits(rng, 1))
        ink, rise = np.pad(ink, 5), rng.uniform(0.15, 0.45) * pick(rng, (1, 1, 1, -1))
        path = np.array([(0, 0.5 + rise), (1, 0.5 - rise)]) * ink.shape[::-1]
        lost = Written(marks.stroked(ink, path[None], rng), baseline + 5)
        order = pick(rng, (1, 1, -1))
        line = in_a_row([hand(text), lost][::order], [0, rng.uniform(-3, 5)])
        return Line(line.ink, "".join([text, UNKNOWN][::order]))

    return write


def with_filler(hands: Hands) -> Source:
    """A long stroke before or after a number keeps digits from being added.

    One that only leads may also be a long minus, so it has either label and stays in doubt.
    """

    def stroke(rng: Rng) -> Written:
        ink = np.zeros((10, round(CAPITAL * rng.uniform(1.1, 3.5))), np.uint8)
        path = np.stack([np.linspace(0, ink.shape[1], 3), rng.uniform(3, 7, 3)], axis=1)
        rise = round(CAPITAL * rng.uniform(0.25, 0.65))
        return Written(marks.stroked(ink, path[None], rng), len(ink) // 2 + rise)

    def write(rng: Rng) -> Line:
        text = texts.digits(rng, rng.integers(1, 6))
        before, after = pick(rng, ((1, 0), (1, 0), (0, 1), (1, 1)))
        pieces = [stroke(rng)] * before + [hands(rng)(text)] + [stroke(rng)] * after
        sign = "-" * (not after and rng.random() < 0.3)
        line = in_a_row(pieces, rng.uniform(-4, 9, len(pieces)).tolist())
        return Line(line.ink, sign + text, 0.6)

    return write


def out_of_focus(hands: Hands) -> Source:
    """Blur leaves little of a decimal point, and the less the bolder the digits are."""

    def write(rng: Rng) -> Line:
        hand = hands(rng)
        whole, decimals = (texts.digits(rng, pick(rng, (1, 1, 2, 3))) for _ in range(2))
        parts = [whole, *pick(rng, (".", ".", ",", "", "")), decimals]
        pen = np.ones((pick(rng, (1, 2, 3)),) * 2, np.uint8)
        pieces = [
            Written(cv2.dilate(ink, pen) if text.isdigit() else ink, baseline)
            for text, (ink, baseline) in zip(parts, map(hand, parts), strict=True)
        ]
        sharp = np.pad(in_a_row(pieces, rng.uniform(0, 7, len(pieces)).tolist()).ink, 6)
        ink = cv2.GaussianBlur(sharp.astype(np.float32), (0, 0), rng.uniform(0.8, 2.3))
        return Line((ink * (255 / ink.max())).astype(np.uint8), "".join(parts), 0.5, 0.4)

    return write


def among_crumbs(hands: Hands) -> Source:
    """Taking out a rule leaves crumbs of it, which are finer and paler than a sign or a point."""

    def write(rng: Rng) -> Line:
        text = texts.digits(rng, pick(rng, (1, 1, 1, 2)))
        ink = np.pad(hands(rng)(text).ink, ((0, 0), (CAPITAL, CAPITAL // 2)))
        for row in rng.integers(len(ink), size=pick(rng, (1, 1, 2))).tolist():
            for left in rng.integers(ink.shape[1], size=rng.integers(1, 6)).tolist():
                crumb = ink[row, left : left + rng.integers(1, 6)]
                np.maximum(crumb, np.uint8(rng.uniform(60, 150)), out=crumb)
        return Line(ink, text, 0.6, 0.2)

    return write


def bare_rule(rng: Rng) -> Line:
    """A printed rule from close by, solid or dotted, which the page network may take for a line."""
    weight, length = int(rng.integers(3, 12)), int(CAPITAL * rng.uniform(3, 8))
    ink = np.full((weight, length), 255, np.uint8)
    if rng.random() < 0.75:
        ink[:, np.arange(length) / (weight * rng.uniform(1.4, 2.6)) % 1 > 0.55] = 0
    return Line(resized(resized(ink, 0.5, 0.5), 2, 2), "", 0.5)
