import csv
import json

import cv2
import numpy as np
import openpyxl
import pytest
from drawing import python
from PIL import Image
from sheets import (
    ANSWERS,
    FIELDS,
    MARKS,
    blank,
    filled,
    form_file,
    paper,
    photographed,
    table,
    written,
)


def edge(folder, *arguments):
    return python("-m", "edge", *arguments, cwd=folder)


def values(path):
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active.rows]


@pytest.fixture
def marks(tmp_path):
    photographed(table(paper(), MARKS)).save(tmp_path / "marks.jpg", quality=90)
    return tmp_path


def test_a_table_becomes_a_workbook_which_is_not_overwritten(marks):
    command = ("--table", "marks.jpg", "--out", "marks.xlsx", "--review", "check.html")
    assert edge(marks, *command).returncode == 0
    assert values(marks / "marks.xlsx") == [
        [int(text) if text else None for text in row] for row in MARKS
    ]
    (marks / "marks.xlsx").write_text("edited")
    again = edge(marks, *command)
    assert (again.returncode, (marks / "marks.xlsx").read_text()) == (1, "edited")
    assert (
        again.stderr
        == "error: marks.xlsx: exists already; choose another name, or add --overwrite\n"
    )
    assert edge(marks, *command, "--overwrite", "--explain", "why").returncode == 0
    assert values(marks / "marks.xlsx")[0][0] == 17
    assert sorted(path.name for path in marks.rglob("*")) == [
        "check.html",
        "marks.explained.png",
        "marks.jpg",
        "marks.xlsx",
        "why",
    ]


def test_json_has_the_tables_beside_the_keys_of_any_reading(marks):
    page = json.loads(edge(marks, "--table", "marks.jpg", "--format", "json").stdout)
    assert page.keys() >= {
        "path",
        "page",
        "text",
        "confidence",
        "accepted",
        "reason",
        "reason_code",
        "box",
    }
    assert [[cell["text"] for cell in row] for row in page["tables"][0]["rows"]] == MARKS


def test_a_lone_page_without_a_table_writes_nothing(tmp_path):
    Image.fromarray(paper()).save(tmp_path / "bare.png")
    result = edge(tmp_path, "--table", "bare.png", "--out", "x.xlsx", "--review", "x.html")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith("error: bare.png: no table found")
    assert [path.name for path in tmp_path.iterdir()] == ["bare.png"]


def test_bad_sheets_of_a_stack_have_their_own_rows(tmp_path):
    (scans := tmp_path / "scans").mkdir()
    photographed(filled()).save(scans / "1.png")
    (scans / "2.jpg").write_bytes(b"\xff\xd8\xff broken")
    Image.fromarray(table(paper(), MARKS)).save(scans / "3.png")
    Image.fromarray(filled("54")).save(scans / "4.png")
    result = edge(
        tmp_path, "--form", form_file(tmp_path), "scans", "--out", "all.xlsx", "--jobs", "2"
    )
    heading, *rows = values(tmp_path / "all.xlsx")
    assert result.returncode == 1
    assert heading == ["path", "page", *ANSWERS, "error"]
    assert rows[0] == ["scans/1.png", 1, 170, 345, None, 35, "marked", None, None]
    assert "2.jpg" in rows[1][-1]
    assert rows[2][-1] == "the sheet is not this form"
    assert rows[3][:3] == ["scans/4.png", 1, 54]


def test_a_stack_of_tables_has_a_heading_for_every_column(tmp_path):
    (tmp_path / "1.jpg").write_bytes(b"\xff\xd8\xff broken")
    Image.fromarray(table(paper(), MARKS)).save(tmp_path / "2.png")
    result = edge(tmp_path, "--table", "1.jpg", "2.png", "--format", "csv")
    heading, broken, *rows = csv.reader(result.stdout.splitlines())
    assert heading[:5] == ["path", "page", "table", "row", "column 1"]
    assert "damaged" in broken[4]
    assert [row[3] for row in rows] == [str(number + 1) for number in range(len(MARKS))]
    assert {len(row) for row in (heading, broken, *rows)} == {4 + len(MARKS[0])}


def test_pages_join_into_sheets_but_not_across_a_lost_one(tmp_path):
    second = blank(
        "Continued: water and weather", ("Width", "Bank side", "Birds seen", "Checked by")
    )
    path = form_file(
        tmp_path, [FIELDS[0], FIELDS[0] | {"name": "width", "page": 2}], [blank(), second.copy()]
    )
    written(second, "54", (360, 188))
    first, *rest = map(Image.fromarray, (filled("3"), filled("70"), second))
    first.save(tmp_path / "stack.pdf", save_all=True, append_images=rest)
    result = edge(tmp_path, "--form", path, "stack.pdf", "--format", "csv")
    assert list(csv.reader(result.stdout.splitlines()))[1:] == [
        ["stack.pdf", "1", "3", "[?]", "a page is missing"],
        ["stack.pdf", "2", "70", "54", ""],
    ]


def test_each_sheet_held_under_a_camera_is_read_once(tmp_path):
    video = cv2.VideoWriter(
        str(tmp_path / "desk.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 5, (900, 960)
    )
    for sheet in [filled()] * 4 + [filled("54")] * 3:
        video.write(np.dstack([sheet] * 3))
    video.release()
    result = edge(
        tmp_path,
        "--form",
        form_file(tmp_path),
        "--camera",
        "desk.avi",
        "--out",
        "all.json",
        "--explain",
        "view",
    )
    assert result.returncode == 0
    sheets = json.loads((tmp_path / "all.json").read_text())
    assert [sheet["fields"]["depth"]["text"] for sheet in sheets] == ["170", "54"]
    assert (tmp_path / "view" / "camera-newest.png").exists()
