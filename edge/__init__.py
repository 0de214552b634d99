"""Read handwriting with an int8 TFLite model, offline.

from edge import Recognizer

reading = Recognizer("digits").read("photo.jpg")
if reading.accepted:
    print(reading.text)
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge.documents import Form as Form
    from edge.documents import read_tables as read_tables
    from edge.errors import InputError
    from edge.imaging.boxes import Box
    from edge.recognizer import Recognizer
    from edge.results import Candidate, Reading, ReasonCode, Table
    from edge.runtime.card import Card

# Without `Form` and `read_tables`, which need an extra.
__all__ = ["Box", "Candidate", "Card", "InputError", "Reading", "ReasonCode", "Recognizer", "Table"]
_HOMES = {
    "Box": "imaging.boxes",
    "Card": "runtime.card",
    "InputError": "errors",
    "Recognizer": "recognizer",
    **dict.fromkeys(("Candidate", "Reading", "ReasonCode", "Table"), "results"),
    **dict.fromkeys(("Form", "read_tables"), "documents"),
}


def __getattr__(name: str) -> Any:
    """Each is imported when it is first used, so that the command can set NumPy up before."""
    if name not in _HOMES:
        raise AttributeError(f"module 'edge' has no attribute '{name}'")
    return getattr(importlib.import_module(f"edge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
