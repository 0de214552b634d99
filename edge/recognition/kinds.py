"""The one place that asks which kind of model a card describes."""

from collections.abc import Sequence

from edge.errors import InputError
from edge.recognition.reader import Reader
from edge.runtime.card import Card


def reader_for(card: Card, words: Sequence[str] = ()) -> Reader:
    """Only the reader that is needed is imported, so that a command starts sooner."""
    if card.text:
        from edge.recognition.text import TextReader

        return TextReader(card, card.text, tuple(words))
    if words:
        raise InputError("a list of words needs a model that reads text, which this one does not")
    if card.frame is None:
        from edge.recognition.pixels import PixelsReader

        return PixelsReader(card)
    if card.task == "line":
        from edge.recognition.line import LineReader

        return LineReader(card, card.frame)
    from edge.recognition.character import CharacterReader

    return CharacterReader(card, card.frame)
