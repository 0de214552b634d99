"""The one place that asks which kind of model a card describes."""

from collections.abc import Sequence

from edge.errors import InputError
from edge.recognition.character import CharacterReader
from edge.recognition.line import LineReader
from edge.recognition.pixels import PixelsReader
from edge.recognition.reader import Reader
from edge.runtime.card import Card


def reader_for(card: Card, words: Sequence[str] = ()) -> Reader:
    if card.text:
        from edge.recognition.text import TextReader  # other models start sooner without it

        return TextReader(card, card.text, tuple(words))
    if words:
        raise InputError("a list of words needs a model that reads text, which this one does not")
    if card.frame is None:
        return PixelsReader(card)
    if card.task == "line":
        return LineReader(card, card.frame)
    return CharacterReader(card, card.frame)
