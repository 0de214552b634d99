"""How a PDF's pages are rendered, and which files are refused."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from drawing import ink
from pdfs import pdf, scan_objects, scans
from PIL import Image, ImageOps

from edge import InputError, Recognizer
from edge.inputs import limits
from edge.inputs.images import decode, decode_page, holds_image, pages

PAGES = [ImageOps.invert(ink(digit, canvas=(203, 251))) for digit in "3457"]
BLANK = Image.new("L", (100, 100), 255)  # 48 points at 150 dpi, so 133 pixels at 200


def test_read_takes_the_first_page_of_a_path_or_bytes(tmp_path):
    (tmp_path / "é.pdf").write_bytes(b"Content-Type: application/pdf\n\n" + scans(PAGES))
    digits = Recognizer()
    assert digits.read(tmp_path / "é.pdf") == digits.read(scans(PAGES)) == digits.read(PAGES[0])


@pytest.mark.parametrize("dpi", [72, 96, 300, 600])
def test_a_scan_keeps_its_own_pixels(dpi):
    for picture, page in zip(pages(scans(PAGES, dpi=dpi)), PAGES, strict=True):
        np.testing.assert_array_equal(picture.pixels, page)


def test_no_size_of_scan_is_stretched_by_rounding():
    noise = [np.random.default_rng(0).integers(0, 255, (n, n), np.uint8) for n in range(20, 50)]
    for picture, page in zip(pages(scans([*map(Image.fromarray, noise)])), noise, strict=True):
        np.testing.assert_array_equal(picture.pixels, page)


def test_a_colour_scan_keeps_its_colours():
    file = io.BytesIO()
    Image.new("RGB", (60, 40), (200, 90, 20)).save(file, "PDF")
    pixels = decode(file.getvalue()).pixels
    assert pixels.shape == (40, 60, 3)
    np.testing.assert_allclose(pixels[20, 30], (200, 90, 20), atol=3)


def test_a_dithered_scan_gets_its_shades_back():
    dithered = Image.new("L", (200, 200), 150).convert("1")
    np.testing.assert_array_equal(
        decode(scans([dithered.convert("L")])).pixels, decode(dithered).pixels
    )


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_is_turned_as_it_says(degrees):
    content = scans([PAGES[0].rotate(degrees, expand=True)], page=f"/Rotate {degrees}")
    np.testing.assert_array_equal(decode(content).pixels, PAGES[0])


def test_a_scan_inside_a_scaled_group_keeps_its_pixels():
    objects = scan_objects([BLANK])
    group = "/Subtype /Form /BBox [0 0 96 96] /Resources <</XObject <</Inner 6 0 R>> >>"
    objects[3:] = [
        ("", b"0.5 0 0 0.5 0 0 cm /Scan Do"),
        (group, b"96 0 0 96 0 0 cm /Inner Do"),
        objects[4],
    ]
    assert decode(pdf(objects)).image.size == BLANK.size


@pytest.mark.parametrize(
    ("options", "side"),
    [
        ({"drawn": "0 0 m 9 9 l S"}, 133),
        ({"drawn": "0 0 m 9 9 l S", "dpi": 300}, 100),
        ({"drawn": "BT /F 9 Tf (seen) Tj ET"}, 133),
        ({"drawn": "BT /F 9 Tf 3 Tr (searchable) Tj ET"}, 100),
        ({"page": "/CropBox [0 0 24 24]"}, 50),
        ({"page": "/MediaBox [0 0 144 144]"}, 400),
        ({"page": "/MediaBox [0 0 14400 14400]"}, 3464),
    ],
)
def test_the_resolution_follows_what_is_on_the_page(options, side):
    assert decode(scans([BLANK], **options)).image.size == (side, side)


def test_a_very_fine_scan_is_reduced(monkeypatch):
    monkeypatch.setattr("edge.inputs.pdf._MOST_SCANNED_PIXELS", 2500)
    assert decode(scans([BLANK])).image.size == (50, 50)


def test_ink_annotations_are_shown():
    stroke = (
        "/Subtype /Ink /Rect [0 0 48 48] /C [0 0 0] /BS <</W 2>> /InkList [[14 38 34 38 21 10]]"
    )
    assert Recognizer().read(scans([BLANK], page=f"/Annots [<<{stroke}>>]")).text == "7"


def test_form_fields_are_shown_without_a_highlight():
    objects = scan_objects([BLANK], page="/Annots [6 0 R]")
    objects[0] += " /AcroForm <</Fields [6 0 R]>>"
    field = "/Type /Annot /Subtype /Widget /FT /Tx /T (age) /Rect [4 4 44 44] /F 4"
    picture = decode(pdf([*objects, f"{field} /V (7) /DA (/Helv 30 Tf 0 g)"]))
    assert picture.image.mode == "L"
    assert (picture.pixels.min(), np.median(picture.pixels)) == (0, 255)


def test_a_file_that_only_forbids_editing_is_read():
    np.testing.assert_array_equal(decode(scans(PAGES, password="")).pixels, PAGES[0])


def changed(number, old, new):
    """The scans, with one object's entries altered."""
    objects = scan_objects(PAGES)
    one = objects[number - 1]
    is_plain = isinstance(one, str)
    objects[number - 1] = one.replace(old, new) if is_plain else (one[0].replace(old, new), one[1])
    return pdf(objects)


REFUSED = {
    "encrypted PDF; save a copy without": scans(PAGES, password="secret"),
    "damaged PDF": scans(PAGES)[:900],
    "the PDF has no pages": scans([]),
    "more than the limit of 10,000 pages": changed(2, "/Count 4", "/Count 900000"),
    "larger than the limit of 250 megapixels": changed(5, "203 /Height 251", "20000 /Height 20000"),
    "an XFA form": changed(1, "/Pages", "/NeedsRendering true /AcroForm <</XFA []>> /Pages"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_is_one_line_that_names_the_file(tmp_path, cause):
    (tmp_path / "a.pdf").write_bytes(REFUSED[cause])
    errors = [str(one) for one in pages(tmp_path / "a.pdf") if isinstance(one, InputError)]
    with pytest.raises(InputError, match=rf"a\.pdf: {cause}[^\n]*$") as refusal:
        decode(tmp_path / "a.pdf")
    assert errors == [str(refusal.value)]


@pytest.mark.parametrize(
    "content",
    [changed(8, "FlateDecode", "DCTDecode"), changed(2, "6 0 R", "99 0 R")],
    ids=["scan", "page"],
)
def test_the_pages_after_a_damaged_one_are_read(content):
    _, bad, third, _ = pages(content, "a.pdf")
    assert str(bad).startswith("a.pdf (page 2): damaged PDF")
    np.testing.assert_array_equal(third.pixels, PAGES[2])


def test_a_page_that_would_not_fit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 1000)
    with pytest.raises(InputError, match="too large for the memory"):
        decode(scans([BLANK], page="/MediaBox [0 0 2000 2000]"))


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(InputError, match=r"edge\[documents\]: pip install pypdfium2"):
        decode(scans(PAGES))


def test_a_text_that_mentions_pdf_is_not_one():
    assert holds_image(scans(PAGES))
    assert not holds_image(b"A PDF starts with %PDF-1.7")


def test_threads_may_render_at_once():
    content = scans(PAGES, drawn="BT /F 9 Tf (shared font) Tj ET")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda n: decode_page(content, n % 4).image.tobytes(), range(40)))
    assert found == [page.image.tobytes() for page in pages(content)] * 10


def test_a_scan_whose_jpeg_breaks_off_is_refused():
    file = io.BytesIO()
    PAGES[0].save(file, "PDF")
    whole = file.getvalue()
    end = whole.rindex(b"\xff\xd9") + 2
    with pytest.raises(InputError, match="damaged PDF"):
        decode(whole[: end - 300] + bytes(300) + whole[end:])
