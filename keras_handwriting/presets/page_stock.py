"""The real and generated lines that the page network's pages are made of."""

import re
import string
from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np
from skimage.morphology import skeletonize

from edge.imaging.arrays import Array
from edge.recognition.beam import UNKNOWN
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.text_mix import ALPHABET, Hands, real
from keras_handwriting.presets.text_sources import TextSources
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pages.sheets import Item, Stock
from keras_handwriting.synthetic.writing import crops, lines, marks
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.strips import Source
from keras_handwriting.synthetic.writing.texts import Texts, digits, number
from keras_handwriting.synthetic.writing.written import (
    CAPITAL,
    in_a_row,
    pick,
    resized,
    trimmed,
    weighted,
)

_SHORT = 2.5  # in its heights; the middle of a shorter item is that of its box
Writer = Callable[[Rng], Item]


def page_stock(sources: TextSources, size: Size) -> Stock:
    rng = np.random.default_rng(0)
    texts, hands = Texts(sources.sentences, ALPHABET), Hands(sources)

    def by(hand: lines.Hands, text: lines.Text, combs: float = 0.0) -> Writer:
        return _written(lines.written_by(hand, text, combs=combs))

    def long(rng: Rng) -> str:
        return texts.prose(rng, 70)

    def few_digits(rng: Rng) -> str:
        return digits(rng, pick(rng, (1, 1, 1, 2, 3, 4, 5, 8)))

    def character(rng: Rng) -> str:
        """A 1 is the hardest to tell from a stray mark."""
        return pick(rng, f"1111{string.digits}" if rng.random() < 0.85 else string.ascii_letters)

    def label(rng: Rng) -> str:
        count, word = rng.integers(1, 13), texts.word(rng).capitalize()
        return pick(rng, (f"{count}.", f"{count})", str(count), number(rng), word, f"{word}:"))

    def printed(text: lines.Text) -> Writer:
        return lambda rng: _item(hands.printer(rng)(text(rng)).ink)._replace(is_print=True)

    def corrected(text: lines.Text) -> Writer:
        return lambda rng: _corrected(pick(rng, (PenHand, hands.by_word)), text, rng)

    def stock(
        count: int, writers: dict[Writer, float], hairlines: float = 0, markers: float = 0
    ) -> list[Item]:
        items: list[Item] = []
        while len(items) < size(count):
            with suppress(LookupError):
                item, pen = weighted(rng, writers)(rng), rng.random()
                if pen < markers:
                    item = _in_marker(item, rng)
                items.append(_in_hairline(item) if pen > 1 - hairlines else item)
        return items

    whole_lines = {
        by(PenHand, long): 30.0, by(PenHand, texts.any): 10, by(PenHand, texts.program): 12,
        by(hands.by_word, long): 10, by(hands.by_letter, texts.any): 8,
        by(hands.real_glyphs, texts.capitals, 0.1): 4, _written(real(sources.lines["dhsd"])): 10,
        _written(real(sources.lines["poilus"])): 12, corrected(texts.prose): 4,
        _written(lines.foreign(sources.foreign_fonts), is_legible=False): 5,
        lambda rng: _spread(texts.program(rng), rng): 8,
    }  # fmt: skip
    short = {
        by(hands.real_glyphs, number, 0.06): 26.0, by(hands.real_glyphs, few_digits, 0.06): 26,
        by(PenHand, number): 14, by(PenHand, texts.word): 10, by(hands.by_letter, texts.amount): 4,
        _written(real(sources.lines["csafe-words"])): 12, _written(lines.doodles, False): 3,
        corrected(number): 3, lambda rng: _corrected(hands.real_glyphs, few_digits, rng): 4,
    }  # fmt: skip
    lone = {by(hands.real_glyphs, character): 4.0, by(PenHand, character): 3}
    return Stock(
        stock(7000, whole_lines, 0.12, 0.03),
        stock(12_000, short, 0.3, 0.1),
        stock(7000, lone, 0.35, 0.25),
        stock(1000, {printed(long): 3, printed(texts.any): 1}),
        stock(2000, {printed(label): 1}),
    )


def _written(source: Source, is_legible: bool = True) -> Writer:
    def write(rng: Rng) -> Item:
        line = source(rng)
        if UNKNOWN in line.label and is_legible:
            raise LookupError("a correction, whose place is not known")
        return _item(crops.distorted(line.ink, rng, line.distortion))

    return write


def _corrected(hands: lines.Hands, text: lines.Text, rng: Rng) -> Item:
    hand = hands(rng)
    struck = marks.struck_out(hand(text(rng)[:12].strip() or "0"), rng)
    if rng.random() < 0.5:
        return _item(struck.ink)._replace(struck=(0, 1))
    gap = CAPITAL * rng.uniform(0, 0.6)
    is_first = rng.random() < 0.5
    ink = in_a_row([struck, hand(text(rng))][:: 1 if is_first else -1], [gap, gap]).ink
    share = struck.ink.shape[1] / ink.shape[1]
    return _item(ink)._replace(struck=(0, share) if is_first else (1 - share, 1))


def _spread(text: str, rng: Rng) -> Item:
    """Quotes and signs that stand well apart still belong to their line."""
    hand, widest = PenHand(rng), rng.uniform(0.8, 1.7)
    parts = [hand(part) for part in re.findall(r"""["']|[^"' ]+""", text)]
    return _item(in_a_row(parts, (CAPITAL * rng.uniform(0.3, widest, len(parts))).tolist()).ink)


def _in_marker(item: Item, rng: Rng) -> Item:
    """A small character in a bold pen is little more than a blot."""
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pick(rng, (3, 3, 4, 5)),) * 2)
    return item._replace(ink=cv2.dilate(np.pad(item.ink, len(nib) // 2), nib))


def _in_hairline(item: Item) -> Item:
    """People who write large keep their fine pen."""
    if len(item.ink) < 20:
        return item
    return item._replace(ink=skeletonize(resized(item.ink, 2, 2) > 90) * np.uint8(255))


def _item(ink: Array) -> Item:
    ink = trimmed(ink).ink.copy()
    if ink.shape[1] < _SHORT * len(ink):
        return Item(ink, 0.5)
    rows = ink.sum(axis=1, dtype=float) ** 2
    return Item(ink, float(rows @ (np.arange(len(ink)) + 0.5) / rows.sum() / len(ink)))
