import re

import cv2
import matplotlib
import numpy as np
import pytest
from drawing import mnist
from PIL import Image
from sheets import photographed

import keras_handwriting as kh
from edge import InputError, Recognizer
from edge.inputs.images import pages
from keras_handwriting.data.sheets.pages import COLUMNS, SheetPage
from keras_handwriting.data.sheets.printing import labels_in, write_sheet

LETTERS = "αβγδεζηθικλμ"  # one more than a page holds; the digit n stands for the nth
PAGES = [SheetPage("a4", 1, 2, tuple(LETTERS[:11])), SheetPage("a4", 2, 2, tuple(LETTERS[11:]))]


def digit_of(label):
    return LETTERS.index(label) % 10


def filled(blank, page, first):
    """Four boxes of each row are filled, and in the first page two of them are cancelled."""
    sheet, (images, digits) = np.array(blank.image.convert("L")), mnist()
    for index, box in enumerate(page.boxes):
        row, column = divmod(index, COLUMNS)
        if column < 4:
            digit = images[digits == digit_of(page.labels[row])][first + column]
            area = sheet[box.top + 13 : box.top + 113, box.left + 13 : box.left + 113]
            area[:] = 255 - 0.8 * cv2.erode(cv2.resize(digit, (100, 100)), np.ones((4, 4)))
    if page.number == 1:
        left, top, right, bottom = page.boxes[2 * COLUMNS].grown(-8, sheet.shape[::-1])
        cv2.line(sheet, (left, top), (right, bottom), 60, 4)
        cv2.line(sheet, (right, top), (left, bottom), 60, 4)
        zigzag = [(20 + 6 * turn, 25 + 75 * (turn % 2)) for turn in range(15)]
        cv2.polylines(sheet, [np.add(zigzag, page.boxes[5 * COLUMNS + 1][:2])], False, 60, 3)
    return sheet


def test_photos_of_sheets_are_labelled_examples_by_writer(command, tmp_path, messages):
    assert command("sheet", " ".join(LETTERS))[0] == 0
    (photos := tmp_path / "photos").mkdir()
    blanks = list(pages(tmp_path / "sheet.pdf"))
    for writer, degrees in enumerate((5, 100)):
        for blank, page in zip(blanks, PAGES, strict=True):
            photo = photographed(filled(blank, page, 4 * writer), degrees)
            photo.resize((2300, 2300)).save(photos / f"IMG_{writer}{page.number}.jpg")
    Image.new("L", (900, 900), 200).save(photos / "IMG_99.jpg")

    examples = kh.data.load(photos).train
    assert re.search(r"Boxes left out: 1\d\d empty, .*4 struck out", messages.text)
    assert "left out 1 pages whose code or boxes were not found: IMG_99.jpg" in messages.text
    assert examples.writers == ["IMG_01.jpg"] * 46 + ["IMG_11.jpg"] * 46
    assert "IMG_01.jpg, row 3, box 1" not in examples.names
    assert not [name for name in examples.names if int(name[-1]) > 4]  # the empty boxes
    digits = Recognizer("digits")
    read = [digits.read(image).text for image in examples.images]
    assert np.mean(np.array(read) == [str(digit_of(label)) for label in examples.labels]) > 0.95


def test_a_scan_as_one_pdf_is_enough_and_short_lists_fill_the_page(tmp_path):
    write_sheet(list("αβγδ"), tmp_path / "sheet.pdf", "letter")
    (blank,) = pages(tmp_path / "sheet.pdf")
    with pytest.raises(InputError, match="no box is filled in"):
        kh.data.load(tmp_path / "sheet.pdf")
    page = SheetPage("letter", 2, 2, tuple("αβγδ" * 2))
    Image.fromarray(filled(blank, page, 0)).save(tmp_path / "scan.pdf")
    assert kh.data.load(tmp_path / "scan.pdf").train.labels == [
        one for one in page.labels for _ in range(4)
    ]


def test_the_code_of_printed_sheets_keeps_its_meaning():
    page = SheetPage.from_code('KH1["a4",1,1,4,"क्ष","\\""]')
    assert page == SheetPage("a4", 1, 1, ("क्ष", '"') * 2)
    assert (page.boxes[0], page.boxes[-1]) == ((252, 440, 378, 566), (1388, 866, 1514, 992))
    for other in ("https://example.org", "KH1[", 'KH1["a4",1,1,99,"a"]', 'KH1["a4",1,1,2,3]'):
        assert SheetPage.from_code(other) is None


@pytest.mark.parametrize("text", ["é b ,", "e\u0301  b\t, b"])
def test_labels_are_read_as_people_type_or_save_them(tmp_path, text):
    (tmp_path / "labels.txt").write_text(text.replace(" ", "\r\n"), "utf-16")
    assert labels_in(text) == labels_in(str(tmp_path / "labels.txt")) == ["é", "b", ","]
    assert labels_in("a, b, c") == labels_in("a,b,c") == ["a", "b", "c"]


def test_a_label_that_the_font_lacks_is_named(command, tmp_path):
    font = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSerif.ttf"
    status, _, errors = command("sheet", "a ক b", "--font", font)
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert "DejaVuSerif.ttf: lacks 'ক'; pass a font" in errors
