import io

import openpyxl
import pytest

from edge import Box, Reading, ReasonCode
from edge.outputs.sheets import Block, Cell
from edge.outputs.spreadsheets import write_csv, write_xlsx

DOUBTFUL = Cell(Reading("12", 0.4).refused(ReasonCode.LOW_CONFIDENCE), "here")


def written(tmp_path, cells, is_stack=False, merged=()):
    write_xlsx([Block("Table", [cells], merged, False)], tmp_path / "out.xlsx", is_stack)
    return openpyxl.load_workbook(tmp_path / "out.xlsx").active


@pytest.mark.parametrize("is_stack", [False, True])
def test_only_plain_numbers_become_numbers(tmp_path, is_stack):
    numbers = {"0": 0, "-12": -12, "3,5": 3.5, ".86": 0.86, "0.125": 0.125, "1234.500": 1234.5}
    texts = [
        "007",
        "1,000",
        "64.722",
        "4111111111111111",
        "1/2",
        "+5",
        "12.",
        "-",
        "=1+1",
        "{=A1}",
        "1e5",
        "٣",
        "http://a.b",
    ]
    sheet = written(
        tmp_path, [Cell(Reading(text, 1.0), "") for text in [*numbers, *texts]], is_stack
    )
    assert [cell.value for cell in sheet[1]] == [*numbers.values(), *texts]
    assert [cell.data_type for cell in sheet[1]] == ["n"] * len(numbers) + ["s"] * len(texts)
    assert sheet["F1"].number_format == "0.000"


def test_doubtful_cells_are_coloured_and_say_why_even_if_empty(tmp_path):
    faint = Cell(Reading("", 0.0).refused(ReasonCode.TOO_FAINT), "there")
    sheet = written(
        tmp_path, [DOUBTFUL, faint, Cell(Reading("7", 1.0), ""), ""], merged=[Box(2, 0, 4, 1)]
    )
    assert [cell.comment and cell.comment.text for cell in sheet[1][:3]] == [
        "low confidence",
        "too faint",
        None,
    ]
    assert [cell.fill.fill_type for cell in sheet[1][:3]] == ["solid", "solid", None]
    assert (sheet["C1"].value, [str(area) for area in sheet.merged_cells.ranges]) == (7, ["C1:D1"])


def test_csv_marks_doubt_and_holds_no_formula():
    file = io.StringIO()
    write_csv([Block("Table", [["=cmd", DOUBTFUL, Cell(Reading("-3,5", 1.0), "")]])], file)
    assert file.getvalue() == '\'=cmd,[12?],"-3,5"\n'
