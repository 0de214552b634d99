"""Labels that a spreadsheet or a table of floats has rewritten."""

import re
from collections.abc import Sequence

from edge.errors import InputError

_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))(?:[.,]0+)?")
_EXPONENT = re.compile(r"\d(?:\.(\d+))?[eE]\+(0\d)")
_MISSING = ("nan", "inf", "na", "n/a")
_DAMAGED = re.compile(r"-?\d(?:[.,]\d+)?[Ee][-+]\d\d+|#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A)")


def whole_number_labels(labels: Sequence[str]) -> list[str]:
    """3.0 or 3.000000e+00 as "3", if every label is a whole number."""
    whole = {label: _whole(label) for label in set(labels)}
    return [whole[label] for label in labels] if all(whole.values()) else list(labels)


def class_labels(labels: Sequence[str], name: str) -> list[str]:
    """The same for a table's column, where NaN among numbers marks a gap and not a class."""
    distinct = set(labels)
    gaps = {label for label in distinct if label.lower() in _MISSING}
    if gaps and distinct - gaps and all(map(_whole, distinct - gaps)):
        raise InputError(
            f"{name}: has the label '{min(gaps)}' among class numbers; fill it in or delete the row"
        )
    return whole_number_labels(labels)


def refuse_damage(label: str, where: str) -> None:
    if _DAMAGED.fullmatch(label) and not _whole(label):
        raise InputError(
            f"{where}: a spreadsheet has turned the label into '{label}'; format the column as "
            "text, and type the label again"
        )


def _whole(label: str) -> str:
    if match := _EXPONENT.fullmatch(label):
        has_every_digit = len(match[1] or "") >= int(match[2])
        return str(int(float(label))) if has_every_digit and float(label).is_integer() else ""
    match = _WHOLE.fullmatch(label)
    return match[1] if match else ""
