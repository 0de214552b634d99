"""Read handwriting with an int8 TFLite model, offline.

from edge import Recognizer

reading = Recognizer("digits").read("photo.jpg")
if reading.accepted:
    print(reading.text)
"""

from edge.arrays import Box
from edge.card import Card
from edge.errors import InputError
from edge.reading import Candidate, Reading
from edge.recognizer import Recognizer

__all__ = ["Box", "Candidate", "Card", "InputError", "Reading", "Recognizer"]
