import io

import openpyxl
import pytest
from drawing import python
from PIL import Image
from playwright.sync_api import expect
from sheets import MARKS, paper, photographed, table, written

import keras_handwriting as kh
from edge import Box, Reading, ReasonCode
from edge.outputs.exhibits import exhibits
from edge.outputs.review import reviewed
from edge.outputs.sheets import Block, Cell
from edge.outputs.spreadsheets import write_csv, write_xlsx


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    folder, sheet = tmp_path_factory.mktemp("review"), table(paper(), MARKS)
    written(sheet, "#", (540, 139))
    written(sheet, "#3", (350, 215))
    photographed(sheet).save(folder / "<b>marks.png")
    python(
        "-m",
        "edge",
        "--table",
        "<b>marks.png",
        "--review",
        "check.html",
        "--threshold",
        "0.5",
        cwd=folder,
    )
    return (folder / "check.html").as_uri()


def page_of(rows, path):
    with path.open("w", encoding="utf-8") as file:
        write_csv(
            reviewed(
                [Block("Table 1", rows, [Box(0, 0, 1, 2)][: len(rows) > 9], False)], file, "t"
            ),
            csv := io.StringIO(),
        )
    return csv.getvalue()


def saved(page, button, folder):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


@pytest.mark.parametrize("width", [390, 1280])
def test_cells_are_corrected_by_keyboard_and_the_corrections_train(page, review, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 844})
    page.goto(review)
    expect(page.locator("#status")).to_have_text("2 cells left to check.")
    expect(page.locator("#cells small").first).to_contain_text("<b>marks.png, row 1, column 3")
    expect(page.locator("#place")).to_be_visible()
    page.keyboard.type("007\n")
    page.reload()
    page.keyboard.type("absent\n")
    expect(page.locator("#status")).to_have_text("No doubtful cell is left.")
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    rows = list(openpyxl.load_workbook(saved(page, "#xlsx", tmp_path)).active.values)
    assert rows[:2] == [(17, 340, "007"), (5, "absent", 704)]
    assert kh.data.load(saved(page, "#numbers", tmp_path), lines=True).train.labels == ["007"]
    assert kh.data.load(saved(page, "#text", tmp_path), lines=True).train.labels == [
        "007",
        "absent",
    ]


def test_any_cell_can_be_chosen_on_the_sheet(page, review):
    page.goto(review)
    size = page.locator("#sheet img").bounding_box()
    page.tap("#sheet img", position={"x": 0.2 * size["width"], "y": 0.8 * size["height"]})
    expect(page.locator("#cells li")).to_have_count(12)
    expect(page.locator("input:focus")).to_have_value("750")
    page.keyboard.type("9")
    page.keyboard.press("Escape")
    expect(page.locator("input:focus")).to_have_value("750")


def test_downloads_hold_what_the_command_line_writes(page, tmp_path):
    texts = ["007", "1,000", "-3,50", ".5", "=1+1", '</script>"&', "é", "", "-"]
    rows = [
        [Cell(Reading(text, 0.5, reason), "cell") for text in texts] + [1]
        for reason in (None, "why")
    ]
    csv = page_of(rows, tmp_path / "check.html")
    write_xlsx([Block("Table 1", rows, (), False)], tmp_path / "own.xlsx", False)
    page.goto((tmp_path / "check.html").as_uri())
    assert saved(page, "#csv", tmp_path).read_text("utf-8-sig") == csv

    def described(path):
        cells = (cell for row in openpyxl.load_workbook(path)["Table 1"].rows for cell in row)
        return [
            (cell.value, cell.data_type, cell.value and cell.number_format, cell.fill.fgColor.rgb)
            for cell in cells
        ]

    assert described(saved(page, "#xlsx", tmp_path)) == described(tmp_path / "own.xlsx")


def test_ten_thousand_cells_are_shown_a_few_at_a_time_least_sure_first(page, tmp_path):
    (exhibit,) = exhibits(
        Image.fromarray(table(paper(), MARKS)), [(Box(120, 120, 310, 196), [], True)]
    )
    readings = (
        Reading(str(index), 1 - index / 10_000).refused(ReasonCode.LOW_CONFIDENCE)
        for index in range(10_000)
    )
    page_of([[Cell(reading, "cell", exhibit)] for reading in readings], tmp_path / "check.html")
    page.goto((tmp_path / "check.html").as_uri())
    assert int(page.locator("input:focus").input_value()) > 9990
    page.keyboard.type("\n" * 45)
    expect(page.locator("#status")).to_have_text("9,955 cells left to check.")
    expect(page.locator("#cells li")).to_have_count(40)
    expect(page.locator("#range")).to_have_text("41 to 80 of 10,000")
