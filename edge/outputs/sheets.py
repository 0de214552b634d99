"""What was read from sheets, and its rows as a spreadsheet has them."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from edge.imaging.boxes import Box
from edge.inputs.images import page_name
from edge.outputs.exhibits import Exhibit
from edge.results import Reading, ReasonCode, Table, together


@dataclass(frozen=True)
class Sheet:
    """One page of one file: its tables, or a form's fields, or the error that prevented them.

    `exhibits` are for the review page: one for each cell, row by row, or for each field.
    """

    path: str
    page: int = 1
    tables: Sequence[Table] = ()
    fields: dict[str, Reading] = field(default_factory=dict)
    form_page: int = 0  # 0 if it is no page of the form
    exhibits: Sequence[Exhibit] = ()
    error: str = ""

    @property
    def readings(self) -> list[Reading]:
        return [
            *(cell for table in self.tables for row in table.rows for cell in row),
            *self.fields.values(),
        ]

    @property
    def summary(self) -> Reading:
        """A sheet is as sure as its least sure cell."""
        rows = [row for table in self.tables for row in table.rows] or [self.readings]
        text = "\n".join("\t".join(cell.text for cell in row) for row in rows)
        parts = self.readings or [Reading("", 1.0)]
        return together(parts, text, min(part.confidence for part in parts))

    def as_dict(self) -> dict[str, Any]:
        source = {"path": self.path, "page": self.page}
        if self.error:
            return source | {"error": self.error}
        if self.tables:
            return (
                source | self.summary.as_dict() | {"tables": [one.as_dict() for one in self.tables]}
            )
        fields = {name: reading.as_dict() for name, reading in self.fields.items()}
        return (
            source
            | self.summary.as_dict()
            | {"form_page": self.form_page or None, "fields": fields}
        )


class Cell(NamedTuple):
    """`where` names it for people. It is empty on a sheet that could not be read at all."""

    reading: Reading
    where: str
    exhibit: Exhibit | None = None


Row = list[Cell | str | int]


class Block(NamedTuple):
    """One worksheet. Its rows come as the sheets are read. The first may be `is_headed`."""

    title: str
    rows: Iterable[Row]
    merged: Sequence[Box] = ()
    is_headed: bool = True


def table_blocks(sheets: Iterable[Sheet], is_stack: bool) -> Iterator[Block]:
    """One page's tables stand as they are. Those of a stack follow each other, each named."""
    if is_stack:
        yield Block("Tables", _headed(iter(sheets)))
        return
    for sheet in sheets:
        for number, (table, rows) in enumerate(zip(sheet.tables, _cells(sheet), strict=True), 1):
            yield Block(f"Table {number}", rows, table.merged, is_headed=False)


def form_blocks(sheets: Iterable[Sheet], names: Sequence[str]) -> Iterator[Block]:
    heading: Row = ["path", "page", *names, "error"]
    yield Block(
        "Sheets",
        itertools.chain([heading], (_form_row(pages, names) for pages in _gathered(sheets))),
    )


def _headed(sheets: Iterator[Sheet]) -> Iterator[Row]:
    """Rows cannot wait for the whole stack, so the first tables give the heading its width."""
    first = []
    for sheet in sheets:
        first.append(sheet)
        if sheet.tables:
            break
    width = max((len(table.rows[0]) for sheet in first for table in sheet.tables), default=1)
    yield ["path", "page", "table", "row", *(f"column {one}" for one in range(1, width + 1))]
    for row in _stacked(itertools.chain(first, sheets)):
        yield row + [""] * (4 + width - len(row))


def _stacked(sheets: Iterable[Sheet]) -> Iterator[Row]:
    for sheet in sheets:
        if sheet.error:
            yield [sheet.path, sheet.page, "", "", _problem(sheet)]
        for table, rows in enumerate(_cells(sheet), 1):
            for number, row in enumerate(rows, 1):
                yield [sheet.path, sheet.page, table, number, *row]


def _cells(sheet: Sheet) -> Iterator[list[Row]]:
    exhibits, name = iter(sheet.exhibits), page_name(sheet.path, sheet.page - 1)
    for number, table in enumerate(sheet.tables, 1):
        start = f"{name}, table {number}" if len(sheet.tables) > 1 else name
        yield [
            [
                Cell(one, f"{start}, row {row}, column {column}", next(exhibits, None))
                for column, one in enumerate(cells, 1)
            ]
            for row, cells in enumerate(table.rows, 1)
        ]


def _gathered(sheets: Iterable[Sheet]) -> Iterator[list[Sheet]]:
    """Pages are of one sheet while they follow each other as the form's do, without a gap."""
    pages: list[Sheet] = []
    for sheet in sheets:
        if pages and not _goes_on(pages[-1], sheet):
            yield pages
            pages = []
        pages.append(sheet)
    if pages:
        yield pages


def _goes_on(last: Sheet, sheet: Sheet) -> bool:
    is_same_source = last.path == sheet.path or last.page == sheet.page == 1
    return is_same_source and 0 < last.form_page == sheet.form_page - 1


def _form_row(pages: list[Sheet], names: Sequence[str]) -> Row:
    cells = {
        name: Cell(reading, f"{page_name(sheet.path, sheet.page - 1)}, {name}", exhibit)
        for sheet in pages
        for (name, reading), exhibit in itertools.zip_longest(sheet.fields.items(), sheet.exhibits)
    }
    first = pages[0]
    if not first.form_page:
        unread = Cell(Reading("", 0.0, _problem(first)), "")
        return [first.path, first.page, *[unread] * len(names), _problem(first)]
    missing = Reading("", 0.0).refused(ReasonCode.MISSING_PAGE)
    row = (
        cells.get(name) or Cell(missing, f"{page_name(first.path, first.page - 1)}, {name}")
        for name in names
    )
    return [first.path, first.page, *row, "" if len(cells) == len(names) else "a page is missing"]


def _problem(sheet: Sheet) -> str:
    return sheet.error or sheet.summary.reason or ""
