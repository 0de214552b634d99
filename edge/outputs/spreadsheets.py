"""Write rows of cells as XLSX, as CSV, or for a terminal."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from edge.errors import InputError
from edge.inputs.optional import imported
from edge.outputs.printing import csv_row, printable, spreadsheet_safe
from edge.outputs.sheets import Block, Cell, Row

# No leading zero, too few digits for an id, and no group of three that may be thousands.
PLAIN_NUMBER = (
    r"(?!-?[1-9][0-9]{0,2}[.,][0-9]{3}$)(?!-0$)"
    r"-?(?:0|[1-9][0-9]{0,8}|(?=[.,]))(?:[.,]([0-9]{1,6}))?"
)
DOUBTFUL_COLOUR = "FFD9A0"
_NEEDS_EXTRA = "XLSX needs the 'documents' extra, as in edge[documents]: pip install xlsxwriter"
_WIDEST = 40  # characters, of a column


def xlsx_library() -> Any:
    return imported("xlsxwriter", _NEEDS_EXTRA)


def write_xlsx(blocks: Iterable[Block], path: Path, is_stack: bool) -> None:
    """A stack's rows go to disk one by one, which leaves no way to merge cells."""
    library = xlsx_library()
    book = library.Workbook(path, {"constant_memory": is_stack, "tmpdir": path.parent})

    @cache
    def style(number_format: str, is_doubtful: bool, is_heading: bool) -> Any:
        colour = {"bg_color": f"#{DOUBTFUL_COLOUR}"} if is_doubtful else {}
        return book.add_format({"num_format": number_format, "bold": is_heading} | colour)

    for block in blocks:
        sheet, widths = book.add_worksheet(block.title), dict[int, int]()
        sheet.freeze_panes(int(block.is_headed), 0)
        for area in block.merged:
            sheet.merge_range(area.top, area.left, area.bottom - 1, area.right - 1, "")
        for row, items in enumerate(block.rows):
            if row >= sheet.xls_rowmax:
                raise InputError(
                    f"more than the {sheet.xls_rowmax:,} rows that XLSX holds; write CSV"
                )
            for column, item in enumerate(items):
                reason = item.reading.reason if isinstance(item, Cell) else None
                value, number_format = _value(item)
                write = sheet.write_number if number_format != "@" else sheet.write_string
                look = style(number_format, bool(reason), block.is_headed and not row)
                if value != "":
                    write(row, column, value, look)
                elif reason:
                    sheet.write_blank(row, column, None, look)
                if isinstance(item, Cell) and reason and item.where:
                    sheet.write_comment(row, column, _valid(reason))
                widths[column] = max(widths.get(column, 6), len(str(value)))
        for column, width in widths.items():
            sheet.set_column(column, column, min(width, _WIDEST) + 2)
    try:
        book.close()
    except library.exceptions.FileCreateError as error:
        raise error.args[0] from error


def write_csv(blocks: Iterable[Block], file: TextIO) -> None:
    """An empty line parts the tables."""
    for number, block in enumerate(blocks):
        file.write("\n" * bool(number))
        for row in block.rows:
            print(csv_row(spreadsheet_safe(_marked(item)) for item in row), file=file, flush=True)


def write_text(blocks: Iterable[Block], file: TextIO) -> None:
    """A lone table is set in columns. A stack's rows cannot wait for that, and have tabs."""
    for number, block in enumerate(blocks):
        file.write("\n" * bool(number))
        if block.is_headed:
            for row in block.rows:
                print(*_shown(row), sep="\t", file=file, flush=True)
            continue
        rows = list(map(_shown, block.rows))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for texts in rows:
            print(" | ".join(map(str.ljust, texts, widths)).rstrip(), file=file)


def _shown(row: Row) -> list[str]:
    return [printable(_marked(item)) for item in row]


def _marked(item: Cell | str | int) -> str:
    """Plain text has no colours, so a doubtful cell is written as [guess?]."""
    if not isinstance(item, Cell):
        return str(item)
    return item.reading.text if item.reading.accepted else f"[{item.reading.text}?]"


def _value(item: Cell | str | int) -> tuple[str | float, str]:
    """What a spreadsheet gets, and the format that shows it as it was written."""
    if not isinstance(item, Cell):
        return (item, "0") if isinstance(item, int) else (_valid(item), "@")
    text = item.reading.text
    if not (any(map(str.isdigit, text)) and (number := re.fullmatch(PLAIN_NUMBER, text))):
        return text, "@"
    return float(text.replace(",", ".")), f"0.{'0' * len(number[1])}" if number[1] else "0"


def _valid(text: str) -> str:
    """A file's name may be no Unicode."""
    return text.encode("utf-8", "backslashreplace").decode()
