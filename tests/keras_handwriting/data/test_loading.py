"""Data in the forms that people have it."""

import gzip
import hashlib
import io
import shutil
import tarfile
import zipfile

import numpy as np
import pytest
from datafiles import HEADER, IMAGES, LABELS, ROWS, assert_digits, idx, images, table, write
from drawing import ink, photo
from PIL import Image

from edge import InputError
from keras_handwriting.data import load, named
from keras_handwriting.data.formats import ahcd, tree
from keras_handwriting.data.input_kind import input_kind
from keras_handwriting.data.splits import split_validation


@pytest.mark.parametrize("packing", [None, "zip", "gztar", "xztar"])
def test_class_folders_with_splits_nesting_and_litter(tmp_path, packing):
    files = images(
        "x/Train/10/a.png",
        "x/Train/9/deep/b.PNG",
        "x/Train/07/c.jpg",
        "x/Train/ب/d.png",
        "x/test/9/e.png",
    )
    path = write(tmp_path / "data", files | {"__MACOSX/x/._a.png": "", "x/Train/.DS_Store": ""})
    dataset = load(shutil.make_archive(tmp_path / "data", packing, path) if packing else path)
    assert (dataset.name, dataset.train.labels, dataset.test.labels) == (
        "data",
        ["07", "9", "10", "ب"],
        ["9"],
    )
    np.testing.assert_array_equal(dataset.test.picture(0).image, IMAGES[0])


@pytest.mark.parametrize(
    "text",
    [
        "path,label,writer\nw/a.png,007,ann\nb.png,NA,bo\n",
        "\ufeffMy letters;;\r\n;;\r\nWriter;Path;LABEL\r\nann;w\\a.png;007\r\n\r\nbo;./b.png; NA "
        "\r\n;;\r\n",
    ],
)
def test_a_table_of_labels(tmp_path, text):
    train = load(write(tmp_path, images("w/a.png", "b.png") | {"labels.csv": text})).train
    assert (train.names, train.labels, train.writers) == (
        ["w/a.png", "b.png"],
        ["007", "NA"],
        ["ann", "bo"],
    )


def test_labels_in_names_and_renaming(tmp_path):
    write(
        tmp_path, images("d/8_image2.jpg", "d/id_1_label_12.png") | {"names.csv": "old;new\n12;س\n"}
    )
    assert load(tmp_path / "d", rename=tmp_path / "names.csv").train.labels == ["8", "س"]


@pytest.mark.parametrize(
    ("pattern", "option"),
    [("{writer}/{label}/1.png", "subfolders"), ("{writer}/{label}_1.png", "names")],
)
def test_an_ambiguous_layout_names_the_option_that_settles_it(tmp_path, pattern, option):
    write(
        tmp_path, images(*(pattern.format(writer=w, label=n) for w in ("ann", "bo") for n in "01"))
    )
    with pytest.raises(InputError, match=f"--labels {option}"):
        load(tmp_path)
    train = load(tmp_path, labels=option).train
    assert (train.labels, train.writers) == (list("0101"), ["ann", "ann", "bo", "bo"])
    assert load(tmp_path, labels="folders").train.labels == ["ann", "ann", "bo", "bo"]


UNIT = [[row[0], *(f"{int(cell) / 255:.6f}" for cell in row[1:])] for row in ROWS]
CSV_FORMS = {
    "kaggle": table([HEADER, *ROWS]),
    "no header": table(ROWS),
    "label last": table([[*row[1:], row[0]] for row in ROWS]),
    "spreadsheet": "\ufeff"
    + table(
        [
            ["Digits", *[""] * 784],
            [],
            [name.upper() for name in HEADER],
            *ROWS[:2],
            [""] * 785,
            *ROWS[2:],
        ],
        ";",
        "\r\n",
    ),
    "utf-16": table([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "spaces": table(ROWS, " "),
    "savetxt": table(
        [["#", *HEADER], *([f"{int(cell):.18e}" for cell in row] for row in ROWS)], " "
    ),
    "pixels in one column": table(
        [["digit", "pixels"], *([row[0], " ".join(row[1:])] for row in ROWS)]
    ),
    "an extra column": table([[*HEADER, "note"], [*ROWS[0], "café"], *ROWS[1:]]).encode("cp1252"),
    "an id and an unusual name": table(
        [["row", "ziffer", *HEADER[1:]], *([str(n), *row] for n, row in enumerate(ROWS))]
    ),
    "ids without a header": table([str(n), *row] for n, row in enumerate(ROWS)),
    "unit scale": table([HEADER, *UNIT]),
    "decimal commas": table([HEADER, *UNIT], ";").replace(".", ","),
    "pandas index": table([["", *HEADER], *([str(n), *row] for n, row in enumerate(ROWS))]),
    "numbered columns": table([list(map(str, range(785))), *ROWS]),
    "columns sorted by name": table(zip(*sorted(zip(HEADER, *ROWS, strict=True)), strict=True)),
    "quoted": table([[f'"{cell}"' for cell in row] for row in [HEADER, *ROWS]]),
}


@pytest.mark.parametrize("form", CSV_FORMS)
def test_pixel_csv(tmp_path, form):
    assert_digits(load(write(tmp_path, {"train.csv": CSV_FORMS[form]}) / "train.csv").train)


def test_a_pair_of_csv_files(tmp_path):
    write(
        tmp_path,
        {
            "train_images.csv": table(row[1:] for row in ROWS),
            "train_labels.csv": "Label\n" + "\n".join(LABELS),
        },
    )
    assert_digits(load(tmp_path).train)
    assert_digits(load(tmp_path / "train_images.csv").train)


def test_labels_with_ids_are_matched_by_id(tmp_path):
    rows = list(enumerate(ROWS))
    files = {
        "X_train.csv": table([["id", *HEADER[1:]], *([str(n), *row[1:]] for n, row in rows)]),
        "y_train.csv": table([["id", "label"], *([str(n), row[0]] for n, row in rows[::-1])]),
    }
    assert_digits(load(write(tmp_path, files)).train)


@pytest.mark.parametrize(
    "names", [("train/data.csv", "test/data.csv"), ("train_labeled.csv", "test.csv")]
)
def test_the_test_table_stays_out_of_training(tmp_path, names):
    dataset = load(write(tmp_path, {names[0]: table(ROWS), names[1]: table(ROWS[:2])}))
    assert (len(dataset.train), len(dataset.test)) == (6, 2)


@pytest.mark.parametrize(
    "files",
    [
        images("training_set/a/1.png", "val/b/2.png", "test_set/a/3.png"),
        images("1.png", "2.png", "3.png")
        | {"labels.csv": "path,label,split\n1.png,a,train\n2.png,b,train\n3.png,a,test"},
        images("TrainImages/a/1.png", "TrainImages/b/2.png", "TestImages/a/3.png"),
        images("a/train/1.png", "b/train/2.png", "a/test/3.png"),
        images("train/a/1.png", "train/b/2.png", "val/a/3.png"),
        images("1.png", "2.png", "3.png")
        | {"labels.csv": "path,label,split\n1.png,a,\n2.png,b,\n3.png,a,Test\n"},
        images("1.png", "2.png", "test/3.png")
        | {"labels.csv": "path,label\n1.png,a\n2.png,b\ntest/3.png,a\n"},
    ],
)
def test_test_images_stay_out_of_training(tmp_path, files):
    dataset = load(write(tmp_path, files))
    assert (dataset.train.labels, dataset.test.labels) == (["a", "b"], ["a"])


def test_one_class_folder_and_every_page_of_a_tiff(tmp_path):
    write(tmp_path, images("7/0_ann.png"))
    ink("7").save(tmp_path / "7/scan.tif", save_all=True, append_images=[ink("7")])
    assert load(tmp_path).train.labels == ["7"] * 3


def test_idx_files_pair_up_within_their_folder(tmp_path):
    for split, labels in (("test", np.zeros(6)), ("train", np.array(LABELS, int))):
        pixels = IMAGES if split == "train" else IMAGES[::-1]
        write(
            tmp_path / split, {"images-idx3-ubyte": idx(pixels), "labels-idx1-ubyte": idx(labels)}
        )
    assert_digits(load(tmp_path).train)


def test_ahcd_is_upright_and_labelled_with_letters(tmp_path):
    upright = np.pad(IMAGES[:2], ((0, 0), (2, 2), (2, 2)))
    rows = table([list(map(str, image.T.ravel())) for image in upright])
    with zipfile.ZipFile(tmp_path / ahcd.ZIP_NAME, "w") as archive:
        for split in ("Train", "Test"):
            archive.writestr(f"csv{split}Images 2x1024.csv", rows)
            archive.writestr(f"csv{split}Label 2x1.csv", "1\n28\n")
    dataset = load(write(tmp_path, {"Test Images.zip": ""}))
    np.testing.assert_array_equal(dataset.test.images, upright)
    assert dataset.train.labels == ["ا", "ي"]


def test_idx_and_emnist(tmp_path):
    labels = idx(np.array(LABELS, int))
    write(
        tmp_path,
        {
            "m/train-images.idx3-ubyte": idx(IMAGES),
            "m/train-labels-idx1-ubyte.gz": gzip.compress(labels),
        },
    )
    assert_digits(load(tmp_path / "m").train)
    emnist = {
        "emnist-x-train-images-idx3-ubyte": idx(IMAGES.swapaxes(1, 2)),
        "emnist-x-train-labels-idx1-ubyte": idx(np.array(LABELS, int) + 1),
        "emnist-x-mapping.txt": "".join(f"{digit + 1} {48 + digit}\n" for digit in range(10)),
    }
    assert_digits(load(write(tmp_path / "e", emnist)).train)


def test_arrays_and_npz(tmp_path):
    assert_digits(load((IMAGES.reshape(6, -1) / 255, np.eye(10)[np.array(LABELS, int)])).train)
    np.savez(
        tmp_path / "d.npz",
        x_train=IMAGES[:2],
        y_train=[0, 1],
        x_test=IMAGES,
        y_test=np.array(LABELS, float),
    )
    assert_digits(load(tmp_path / "d.npz").test)
    np.savez(tmp_path / "pickle.npz", x=np.array([{}]), y=[1])
    with pytest.raises(InputError, match="plain number and string arrays"):
        load(tmp_path / "pickle.npz")


def test_cifar_batches(tmp_path):
    record = bytes([3]) + bytes([10] * 1024 + [20] * 1024 + [30] * 1024)
    test = load(
        write(tmp_path, {"c/data_batch_1.bin": record * 2, "c/test_batch.bin": record})
    ).test
    assert (test.labels, test.images[0, 5, 7].tolist()) == (["cat"], [10, 20, 30])


BAD = {
    r"line 3: has 784 values": {"d.csv": table([HEADER, ROWS[0], ROWS[1][:-1], ROWS[2]])},
    r"line 1: has 786 values": {"d.csv": table([[*ROWS[0], "0"], *ROWS])},
    r"line 4, column 6: the pixel 'x'": {
        "d.csv": table([HEADER, ROWS[0], [], [*ROWS[1][:5], "x", *ROWS[1][6:]]])
    },
    r"line 2: the label is empty": {"d.csv": table([HEADER, ["", *ROWS[0][1:]]])},
    r"labels\.csv, line 3: no image b\.png": images("a.png")
    | {"labels.csv": "path,label\na.png,1\nb.png,2"},
    r"loose\.png has no label": images("a/1.png", "b/1.png", "loose.png"),
    r"idx3-ubyte: truncated": {"train-images-idx3-ubyte": idx(IMAGES)[:-9]},
    r"idx3-ubyte\.gz: damaged": {"train-images-idx3-ubyte.gz": gzip.compress(idx(IMAGES))[:-99]},
    r"6 images but 5 labels": {
        "a-images-idx3-ubyte": idx(IMAGES),
        "a-labels-idx1-ubyte": idx(np.zeros(5)),
    },
    r"a\.csv, b\.csv; pass one": {"a.csv": table(ROWS), "b.csv": table(ROWS)},
    r"d\.zip: damaged": {"d.zip": "no zip"},
    r"is a pickle": {"data_batch_1": ""},
    r"holds no images": {"notes.txt": ""},
}


@pytest.mark.parametrize("message", BAD)
def test_bad_data_is_named_with_its_cause(tmp_path, message):
    with pytest.raises(InputError, match=message):
        load(write(tmp_path, BAD[message]))


def test_an_archive_past_the_limit_is_refused_from_its_headers(tmp_path):
    member = tarfile.TarInfo("a/huge.png")
    member.size = tree.MAX_BYTES + 1
    (tmp_path / "bomb.tar.gz").write_bytes(gzip.compress(member.tobuf()))
    with pytest.raises(InputError, match="limit of 2 GB"):
        load(tmp_path / "bomb.tar.gz")


def test_downloads_are_checked_cached_and_explained(tmp_path, monkeypatch):
    import keras.src.backend.config

    monkeypatch.setattr(keras.src.backend.config, "_KERAS_DIR", str(tmp_path))
    content, source = io.BytesIO(), tmp_path / "server.npz"
    np.savez(content, x=IMAGES, y=LABELS)
    download = named.Download(
        "d.npz", source.as_uri(), hashlib.sha256(content.getvalue()).hexdigest()
    )
    monkeypatch.setitem(named.DOWNLOADS, "mnist", download)
    with pytest.raises(InputError, match=r"Get file://.*server\.npz and pass it as --data"):
        load("mnist")
    source.write_bytes(b"something else")
    with pytest.raises(InputError, match="corrupted"):
        load("mnist")
    source.write_bytes(content.getvalue())
    load("mnist")
    source.unlink()
    assert_digits(load("mnist").train)


def test_validation_takes_whole_writers_or_else_every_class():
    labels, writers = list("abc") * 400, [str(index // 60) for index in range(1200)]
    train, held = split_validation(labels, writers, 0.1, 0)
    assert sorted(train + held) == list(range(1200))
    assert len(held) == 120
    assert not {writers[index] for index in train} & {writers[index] for index in held}
    train, held = split_validation(list("aabbbb"), ["one writer"] * 6, 0.05, 0)
    assert ["aabbbb"[index] for index in held] == ["a", "b"]


def test_both_of_two_writers_are_trained_on():
    writers = ["first"] * 60 + ["second"] * 60
    train, held = split_validation(list("abc") * 40, writers, 0.05, 0)
    assert {writers[index] for index in train} == {"first", "second"}
    assert len(held) == 12


def test_the_data_decides_the_input_kind():
    rng = np.random.default_rng(0)
    scenery = [
        np.asarray(Image.fromarray(rng.integers(0, 256, (6, 6, 3), np.uint8)).resize((32, 32)))
        for _ in range(5)
    ]
    photos = [np.asarray(photo(ink(digit), "squared")) for digit in "01345"]
    kinds = [input_kind(load((pictures, None)).train) for pictures in (IMAGES, photos, scenery)]
    assert kinds == ["ink", "ink", "pixels"]


def test_a_test_folder_inside_the_data_is_taken_out_of_it(tmp_path):
    write(tmp_path, images("ann/a/1.png", "ann/b/2.png", "bob/a/3.png", "bob/b/4.png"))
    dataset = load(tmp_path, tmp_path / "bob", "subfolders")
    assert dataset.train.names == ["ann/a/1.png", "ann/b/2.png"]
    with pytest.raises(InputError, match="also the training data"):
        load(tmp_path / "bob", tmp_path / "bob")


def test_a_flat_test_folder_has_no_labels(tmp_path):
    write(tmp_path, images("train/a/1.png", "train/b/2.png", "test/img1.png"))
    assert load(tmp_path).test.labels is None


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (images("1.png") | {"labels.csv": "path,label,split\n1.png,a,eval\n"}, "split 'eval'"),
        (images("1/0_image.png", "1/2_image.png"), "--labels names"),
    ],
)
def test_unclear_splits_and_wrappers_are_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        load(write(tmp_path, files))


def test_a_last_label_column_is_found_on_uneven_paper(tmp_path):
    paper = np.random.default_rng(0).integers(252, 256, IMAGES.shape)
    pixels = np.minimum(255 - IMAGES, paper).reshape(6, -1).astype(str).tolist()
    rows = [[*row, label] for row, label in zip(pixels, LABELS, strict=True)]
    assert load(write(tmp_path, {"a.csv": table(rows)}) / "a.csv").train.labels == LABELS


def test_what_is_left_out_is_named(tmp_path, caplog):
    load(write(tmp_path / "one", {"train.csv": table(ROWS), "test.npz": ""}))
    (tmp_path / "two" / "c").mkdir(parents=True)
    load(write(tmp_path / "two", images("a/1.png", "b/2.png")))
    assert "left out test.npz" in caplog.text
    assert "hold no files: c" in caplog.text


def test_standardised_arrays_are_refused():
    with pytest.raises(InputError, match="must lie in"):
        load(((IMAGES / 255 - 0.13) / 0.31, LABELS))
