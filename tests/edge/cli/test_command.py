import csv
import io
import json

import pytest
from drawing import ink, mnist, photo, python
from PIL import Image

from edge import Card, Reading
from edge.outputs.printing import Printer, Result, spreadsheet_safe


@pytest.fixture
def edge(tmp_path):
    ink("7").save(tmp_path / "seven.png")
    return lambda *arguments: python("-m", "edge", *arguments, cwd=tmp_path)


def test_prints_the_digit_and_nothing_else(edge):
    result = edge("seven.png")
    assert (result.returncode, result.stdout, result.stderr) == (0, "7\n", "")


def test_an_unsure_reading_is_marked(edge, tmp_path):
    ink("#").save(tmp_path / "scribble.png")
    assert edge("scribble.png").stdout.startswith("unsure (")


def test_a_folder_in_natural_order_past_bad_and_foreign_files(edge, tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    ink("3").save(folder / "10.PNG")
    ink("4").save(folder / "9.tif", save_all=True, append_images=[ink("5"), ink("0")])
    for name in ("2.jpg", ".hidden.png", "notes.doc"):
        (folder / name).touch()
    result = edge("--format", "json", "scans")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["path"][6:], row["page"], row.get("text")) for row in rows] == [
        ("2.jpg", 1, None),
        ("9.tif", 1, "4"),
        ("9.tif", 2, "5"),
        ("9.tif", 3, "0"),
        ("10.PNG", 1, "3"),
    ]
    assert "empty" in rows[0]["error"]
    assert rows[1]["accepted"] is True
    assert "1 .doc" in result.stderr
    assert result.returncode == 1


def test_an_image_in_a_folder_needs_no_extension(edge, tmp_path):
    (tmp_path / "scans").mkdir()
    ink("7").save(tmp_path / "scans" / "seven", "PNG")
    assert edge("scans").stdout == "scans/seven: 7\n"


def test_several_processes_give_the_output_of_one(edge, tmp_path):
    (tmp_path / "many").mkdir()
    for index, image in enumerate(mnist()[0][:150]):
        Image.fromarray(image).save(tmp_path / "many" / f"{index}.png")
    (tmp_path / "many" / "77.png").write_bytes(b"")
    one, three = (edge("--format", "csv", "--jobs", jobs, "many") for jobs in (1, 3))
    assert (three.returncode, three.stdout, three.stderr) == (1, one.stdout, one.stderr)
    assert len(three.stdout.splitlines()) == 151


def test_csv_has_a_row_for_each_line_and_keeps_names_as_text(edge, tmp_path):
    ink("007\n-3.5", 50, 4, pitch=0.8).save(tmp_path / "=SUM(1,2).png")
    rows = list(
        csv.DictReader(
            io.StringIO(edge("--model", "numbers", "--format", "csv", "=SUM(1,2).png").stdout)
        )
    )
    assert [(row["path"], row["line"], row["text"]) for row in rows] == [
        ("'=SUM(1,2).png", "1", "007"),
        ("'=SUM(1,2).png", "2", "-3.5"),
    ]
    assert int(rows[0]["bottom"]) < int(rows[1]["top"])


def test_a_carriage_return_in_a_name_stays_in_its_row(capsys):
    Printer("csv", True, Card(("7",)))(Result("a\rb.png", Reading("7", 1.0)))
    _, row = csv.reader(io.StringIO(capsys.readouterr().out, newline=""))
    assert row[:4] == ["a\rb.png", "1", "1", "7"]


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "-A1"])
def test_formulas_are_quoted(text):
    assert spreadsheet_safe(text) == f"'{text}"


def test_explanations_never_overwrite(edge, tmp_path):
    photo(ink("7")).save(tmp_path / "seven.jpg")
    assert edge("--explain", "why", "seven.png", "seven.jpg").returncode == 0
    pictures = [Image.open(file) for file in (tmp_path / "why").iterdir()]
    assert len({picture.tobytes() for picture in pictures}) == 2


@pytest.mark.parametrize(
    "arguments",
    [["absent.png"], ["--model", "absent", "seven.png"], ["--model", "seven.png", "seven.png"]],
)
def test_errors_are_one_line(edge, arguments):
    result = edge(*arguments)
    assert result.returncode == 1
    assert result.stderr.startswith(f"error: {arguments[len(arguments) // 2]}: ")
    assert result.stderr.count("\n") == 1
