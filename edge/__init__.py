"""Read handwriting with an int8 TFLite model, offline.

from edge import Recognizer

reading = Recognizer("digits").read("photo.jpg")
if reading.accepted:
    print(reading.text)
"""

from edge.errors import InputError
from edge.imaging.boxes import Box
from edge.recognizer import Recognizer
from edge.results import Candidate, Reading, ReasonCode
from edge.runtime.card import Card

__all__ = ["Box", "Candidate", "Card", "InputError", "Reading", "ReasonCode", "Recognizer"]
