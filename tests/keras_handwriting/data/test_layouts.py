"""Splits, EMNIST, TIFF and PDF pages, bad files, and the advice in errors."""

import os
import tracemalloc

import numpy as np
import pytest
from datafiles import HEADER, IMAGES, LABELS, ROWS, images, table, write
from pdfs import scans
from PIL import Image

from edge import InputError
from keras_handwriting.data import load
from keras_handwriting.data.input_kind import pixel_shape
from keras_handwriting.data.unreadable import readable

CLASSES = images("a/1.png", "b/2.png")
FLAT = images("train/1.png", "train/2.png", "test/1.png")
TRAIN = {"Train.csv": "filename,label\n1.png,a\n2.png,b\n"}


@pytest.mark.parametrize("scheme", [None, "folders"])
@pytest.mark.parametrize(
    ("files", "tested"),
    [
        (images("test/b/3.png"), ["b"]),
        (images("val/b/3.png"), ["b"]),
        (images("Test_Images/b_3.png"), ["b"]),
        (images("test/img_3.png", "test/scan_4.png"), None),
    ],
)
def test_a_split_beside_class_folders_is_never_a_class(tmp_path, files, tested, scheme):
    dataset = load(write(tmp_path / "train_data", CLASSES | files), labels=scheme)
    assert (dataset.train.labels, dataset.test.labels) == (["a", "b"], tested)


@pytest.mark.parametrize(
    "names", [("blood test", "cut", "valid"), ("car", "train"), ("train/exam", "train/test")]
)
def test_classes_named_like_splits(tmp_path, names):
    dataset = load(write(tmp_path, images(*(f"{name}/1.png" for name in names))))
    assert (dataset.train.labels, dataset.test) == ([n.rpartition("/")[2] for n in names], None)


@pytest.mark.parametrize(
    "files",
    [
        FLAT | TRAIN | {"Test.csv": "filename,label\n1.png,b\n"},
        FLAT | {"Train.csv": "id,label\n1,a\n2,b\n", "Test.csv": "id,label\n1,b\n"},
        FLAT | {"labels.csv": "file,label,split\n1.png,a,train\n2.png,b,train\n1.png,b,test\n"},
        FLAT
        | {
            "rec_gt_train.txt": "train/1.png\ta\ntrain/2.png\tb",
            "rec_gt_eval.txt": "test/1.png\tb",
        },
        images("train/images/1.png", "train/images/2.png", "test/images/1.png")
        | {
            "train/labels.json": '{"1.png": "a", "2.png": "b"}',
            "test/labels.json": '{"1.png": "b"}',
        },
        images("train/a/1.png", "train/b/2.png", "test/1.png")
        | {"Test.csv": "Path,ClassId\n1.png,b"},
    ],
)
def test_a_table_for_each_split(tmp_path, files):
    dataset = load(write(tmp_path, files))
    assert (dataset.train.labels, dataset.test.labels) == (["a", "b"], ["b"])
    assert dataset.test.names[0].startswith("test/")
    assert all(name.startswith("train/") for name in dataset.train.names)


def test_two_tables_given_as_data_and_test(tmp_path):
    write(tmp_path, FLAT | TRAIN | {"Test.csv": "filename,label\n1.png,b\n"})
    dataset = load(tmp_path / "Train.csv", tmp_path / "Test.csv")
    assert dataset.train.names + dataset.test.names == list(FLAT)


def test_a_missing_image_is_not_taken_from_the_other_split(tmp_path):
    with pytest.raises(InputError, match=r"line 2: no image 1\.png"):
        load(write(tmp_path, images("train/2.png", "test/1.png") | TRAIN))


@pytest.mark.parametrize(
    ("others", "count"),
    [("1.png 2.png", 3), ("a/1.png b/2.png", 3), ("train/1.png 2.png", 3), ("train/a/1.png", 1)],
)
def test_unlabelled_images_are_set_aside_only_by_a_whole_split(tmp_path, others, count):
    write(tmp_path, images("test/3.png", *others.split()))
    assert len(load(tmp_path, labels="none").held_out) == count


TWO = images("p_1.png", "q_2.png")
FIXED = {"labels.csv": "path,label\np_1.png,a\nq_2.png,b\n"}
# The files, the advice, and what following it changes: files, and arguments of `load`.
ADVICE = [
    (TWO | {"gt.xlsx": ""}, "into a labels.csv", FIXED, {}),
    (TWO | {"lines.txt": "p_1 ok 154 a\nq_2 ok 156 b\n"}, "into a labels.csv", FIXED, {}),
    (TWO | {"list.txt": "p_1.png a\nq_2.png b\n"}, "into a labels.csv", FIXED, {}),
    (
        TWO | {"p_1.txt": "a", "q_2.txt": "b"},
        r"NAME\.gt\.txt",
        {"p_1.gt.txt": "a", "q_2.gt.txt": "b"},
        {},
    ),
    (CLASSES | {"sizes.xlsx": ""}, "--labels folders", {}, {"labels": "folders"}),
    (
        CLASSES | {"m.csv": "file,size\na/1.png,1\nb/2.png,1"},
        "--labels folders",
        {},
        {"labels": "folders"},
    ),
    (
        TWO | {"labels.csv": "path,class,text\np_1.png,0,a\nq_2.png,1,b"},
        "columns class, text; name the right one",
        {"labels.csv": "path,class,label\np_1.png,0,a\nq_2.png,1,b"},
        {},
    ),
    (
        TWO | {"a.csv": FIXED["labels.csv"], "b.csv": "path,label\np_1.png,c"},
        "right one as --labels FILE",
        {},
        {"labels": "a.csv"},
    ),
    (
        images("i/p_1.png", "i/q_2.png") | {"labels.json": '{"p_1.png": "a", "q_2.png": "b"}'},
        "pass that file as --labels",
        {},
        {"data": "i", "labels": "labels.json"},
    ),
    (
        images("images/1.png", "images/2.png"),
        "pass --labels FILE",
        {"t.csv": "1.png,a\n2.png,b"},
        {"labels": "t.csv"},
    ),
    (
        images("x/1.png", "y/1.png") | {"labels.csv": "path,label\n1.png,a"},
        "write the whole path",
        {"labels.csv": "path,label\nx/1.png,a\ny/1.png,b"},
        {},
    ),
    (images("1/a_1.png", "1/b_2.png"), "--labels names", {}, {"labels": "names"}),
    (
        images("ann/a/1.png", "ann/b/1.png", "test/ann/a/2.png", "bo/a/1.png", "bo/b/1.png"),
        "--labels subfolders",
        {},
        {"labels": "subfolders"},
    ),
    (
        {"a.csv": table([["u", "v", *HEADER[1:]], *([n, "0", *ROWS[0][1:]] for n in "aab")])},
        "columns u, v; name",
        {"a.csv": table([["label", "v", *HEADER[1:]], *([n, "0", *ROWS[0][1:]] for n in "aab")])},
        {},
    ),
]


@pytest.mark.parametrize(("files", "advice", "changes", "arguments"), ADVICE)
def test_following_an_errors_advice_works(tmp_path, monkeypatch, files, advice, changes, arguments):
    monkeypatch.chdir(write(tmp_path / "set", files))
    with pytest.raises(InputError, match=advice):
        load(arguments.get("data", ".")).train.required_labels()
    write(tmp_path / "set", changes)
    assert set(load(**{"data": "."} | arguments).train.labels) == {"a", "b"}


def test_a_class_whose_name_is_not_utf_8_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not UTF-8"):
        load(write(tmp_path, images("a/1.png", os.fsdecode(b"\xe9/1.png"))))


@pytest.mark.parametrize(
    ("mapping", "first"),
    [
        ({}, "A"),
        (
            {
                "emnist-letters-mapping.txt": table(
                    [(f"{n + 1}", f"{97 + n}") for n in range(26)], " "
                )
            },
            "a",
        ),
    ],
)
def test_emnist_as_csv_is_upright_and_labelled_with_letters(tmp_path, mapping, first):
    rows = [
        [str(int(n) + 1), *map(str, one.T.ravel())] for n, one in zip(LABELS, IMAGES, strict=True)
    ]
    files = {f"emnist-letters-{split}.csv": table(rows) for split in ("train", "test")}
    dataset = load(write(tmp_path, files | mapping))
    for examples in (dataset.train, dataset.test, load(tmp_path / "emnist-letters-test.csv").train):
        np.testing.assert_array_equal(examples.images, IMAGES)
        assert examples.labels == [chr(ord(first) + int(label)) for label in LABELS]


def test_a_tiffs_pages_are_decoded_one_at_a_time(tmp_path):
    first, *others = (Image.new("L", (500, 500), level) for level in range(40))
    (tmp_path / "7").mkdir()
    first.save(tmp_path / "7/a.tif", save_all=True, append_images=others, compression="tiff_lzw")
    tracemalloc.start()
    train = load(tmp_path).train
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 500 * 500
    assert (len(train), train.name(39), train.picture(39).pixels[0, 0]) == (
        40,
        "7/a.tif (page 40)",
        39,
    )
    assert pixel_shape(train.take(range(3))) == (64, 64, 1)


@pytest.mark.filterwarnings("ignore")
def test_a_truncated_tiff_keeps_its_good_pages(tmp_path):
    first, *others = map(Image.fromarray, IMAGES)
    first.save(tmp_path / "a.tif", save_all=True, append_images=others)
    write(tmp_path, {"a.tif": (tmp_path / "a.tif").read_bytes()[:-300]})
    good, bad = readable(load(tmp_path).train)
    np.testing.assert_array_equal(good.images, IMAGES[:5])
    assert bad == [5]


def test_many_bad_files_stop_the_work(tmp_path):
    files = images(*(f"a/{n}.png" for n in range(6))) | {f"b/{n}.png": "" for n in range(4)}
    with pytest.raises(InputError, match="4 of 10 images cannot be read"):
        readable(load(write(tmp_path, files)).train)


SCANS = scans([Image.fromarray(image) for image in IMAGES[:2]])


@pytest.mark.parametrize(
    "files",
    [
        {"a/1.pdf": SCANS, "b/2.png": None},
        {"a/1.pdf": SCANS, "b/2.png": None, "paper.pdf": SCANS},
        {"1.pdf": SCANS, "b/2.png": None, "labels.csv": "path,label\n1.pdf,a\nb/2.png,b\n"},
    ],
)
def test_each_page_of_a_pdf_is_an_example(tmp_path, files):
    train = load(write(tmp_path, files)).train
    assert train.labels == ["a", "a", "b"]
    assert train.name(1).endswith("1.pdf (page 2)")
    np.testing.assert_array_equal(train.picture(1).pixels, IMAGES[1])


def test_unlabelled_pdfs_are_all_read_unless_beside_a_split(tmp_path):
    loose = write(tmp_path / "loose", {"a.pdf": SCANS, "old/b.pdf": SCANS})
    assert len(load(loose, labels="none").held_out) == 4
    split = write(tmp_path / "split", FLAT | {"paper.pdf": SCANS})
    assert load(split, labels="none").held_out.names == ["test/1.png"]


def test_papers_do_not_displace_pixel_data(tmp_path):
    files = {f"{n}.pdf": SCANS for n in range(3)} | {"train.csv": table([HEADER, *ROWS])}
    assert load(write(tmp_path, files)).train.labels == LABELS


def test_a_column_of_source_documents_does_not_name_the_images(tmp_path):
    files = CLASSES | {"labels.csv": "book,scan,label\nx.pdf,a/1.png,a\nx.pdf,b/2.png,b\n"}
    assert load(write(tmp_path, files)).train.names == ["a/1.png", "b/2.png"]
