"""The one place that asks which kind of model a card describes."""

from edge.recognition.character import CharacterReader
from edge.recognition.line import LineReader
from edge.recognition.pixels import PixelsReader
from edge.recognition.reader import Reader
from edge.runtime.card import Card


def reader_for(card: Card) -> Reader:
    if card.frame is None:
        return PixelsReader(card)
    if card.task == "line":
        return LineReader(card, card.frame)
    return CharacterReader(card, card.frame)
