"""Read handwriting with an int8 TFLite model, offline.

from edge import Recognizer

reading = Recognizer("digits").read("photo.jpg")
if reading.accepted:
    print(reading.text)
"""

from typing import TYPE_CHECKING, Any

from edge.errors import InputError
from edge.imaging.boxes import Box
from edge.recognizer import Recognizer
from edge.results import Candidate, Reading, ReasonCode, Table
from edge.runtime.card import Card

if TYPE_CHECKING:
    from edge.documents import Form as Form
    from edge.documents import read_tables as read_tables

__all__ = ["Box", "Candidate", "Card", "InputError", "Reading", "ReasonCode", "Recognizer", "Table"]


def __getattr__(name: str) -> Any:
    """Tables and forms need OpenCV, which is slow to import and may not be installed."""
    if name not in ("Form", "read_tables"):
        raise AttributeError(f"module 'edge' has no attribute '{name}'")
    from edge import documents

    return getattr(documents, name)
