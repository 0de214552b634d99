"""Libraries that only some inputs need."""

import importlib
from typing import Any

from edge.errors import InputError


def imported(module: str, advice: str) -> Any:
    try:
        return importlib.import_module(module)
    except (ImportError, ValueError) as error:  # ValueError: built for another NumPy
        raise InputError(f"{advice} ({error})") from error
