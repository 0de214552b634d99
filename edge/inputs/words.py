"""A list of the user's own words."""

import unicodedata
from pathlib import Path

from edge.errors import InputError

_LARGEST = 20_000_000


def read_words(path: Path) -> list[str]:
    """The words of a UTF-8 file, however they are separated."""
    if path.stat().st_size > _LARGEST:
        raise InputError(f"{path}: larger than the limit of {_LARGEST // 10**6} MB for a word list")
    try:
        text = unicodedata.normalize("NFC", path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it with that encoding") from None
    if not any(map(str.isalnum, text)):
        raise InputError(f"{path}: holds no words")
    return text.split()
