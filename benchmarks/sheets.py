"""Measure --table and --form on real sheets: python benchmarks/sheets.py DATA [SET...]"""

import argparse
import csv
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from edge import Form, Reading, Table, read_tables

FORMS = Path(__file__).with_name("forms")
_UNREAD = Reading("?", 0.0, "the grid is wrong")


class Layout(NamedTuple):
    """The rows and columns of a set's grid, and where its labelled cells start."""

    shape: tuple[int, int]
    first: tuple[int, int]


TABLES = {
    "grade-table": Layout((40, 8), (1, 2)),
    "exam-marks": Layout((5, 13), (1, 1)),
    "score-cards": Layout((19, 8), (0, 2)),  # two tables, one under the other
    "sudoku": Layout((9, 9), (0, 0)),
    "rainfall-sheets": Layout((17, 12), (4, 1)),
}
FORM_SETS = ("formhtr-logsheets", "tally-photos", "tally-2014", "cube-scorecards", "nist-hsf")
Pair = tuple[str, str, Reading]  # a cell's name, its label and its reading


def labels_of(sheet: Path) -> list[dict[str, str]]:
    with sheet.with_suffix(".csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def table_cells(sheet: Path, layout: Layout) -> Iterator[Pair]:
    tables: list[Table] = read_tables(sheet)
    rows = [row for table in tables for row in table.rows if len(row) == layout.shape[1]]
    labels = labels_of(sheet)
    names = [list(dict.fromkeys(label[key] for label in labels)) for key in ("row", "col")]
    for label in labels:
        row, column = (
            first + some.index(label[key])
            for first, some, key in zip(layout.first, names, ("row", "col"), strict=True)
        )
        reading = rows[row][column] if len(rows) == layout.shape[0] else _UNREAD
        yield f"{label['row']} {label['col']}", label["text"], reading


def form_fields(sheet: Path, forms: dict[str, Form]) -> Iterator[Pair]:
    fields = forms[sheet.stem.partition("_")[0]].read(sheet)
    for label in labels_of(sheet):
        name = label["row"] if label["row"] in fields else f"{label['row']}_{label['col']}"
        yield name, label["text"], fields[name]


def forms_of(folder: Path) -> dict[str, Form]:
    forms = {}
    for path in FORMS.glob("*.json"):
        content = json.loads(path.read_text())
        if (reference := folder / content["reference"]).exists():
            with tempfile.TemporaryDirectory() as scratch:
                copy = Path(scratch, path.name)
                copy.write_text(json.dumps(content | {"reference": str(reference.resolve())}))
                forms[path.stem] = Form(copy)
    return forms


def comparable(text: str) -> str:
    """A comma is a point, a filler cross is nothing, and a stroke may lean either way."""
    return (
        text.replace(",", ".").replace("½", "1/2").replace("\\", "/").replace(" ", "").lstrip("x")
    )


def figures(counts: Counter[str]) -> str:
    shares = (
        ("filled right", "filled"),
        ("empty right", "empty"),
        ("filled accepted", "filled"),
        ("accepted right", "accepted"),
    )
    return "  ".join(
        f"{part} {counts[part]}/{counts[all]} {counts[part] / max(counts[all], 1):.1%}"
        for part, all in shares
    )


def main(data: Path, sets: list[str], errors: bool) -> None:
    total: Counter[str] = Counter()
    for name in sets or [*TABLES, *FORM_SETS]:
        folder, counts = data / "forms" / name, Counter[str]()
        forms = {} if name in TABLES else forms_of(folder)
        for sheet in sorted(one.with_suffix(".jpg") for one in folder.glob("*.csv")):
            for place, label, reading in (
                form_fields(sheet, forms) if forms else table_cells(sheet, TABLES[name])
            ):
                is_right, kind = (
                    comparable(reading.text) == comparable(label),
                    "filled" if label else "empty",
                )
                if label == "?":  # nobody can read it
                    is_right = not reading.accepted
                counts.update(
                    {kind: 1, f"{kind} right": is_right, f"{kind} accepted": reading.accepted}
                )
                counts.update(
                    {"accepted": reading.accepted, "accepted right": reading.accepted and is_right}
                )
                if (
                    errors
                    and reading is not _UNREAD
                    and not (is_right and (label or reading.accepted))
                ):
                    print(
                        sheet.stem,
                        place,
                        repr(label),
                        repr(reading.text),
                        reading.reason or "ACCEPTED",
                    )
        print(f"{name:18} {figures(counts)}", flush=True)
        total.update(counts)
    print(f"{'all':18} {figures(total)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--errors", action="store_true", help="list each cell that is wrong")
    main(**vars(parser.parse_args()))
