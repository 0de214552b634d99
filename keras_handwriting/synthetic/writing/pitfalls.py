"""Generated numbers of the kinds that tempt a model into a wrong, sure reading."""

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


def bare_rule(rng: Rng) -> Line:
    """A printed rule from close by, solid or dotted, which the page network may take for a line."""
    weight, length = int(rng.integers(3, 12)), int(CAPITAL * rng.uniform(3, 8))
    ink = np.full((weight, length), 255, np.uint8)
    if rng.random() < 0.75:
        ink[:, np.arange(length) / (weight * rng.uniform(1.4, 2.6)) % 1 > 0.55] = 0
    return Line(resized(resized(ink, 0.5, 0.5), 2, 2), "", 0.5)
