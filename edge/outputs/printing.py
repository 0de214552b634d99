"""Print readings as text, JSON or CSV."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from edge.inputs.images import page_name
from edge.results import Reading, ReasonCode
from edge.runtime.card import Card

_CSV_COLUMNS = [
    "path",
    "page",
    "line",
    "text",
    "confidence",
    "accepted",
    "reason",
    "left",
    "top",
    "right",
    "bottom",
    "error",
]
_ABOUT_WORDS = (ReasonCode.LOW_CONFIDENCE, ReasonCode.UNKNOWN_CHARACTER, ReasonCode.NO_CHARACTERS)
_NUMBERS = re.compile(r"-[\d.,\s-]*")


@dataclass(frozen=True)
class Result:
    """One page of one file: a reading, or the error that prevented it."""

    path: str
    reading: Reading | None = None
    page: int = 1
    error: str = ""


def print_timed(readings: Iterable[tuple[str, Reading]], style: str) -> None:
    """A camera's readings, each as soon as it comes."""
    if style == "csv":
        print(csv_row(["time", "text", "confidence"]))
    for time, reading in readings:
        if style == "csv":
            print(csv_row([time, spreadsheet_safe(reading.text), f"{reading.confidence:.4f}"]))
        elif style == "json":
            print(json.dumps({"time": time} | reading.as_dict(), ensure_ascii=False))
        else:
            print(time, printable(reading.text.replace("\n", " | ")))
        sys.stdout.flush()


def csv_row(cells: Iterable[object]) -> str:
    """One row, without its line end."""
    row = io.StringIO()
    csv.writer(row).writerow(cells)  # it quotes only the characters of its own line end
    return row.getvalue().removesuffix("\r\n")


def verdict_cells(reading: Reading) -> dict[str, str]:
    return {"confidence": f"{reading.confidence:.4f}", "accepted": str(reading.accepted).lower()}


def spreadsheet_safe(text: str) -> str:
    """Quote what a spreadsheet would run as a formula. Numbers such as -3.5 stay as they are."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky and not _NUMBERS.fullmatch(text) else text


def printable(text: str) -> str:
    """Escape control characters, so that a file name cannot forge a line or drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)


def describe(reading: Reading) -> str:
    if reading.accepted:
        return printable(reading.text)
    guess = (
        f"; best guess {printable(reading.text)}, {reading.confidence:.0%}" if reading.text else ""
    )
    return f"unsure ({reading.reason}{guess})"


def with_doubts_marked(line: Reading) -> str:
    """The best guess for a line of text, with each word to check written as [word?]."""
    if not line.words or line.reason_code not in _ABOUT_WORDS:
        return describe(line)
    # Words that each just pass may not pass together; then the weakest is the one to check.
    is_hidden = not line.accepted and all(word.accepted for word in line.words)
    weakest = min(line.words, key=lambda word: word.confidence) if is_hidden else None
    marked = (
        one.text if one.accepted and one is not weakest else f"[{one.text}?]" for one in line.words
    )
    return printable(" ".join(marked))


class Printer:
    """`named` puts the path before each line of text, for when there is more than one image."""

    def __init__(self, style: str, named: bool, card: Card) -> None:
        self._print = {"text": self._text, "json": self._json, "csv": self._csv}[style]
        self._named = named
        self._describe = with_doubts_marked if card.has_letters else describe
        if style == "csv":
            print(csv_row(_CSV_COLUMNS))

    def __call__(self, result: Result) -> None:
        if result.error:
            print(f"error: {printable(result.error)}", file=sys.stderr)
        self._print(result)
        sys.stdout.flush()

    def _text(self, result: Result) -> None:
        if result.reading is None:
            return
        name = page_name(printable(result.path), result.page - 1)
        for line in result.reading.lines or [result.reading]:
            text = self._describe(line)
            print(f"{name}: {text}" if self._named or result.page > 1 else text)

    def _json(self, result: Result) -> None:
        fields = result.reading.as_dict() if result.reading else {"error": result.error}
        print(json.dumps({"path": result.path, "page": result.page} | fields, ensure_ascii=False))

    def _csv(self, result: Result) -> None:
        source = {"path": spreadsheet_safe(result.path), "page": result.page}
        if result.reading is None:
            _print_row(source | {"error": spreadsheet_safe(result.error)})
            return
        for number, line in enumerate(result.reading.lines or [result.reading], 1):
            fields = {
                "line": number,
                "text": spreadsheet_safe(line.text),
                **verdict_cells(line),
                "reason": line.reason,
            }
            _print_row(source | fields | (line.box._asdict() if line.box else {}))


def _print_row(cells: Mapping[str, object]) -> None:
    print(csv_row(cells.get(column) for column in _CSV_COLUMNS))
