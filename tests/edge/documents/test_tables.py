import cv2
import numpy as np
import pytest
from sheets import MARKS, paper, photographed, printed, table, written

from edge import InputError, read_tables


def texts(found):
    return [[cell.text for cell in row] for row in found.rows]


@pytest.mark.parametrize("degrees", [0, 12, -30, 95, 184, 268])
def test_a_photo_gives_the_table_whichever_way_up(degrees):
    (found,) = read_tables(photographed(table(paper(), MARKS), degrees))
    assert texts(found) == MARKS
    cells = [cell for row in found.rows for cell in row]
    assert all(cell.accepted for cell in cells if not cell.text)
    assert sum(cell.accepted for cell in cells) >= len(cells) - 2


def test_boxes_are_the_cells_in_the_photo_also_with_a_crop():
    (found,) = read_tables(table(paper(), MARKS), crop=(60, 70, 900, 600))
    assert np.allclose(found.rows[1][2].box, (500, 196, 690, 272), atol=3)
    assert np.allclose(found.box, (120, 120, 690, 424), atol=3)


def test_several_tables_come_in_reading_order():
    sheet = table(paper(1400, 1000), MARKS[:2], (760, 100))
    table(table(sheet, MARKS[2:], (100, 110)), MARKS, (100, 500))
    assert list(map(texts, read_tables(photographed(sheet)))) == [MARKS[2:], MARKS[:2], MARKS]


def test_rows_without_rules_are_found():
    rows = [["1", "3", "4"], *MARKS, ["30", "71", "5"]]
    (found,) = read_tables(photographed(table(paper(), rows, unruled=range(2, 6))))
    assert texts(found) == rows


def test_a_broken_rule_moves_no_value_and_a_merged_cell_is_one():
    sheet = table(paper(), [["", "", "3"], *MARKS])
    sheet[123:194, 305:315] = sheet[275:346, 495:505] = sheet[345:351, 320:490] = 255
    written(sheet, "3457", (250, 139))
    (found,) = read_tables(photographed(sheet))
    assert texts(found) == [["3457", "", "3"], *MARKS]
    assert found.merged == ((0, 0, 2, 1),)


def test_a_light_heading_on_a_dark_band_is_a_row():
    sheet = table(paper(), [["3", "4", "5"], *MARKS])
    sheet[122:195, 122:689] = 285 - sheet[122:195, 122:689].astype(int).clip(30)
    assert texts(read_tables(photographed(sheet))[0]) == [["3", "4", "5"], *MARKS]


def test_a_notebooks_ruling_makes_no_rows_and_fills_no_cell():
    sheet = paper()
    sheet[25::31] = sheet[:, 11::31] = 205
    (found,) = read_tables(photographed(table(sheet, MARKS)))
    assert texts(found) == MARKS
    assert found.rows[0][2].accepted


def test_a_frame_close_around_a_table_adds_no_row():
    sheet = table(paper(), MARKS, (120, 200))
    cv2.rectangle(sheet, (108, 90), (702, 620), 40, 2)
    assert texts(read_tables(sheet)[0]) == MARKS


def test_a_small_table_on_a_large_page_is_found():
    sheet = table(paper(4000, 3000), MARKS, cell=(150, 70))
    assert texts(read_tables(sheet)[0]) == MARKS


def test_a_table_without_borders_keeps_its_outer_cells():
    sheet = table(paper(), MARKS, unruled=(0, 4))
    sheet[:, 117:124] = sheet[:, 687:694] = 255
    assert texts(read_tables(photographed(sheet))[0]) == MARKS


def test_writing_over_a_border_stays_with_its_cell():
    sheet = table(paper(), [["", "", "3"], ["", "", "4"], *MARKS])
    written(sheet, "34570", (188, 139))
    written(sheet, "57", (350, 243))
    (found,) = read_tables(sheet)
    assert texts(found)[:2] == [["34570", "", "3"], ["", "57", "4"]]
    assert [cell.reason_code for cell in found.rows[0][:2]] == ["crosses_border"] * 2


def faint(sheet):
    written(sheet, "45", (540, 139), darkness=0.06)


def stroke(sheet):
    cv2.line(sheet, (575, 182), (620, 135), 60, 3, cv2.LINE_AA)


def blot(sheet):
    cv2.ellipse(sheet, (595, 158), (45, 22), 0, 0, 360, 30, -1)


def finger(sheet):
    cv2.rectangle(sheet, (505, 0), (720, 190), 130, -1)


@pytest.mark.parametrize("mark", [faint, stroke, blot, finger])
def test_a_marked_cell_is_not_accepted_as_empty_or_as_a_one(mark):
    mark(sheet := table(paper(), MARKS))
    cell = read_tables(photographed(sheet))[0].rows[0][2]
    assert not cell.accepted or (mark is faint and cell.text == "45")


def test_cells_cut_by_the_frame_are_not_accepted():
    (found,) = read_tables(table(paper(), MARKS)[:, :570])
    assert [row[1].text for row in found.rows] == [row[1] for row in MARKS]
    assert {row[2].reason_code for row in found.rows} == {"cut_off"}


def test_a_model_of_characters_reads_cells_too():
    rows = [["3", "7"], ["", "4"], ["5", "0"]]
    assert texts(read_tables(table(paper(), rows, cell=(110, 76)), "digits")[0]) == rows


@pytest.mark.parametrize(
    "pixels",
    [
        paper(),
        paper(1, 1),
        paper(3000, 2),
        np.random.RandomState(0).randint(0, 255, (500, 700), np.uint8),
    ],
)
def test_no_table_is_an_error(pixels):
    with pytest.raises(InputError, match="image: no table found"):
        read_tables(pixels)


def test_a_small_bold_digit_is_no_speck_of_dust():
    sheet = table(paper(), MARKS)
    printed(sheet, "8", (580, 165), scale=0.6)
    cell = read_tables(sheet)[0].rows[0][2]
    assert cell.text == "8" or not cell.accepted
