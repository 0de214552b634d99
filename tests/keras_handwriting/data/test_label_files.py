"""Labels in tables and in other tools' files."""

import json
import logging
import shutil

import pytest
from datafiles import HEADER, ROWS, images, table, write

from edge import InputError
from keras_handwriting.data import load

TEXTS = ["007", '"Yes," she said,  "it is"', "a, b; c", '"so"', "7.0", "'=é"]
NAMES = [f"page{n % 2}_{n}.png" for n in range(len(TEXTS))]
PAIRS = list(zip(NAMES, TEXTS, strict=True))
QUOTED = "".join(
    f'{name},"{text}"\n'.replace(text, text.replace('"', '""')) for name, text in PAIRS[:5]
)


def under(folder):
    return images(*(folder + name for name in NAMES))


LAYOUTS = {
    "paddle": under("train/")
    | {"rec_gt_train.txt": "".join(f"train/{n}\t{t}\n" for n, t in PAIRS)},
    "paddle from its parent": under("train/")
    | {
        "gt.txt": "".join(f"train_data/rec/train/{n}\t{t}\r\n" for n, t in PAIRS),
        "dict.txt": 'a\n"\n,\n',
    },
    "doctr": under("images/") | {"labels.json": json.dumps(dict(PAIRS), indent=1)},
    "tesstrain": under("") | {n.replace(".png", ".gt.txt"): t + "\n" for n, t in PAIRS},
    "kraken": images(*(n.replace(".png", ".bin.png") for n in NAMES))
    | {n.replace(".png", ".gt.txt"): t for n, t in PAIRS},
    "easyocr": under("") | {"labels.csv": table([("filename", "words"), *PAIRS])},
    "tabs without quoting": under("") | {"lines.tsv": table([("image", "text"), *PAIRS], "\t")},
    "metadata.csv": under("train/")
    | {"train/metadata.csv": f"file_name,text\n{QUOTED}{NAMES[5]},'=é\n"},
    "metadata.jsonl": under("")
    | {"metadata.jsonl": "\n".join(json.dumps({"file_name": n, "text": t}) for n, t in PAIRS)},
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_lines_keep_their_labels_exactly(tmp_path, layout, packed):
    path = write(tmp_path / "data", LAYOUTS[layout])
    dataset = load(shutil.make_archive(path, "zip", path) if packed else path)
    found = sorted(zip(dataset.train.names, dataset.train.labels, strict=True))
    # In CSV, an apostrophe only guards the = against a spreadsheet.
    due = [(n, t.lstrip("'") if layout == "metadata.csv" else t) for n, t in sorted(PAIRS)]
    assert [label for _, label in found] == [text for _, text in due]
    assert dataset.test is None


THREE = images("0.png", "1.png", "2.png")
ACCENTS = "0.png,é\r\n1.png,ñ\r\n2.png,ß\r\n"
TABLES = {
    "cp1252": f"path,label\r\n{ACCENTS}".encode("cp1252"),
    "powershell": f"#TYPE PSCustomObject\r\npath,label\r\n{ACCENTS}".encode("utf-16"),
    "unicode text": f"path,label\r\n{ACCENTS}".replace(",", "\t").encode("utf-16"),
    "usual names": f"image_name,character\n{ACCENTS}",
    "another language": f"Datei,Zeichen\n{ACCENTS}",
    "no header": ACCENTS,
    "no extension": f"id,label\n{ACCENTS}".replace(".png", ""),
    "another computer": "path,label\nC:\\me\\0.PNG,é\n/home/me/1.png,ñ\n2.png,ß",
    "coordinates": "path,x,y,character\n" + ACCENTS.replace(",", ",10,20,"),
    "an extra column": 'path,label,note\n0.png,é,"two\nlines"\n1.png,"ñ" ,\n2.png,ß',
}


@pytest.mark.parametrize("form", TABLES)
def test_tables_as_people_save_them(tmp_path, form):
    train = load(write(tmp_path, THREE | {"labels.csv": TABLES[form]})).train
    assert (train.names, train.labels) == (list(THREE), ["é", "ñ", "ß"])


@pytest.mark.parametrize("labels", ["ЖЯД", "→★∞", "ابت"])
def test_single_letters_in_utf_8_are_never_taken_for_another_encoding(tmp_path, labels):
    text = table([("path", "label"), *zip(THREE, labels, strict=True)])
    assert load(write(tmp_path, THREE | {"labels.csv": text})).train.labels == list(labels)


def test_images_outside_the_tables_folder(tmp_path):
    write(tmp_path, images("scans/a.png", "scans/b.png"))
    text = f"path,label\n{tmp_path / 'scans/a.png'},1\n../scans/b.png,2\n"
    train = load(write(tmp_path / "set", {"labels.csv": text})).train
    assert [train.file(n).name for n in (0, 1)] == ["a.png", "b.png"]


def test_the_column_taken_is_said(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("keras_handwriting"), "propagate", True)
    with caplog.at_level(logging.INFO, "keras_handwriting"):
        load(write(tmp_path, THREE | {"labels.csv": TABLES["coordinates"]}))
    assert "the labels are the column 'character'" in caplog.text


@pytest.mark.parametrize(
    ("header", "written", "lines", "read"),
    [
        ("label", "7.0 2E+00 10", False, "7 2 10"),
        ("label", "7.0 2.0 1.0", True, "7.0 2.0 1.0"),
        ("text", "7.0 2.0 1.0", False, "7.0 2.0 1.0"),
        ("label", "7.0 2.5 1.0", False, "7.0 2.5 1.0"),
        ("label", "7.0 02 1", False, "7.0 02 1"),
    ],
)
def test_only_class_numbers_lose_their_decimals(tmp_path, header, written, lines, read):
    text = table([("path", header), *zip(THREE, written.split(), strict=True)])
    write(tmp_path, THREE | {"labels.csv": text})
    assert load(tmp_path, lines=lines).train.labels == read.split()


@pytest.mark.parametrize("name", ["row", "sample_key"])
def test_ids_beside_pixels_are_not_labels(tmp_path, name):
    rows = [[name, *HEADER[1:]], *([f"{n + 5}", *row[1:]] for n, row in enumerate(ROWS))]
    train = load(write(tmp_path, {"a.csv": table(rows)})).train
    assert (train.labels, train.names[:2]) == (None, ["5", "6"])


def test_guesses_and_lists_of_classes_are_not_labels(tmp_path):
    files = images("a/1.png", "a/2.png", "b/1.png", "b/2.png") | {
        "out.csv": "ImageId,Label,confidence,accepted\na/1.png,x,1,true\nb/1.png,x,1,true\n",
        "labels.txt": "0 a\n1 b\n",
        "train.txt": "a/1.png\na/2.png\nb/1.png\n",
        "README.txt": "a/1.png, a/2.png and b/1.png are the best.",
    }
    assert load(write(tmp_path, files)).train.labels == list("aabb")


REFUSED = {
    r"line 2: a spreadsheet .* '1\.23457E\+11'": "path,label\n0.png,1.23457E+11",
    r"'nan' among class numbers": "path,label\n0.png,7.0\n1.png,nan",
    r"into '#NAME\?'": "path,label\n0.png,#NAME?",
    r"line 2: a value starts with a quote": 'path,label\n0.png,"Hello\n1.png,a\n',
    r"more than a path and a label": "0.png\ta\tann\n",
    r"marks regions on a page": '0.png\t[{"transcription": "a"}]\n',
    r"line 3: no image 3\.png": "path,label\n0.png,a\n3.png,b\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_table_that_would_mislabel_is_refused(tmp_path, message):
    with pytest.raises(InputError, match=message):
        load(write(tmp_path, THREE | images("other/3.png") | {"labels.csv": REFUSED[message]}))


def test_every_rename_must_match_a_label(tmp_path):
    write(tmp_path, images("d/1/a.png", "d/2/a.png") | {"r.csv": "02,two\n1.0,one\n"})
    with pytest.raises(InputError, match=r"no image has the label '02' \(line 1\); .* 1, 2"):
        load(tmp_path / "d", rename=tmp_path / "r.csv")
    for text in ("Old label,New\n2,two\n1.0,one\n", "new,old,note\ntwo,2,even\none,1\n"):
        write(tmp_path, {"r.csv": text})
        assert load(tmp_path / "d", rename=tmp_path / "r.csv").train.labels == ["one", "two"]
