"""`numbers` starts from a part of `text`, and learns to write nothing but numbers."""

import re
from dataclasses import replace

import keras

from edge import Card
from edge.recognition.beam import UNKNOWN
from edge.runtime.card import TextFormat
from keras_handwriting.data.samples import samples_of
from keras_handwriting.models.text import text_cnn
from keras_handwriting.presets import alignment, text_mix
from keras_handwriting.presets.narrowing import copy_strongest
from keras_handwriting.presets.size import Size
from keras_handwriting.presets.sources import Sources
from keras_handwriting.presets.stages import Stage, deliver_lines, train_in_stages
from keras_handwriting.presets.text_sources import CREDIT, HELD_COLLECTION, TextSources
from keras_handwriting.store.models import find_model
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing import lines, pitfalls
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.strips import Line, Source
from keras_handwriting.synthetic.writing.texts import Texts, code, digits, number
from keras_handwriting.synthetic.writing.written import Hand, pick, weighted
from keras_handwriting.tasks.heads import with_outputs

SYMBOLS = "0123456789.,-+/:()%' "
CARD = Card(
    tuple(SYMBOLS), "line", data="real and generated numbers", credit=CREDIT, text=TextFormat()
)
SHAPE = (TextFormat.height, 384, 1)
_WIDTHS, _DILATIONS = (24, 48, 64, 96, 144), (1, 2, 4, 8, 1)  # under half of the work of `text`
_STRIPS = 24
_RATE = 0.002
_CLUTTER = 1.15  # numbers stand in cells more often than words do
_WATCHED = 600
# Alone or among digits, these letters are digits to any reader.
_LIKE_DIGITS = re.compile(r"(?<![^\W\d])[BCDGIJOQSZbgijloqsz]{1,2}(?![^\W\d])")


def build(sources: Sources, run: Run, size: Size) -> None:
    texts = TextSources(sources.folder)
    generated = _generated(texts)
    cells, single = (
        samples_of(examples, CARD, SHAPE)[0]
        for examples in (texts.held_out["weather-cells"], texts.held_digits)
    )

    reader, symbols = find_model("text").load_keras(), text_mix.ALPHABET
    legible = alignment.legible_cells(reader, symbols, texts.lines["weather-cells"])
    mixed = generated | text_mix.cells(legible, 12) | _pitfalls(texts)
    stages = (
        Stage(lambda model: mixed, size(2500), _RATE, _RATE),
        Stage(lambda model: text_mix.gentler(mixed), size(11_000), _RATE, 0),
    )
    keras.utils.set_random_seed(0)
    model = text_cnn(SHAPE, CARD.outputs, _WIDTHS, _DILATIONS)
    copy_strongest(with_outputs(reader, [*map(symbols.index, SYMBOLS), -2, -1]), model)
    watched = {"cells": cells.some(size(_WATCHED)), "digits": single.some(size(_WATCHED))}
    strips = (size(_STRIPS), *SHAPE[:2])
    history = train_in_stages(model, CARD.labels, stages, strips, watched, run.path)

    # Separators that the model chose itself would flatter its confidence, and float against int8.
    written, _ = alignment.as_written(reader, symbols, cells.tensors, cells.labels)
    words = samples_of(texts.held_out[HELD_COLLECTION], CARD, SHAPE)[0].some(size(100))
    held_out = replace(cells, labels=written) + watched["digits"] + words
    deliver_lines(run, CARD, model, history, generated, held_out, size)


def _generated(sources: TextSources) -> dict[Source, float]:
    texts, hands = Texts(sources.sentences, text_mix.ALPHABET), text_mix.Hands(sources)

    def numbers(hand: lines.Hands, distortion: float = 1.0) -> Source:
        return lines.written_by(hand, number, distortion, combs=0.07, clutter=_CLUTTER)

    def not_a_number(rng: Rng) -> str:
        kinds = {texts.amount: 4.0, texts.word: 3, code: 2, _with_letter: 3}
        while _LIKE_DIGITS.search(text := weighted(rng, kinds)(rng)):
            pass
        return text

    def any_hand(rng: Rng) -> Hand:
        return pick(rng, (PenHand, PenHand, hands.by_letter, hands.real_glyphs, hands.printer))(rng)

    words = [one for name in ("csafe-words", "dhsd") for one in sources.lines[name]]
    words = [one for one in words if not _LIKE_DIGITS.search(one.label) and len(one.label) < 10]
    return {
        numbers(hands.real_glyphs): 44,
        lines.written_by(hands.real_glyphs, _serial_number, 0.6, clutter=0.6): 5,
        numbers(PenHand, 0.8): 32,
        numbers(hands.by_letter): 8,
        numbers(hands.printer, 0.1): 6,
        _letters_unknown(lines.written_by(any_hand, not_a_number, combs=0.04)): 6,
        _letters_unknown(text_mix.real(words)): 2,
        lines.foreign(sources.foreign_fonts): 1.2,
        lines.doodles: 1.3,
        lines.blank: 2.5,
        pitfalls.bare_rule: 1.0,
    }


def _pitfalls(sources: TextSources) -> dict[Source, float]:
    def hand(rng: Rng) -> Hand:
        return pick(rng, (PenHand, text_mix.Hands(sources).real_glyphs))(rng)

    return {
        pitfalls.spread_out(hand): 7,
        pitfalls.ruled_out(hand): 1.5,
        pitfalls.with_raised_cents(hand): 2.5,
        pitfalls.with_a_lost_digit(hand): 4,
        pitfalls.with_filler(hand): 3,
        pitfalls.out_of_focus(hand): 5,
        pitfalls.among_crumbs(hand): 3,
    }


def _serial_number(rng: Rng) -> str:
    return digits(rng, rng.integers(4, 12))


def _with_letter(rng: Rng) -> str:
    text = number(rng)
    place = pick(rng, (0, len(text), int(rng.integers(len(text)))))
    return text[:place] + pick(rng, "AEFHKMNPRUVWXYacdefhkmnprtuvwxy$$##==*?<>€£&") + text[place:]


def _letters_unknown(source: Source) -> Source:
    """Each run of other symbols is one unknown."""
    others = re.compile(f"[^{re.escape(SYMBOLS)}]+")

    def draw(rng: Rng) -> Line:
        line = source(rng)
        return line._replace(label=others.sub(UNKNOWN, line.label))

    return draw
