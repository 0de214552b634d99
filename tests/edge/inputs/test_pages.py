"""TIFF files of several pages, faxes, and images that are too large."""

import io
from contextlib import ExitStack, closing

import numpy as np
import pytest
from drawing import ink, python
from PIL import Image, ImageOps, TiffImagePlugin

from edge import Box, InputError, Recognizer
from edge.cli.batch import ImageFiles, pages_of
from edge.inputs import limits
from edge.inputs.images import PageCursor, decode, page_areas, pages

PAGES = [ImageOps.invert(ink(digit)) for digit in "3457"]


def tiff(*frames):
    """Each frame is an image and its options."""
    file = io.BytesIO()
    with TiffImagePlugin.AppendingTiffWriter(file) as writer:
        for image, options in frames:
            image.save(writer, "TIFF", **options)
            writer.newFrame()
    return file.getvalue()


def texts(path):
    with closing(ImageFiles(Recognizer(), None, None)) as reader:
        results = list(map(reader, pages_of([str(path)], ExitStack())))
    return [one.reading.text if one.reading else one.error for one in results]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_truncated_tiff_keeps_its_good_pages(tmp_path, compression):
    frames = [(page, {"compression": compression}) for page in PAGES]
    content = tiff(*frames)[: len(tiff(*frames[:2])) + 400]
    (tmp_path / "cut.tif").write_bytes(content)
    found = texts(tmp_path / "cut.tif")
    assert found[:2] == ["3", "4"]
    assert "cut.tif (page 3): damaged" in found[2]
    assert len(page_areas(content)) == len(found)


def test_the_pages_after_a_damaged_one_are_read(tmp_path):
    content = bytearray(tiff(*[(page, {"compression": "tiff_adobe_deflate"}) for page in PAGES]))
    second = Image.open(io.BytesIO(content))
    second.seek(1)
    start = second.tag_v2[273][0]
    content[start : start + 20] = bytes(20)
    (tmp_path / "a.tif").write_bytes(content)
    first, bad, *rest = texts(tmp_path / "a.tif")
    assert (first, "(page 2): damaged" in bad, rest) == ("3", True, ["5", "7"])


def test_a_cursor_skips_pages_and_goes_back():
    content = tiff(*[(page, {}) for page in PAGES])
    with closing(PageCursor()) as cursor:
        for index in (1, 3, 3, 0, 2):
            np.testing.assert_array_equal(cursor.page(content, index, "a").pixels, PAGES[index])
        assert str(cursor.page(content, 4, "a")) == "a: has no page 5"


@pytest.mark.parametrize("tags", [{254: 1}, {255: 2}, {254: 4}])
def test_thumbnails_and_masks_are_not_pages(tags):
    thumbnail, page = (PAGES[0].reduce(4), {"tiffinfo": tags}), (PAGES[0], {"tiffinfo": {254: 2}})
    content = tiff(thumbnail, page, thumbnail, page)
    assert [one.image.size for one in pages(content)] == [PAGES[0].size] * 2
    assert decode(content).image.size == PAGES[0].size
    assert len(list(pages(tiff(thumbnail)))) == 1


@pytest.mark.parametrize(
    ("kind", "dpi", "orientation", "size"),
    [
        ("TIFF", (204, 98), 1, (204, 204)),
        ("TIFF", (204, 98), 6, (204, 204)),
        ("PNG", (204, 98), 1, (204, 204)),
        ("TIFF", (204, 196), 1, (204, 98)),
        ("TIFF", (300, 1), 1, (204, 98)),
    ],
)
def test_a_fax_gets_square_pixels(kind, dpi, orientation, size):
    file = io.BytesIO()
    Image.new("1", (204, 98)).save(file, kind, dpi=dpi, tiffinfo={274: orientation})
    assert decode(file.getvalue()).image.size == size


def test_importing_leaves_pillows_limit_alone(tmp_path):
    script = "from PIL import Image as I; a = I.MAX_IMAGE_PIXELS; import edge.cli.command; "
    assert python("-c", script + "print(a == I.MAX_IMAGE_PIXELS)", cwd=tmp_path).stdout == "True\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_images_above_pillows_limit_are_read_and_cropped(monkeypatch, kind):
    file = io.BytesIO()
    PAGES[3].save(file, kind)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    picture = decode(file.getvalue())
    part = picture.cropped(Box(5, 10, 150, 160))
    np.testing.assert_array_equal(part.pixels, picture.pixels[10:160, 5:150])
    assert Image.MAX_IMAGE_PIXELS == 1000


def test_an_image_that_would_not_fit_is_refused_before_it_is_decoded(monkeypatch):
    assert limits.free_memory() > 10**7
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 1000)
    with pytest.raises(InputError, match="too large for the memory"):
        decode(tiff((PAGES[0], {})))


def test_running_out_of_memory_costs_one_page(tmp_path, monkeypatch):
    examine = Recognizer.examine

    def frugal(self, picture, crop):
        if picture.image.width > 300:
            raise MemoryError
        return examine(self, picture, crop)

    monkeypatch.setattr(Recognizer, "examine", frugal)
    (tmp_path / "a.tif").write_bytes(tiff((PAGES[0].resize((400, 400)), {}), (PAGES[1], {})))
    assert texts(tmp_path / "a.tif") == [f"{tmp_path / 'a.tif'}: {limits.OUT_OF_MEMORY}", "4"]
