"""Images as people have them all give the same reading."""

import io
import struct
import zlib
from importlib.util import find_spec

import numpy as np
import pytest
from drawing import ink, photo
from PIL import Image, ImageOps

from edge import InputError, Recognizer

MASK = ink("7", canvas=(220, 180))
PHOTO = photo(MASK)
T = Image.Transpose


@pytest.fixture(scope="module")
def digits():
    return Recognizer("digits")


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_seven(reading, box=(65, 50, 135, 150), slack=10):
    assert (reading.text, reading.accepted) == ("7", True)
    assert np.abs(np.subtract(reading.box, box)).max() <= slack


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "BMP", "TIFF", "WEBP", "GIF"])
def test_formats_under_a_wrong_extension_and_a_non_ascii_path(digits, tmp_path, kind):
    path = tmp_path / "سبعة é.JPG"
    path.write_bytes(saved(PHOTO, kind))
    assert_seven(digits.read(path))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    list(
        enumerate(
            [
                None,
                T.FLIP_LEFT_RIGHT,
                T.ROTATE_180,
                T.FLIP_TOP_BOTTOM,
                T.TRANSPOSE,
                T.ROTATE_90,
                T.TRANSVERSE,
                T.ROTATE_270,
            ],
            1,
        )
    ),
)
def test_exif_orientations(digits, kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    image = PHOTO if stored is None else PHOTO.transpose(stored)
    assert_seven(digits.read(saved(image, kind, exif=exif)))


@pytest.mark.parametrize(
    ("mode", "kind"), [("L", "PNG"), ("P", "PNG"), ("CMYK", "JPEG"), ("RGBA", "PNG")]
)
def test_colour_modes(digits, mode, kind):
    assert_seven(digits.read(saved(PHOTO.convert(mode), kind)))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_one_and_sixteen_bits(digits, kind):
    assert_seven(digits.read(saved(ImageOps.invert(MASK).convert("1"), kind)))
    deep = Image.fromarray(np.asarray(PHOTO.convert("L")).astype(np.uint16) * 257)
    assert_seven(digits.read(saved(deep, kind)))


@pytest.mark.parametrize("colour", ["black", "white", "yellow"])
def test_ink_in_the_alpha_channel(digits, colour):
    canvas = Image.new("RGB", MASK.size, colour)
    canvas.putalpha(MASK)
    assert_seven(digits.read(saved(canvas, "PNG")))


def test_arrays(digits):
    grey = np.asarray(PHOTO.convert("L"))
    for array in (
        np.asarray(PHOTO),
        grey,
        grey[..., None],
        grey / 255,
        grey.astype(int),
        np.asarray(MASK) > 127,
    ):
        assert_seven(digits.read(array))
    with pytest.raises(InputError, match="height, width"):
        digits.read(np.zeros((3, 28, 28)))


@pytest.mark.parametrize("size", [60, 2000])
def test_a_hairline_on_a_large_canvas(digits, size):
    reading = digits.read(ImageOps.invert(ink("7", size, 1, (4000, 3000), (700, 500))))
    assert (reading.text, reading.accepted) == ("7", True)


def test_a_digit_in_a_corner(digits):
    mask = ink("7", 80, 6, (600, 500), (0, 12))
    for image in (mask, photo(mask, "plain")):
        assert_seven(digits.read(image), (12, 12, 68, 92))


def test_twelve_megapixels(digits):
    large = saved(PHOTO.resize((3960, 3240)), "JPEG")
    assert_seven(digits.read(large), (65 * 18, 50 * 18, 135 * 18, 150 * 18), slack=180)


def test_heic_is_read_or_the_extra_is_named(digits):
    if find_spec("pillow_heif"):
        import pillow_heif

        file = io.BytesIO()
        pillow_heif.from_pillow(PHOTO).save(file)
        assert_seven(digits.read(file.getvalue()))
    else:
        with pytest.raises(InputError, match=r"edge\[heic\]"):
            digits.read(b"\0\0\0\x18ftypheic" + bytes(100))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear reader", "not a JPEG"),
        (saved(PHOTO, "JPEG")[:2000], "damaged"),
        (saved(PHOTO, "PNG")[:2000], "damaged"),
    ],
    ids=["empty", "text", "jpeg", "png"],
)
def test_bad_files_are_named(digits, tmp_path, content, cause):
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.png: .*{cause}"):
        digits.read(tmp_path / "bad.png")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("side", "cause"), [(14_200, "damaged"), (16_000, "250 megapixels"), (90_000, "250 megapixels")]
)
def test_huge_images_are_refused_from_their_header(digits, side, cause):
    small = saved(Image.new("1", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    with pytest.raises(InputError, match=cause):
        digits.read(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])


def test_a_pale_hairline_on_a_large_canvas():
    canvas = ink("4", 1500, 1, (4000, 3000)).point(lambda level: 255 - level // 4)
    assert Recognizer().read(canvas).text == "4"


def test_a_dithered_photo():
    assert Recognizer().read(photo(ink("5", 200, 10), "plain").convert("1")).text == "5"
