"""Which of the files beside images hold their labels."""

import posixpath
import re
from collections import Counter
from pathlib import Path

from edge.errors import InputError
from edge.inputs.folders import IMAGE_SUFFIXES, is_hidden, is_image_name
from keras_handwriting.data.examples import Content, Entry, clean_label, listed
from keras_handwriting.data.formats.label_table import IGNORE_IT
from keras_handwriting.data.formats.listings import JSON_SUFFIXES, LISTING_SUFFIXES
from keras_handwriting.data.formats.pixel_layout import holds_pixels
from keras_handwriting.data.formats.tables import read_lines
from keras_handwriting.data.formats.tree import Tree

_TRANSCRIPT = ".gt.txt"
_USUAL = "labels.csv"
_OTHER_TEXT = (".xml", ".yaml", ".yml", ".lst", ".box", ".gt", ".ndjson")
_SHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".parquet", ".feather", ".mat")
_NAMED_FOR_LABELS = re.compile(r"label|annotat|transcri|truth|(?<![a-z])gt(?![a-z])", re.IGNORECASE)
_NO_LABELS = re.compile(r"readme|licen[cs]e|submission", re.IGNORECASE)
_IMAGE = re.compile(rf"\.(?:{'|'.join(one[1:] for one in IMAGE_SUFFIXES)})\b", re.IGNORECASE)
_BETWEEN_VALUES = re.compile(r'[\t,;|"{}\[\]]+')
_LOOKED_AT = 200  # lines
_FEW = 3
_LARGEST_NEIGHBOUR = 20_000_000


def transcripts(tree: Tree, source: str) -> tuple[dict[str, Entry], set[str]]:
    """The labels in a .gt.txt beside each image, as tesstrain and kraken have them; their files."""
    texts = {name[: -len(_TRANSCRIPT)]: name for name in tree if name.lower().endswith(_TRANSCRIPT)}
    entries, used = {}, set()
    for image in filter(is_image_name, tree) if texts else ():
        stem = posixpath.splitext(image)[0]
        stems = (stem, image, re.sub(r"\.(bin|nrm|raw)$", "", stem))
        if file := next(filter(None, map(texts.get, stems)), None):
            label = clean_label("\n".join(read_lines(tree[file], f"{source}/{file}")))
            if not label:
                raise InputError(f"{source}/{file}: is empty; write the image's text, or delete it")
            entries[image] = Entry(label)
            used.add(file)
    return entries, used


def tables_in(tree: Tree) -> list[str]:
    """The files that list the images with something more. A labels.csv goes before all others."""
    if usual := [name for name in tree if posixpath.basename(name).lower() == _USUAL]:
        return usual
    stems = _stems(tree)
    return [
        name
        for name in _others(tree, LISTING_SUFFIXES)
        if _stem(name) not in stems and _lists_images(tree[name], name, stems)
    ]


def refuse_unread(tree: Tree, source: str) -> None:
    """Labels are not guessed from paths while a file that may hold them lies there."""
    stems = _stems(tree)
    texts = _others(tree, (*LISTING_SUFFIXES, *_OTHER_TEXT))
    beside = [name for name in texts if _stem(name) in stems]
    if len(beside) < min(_FEW, stems.total()):
        beside = []
    suspects = (
        beside
        or _others(tree, _SHEETS)
        or [name for name in texts if _may_label(tree[name], name, stems)]
    )
    if suspects:
        raise InputError(
            f"{source}: {listed(suspects, 3)} may hold the labels, in a form that cannot be read; "
            "write them into a labels.csv with the columns path and label, or into a NAME.gt.txt "
            f"beside each image. {IGNORE_IT}"
        )


def refuse_table_above(folder: Path, tree: Tree) -> None:
    """As when --data names docTR's images/, and not the folder that holds its labels.json."""
    stems = _stems(tree)
    names = [posixpath.basename(name) for name in tree if is_image_name(name)]
    for file in sorted(folder.resolve().parent.glob("*.*")):
        is_table = file.suffix.lower() in LISTING_SUFFIXES and not is_hidden(file.name)
        if not (is_table and file.is_file() and file.stat().st_size < _LARGEST_NEIGHBOUR):
            continue
        mentioned = set(re.split(r'[\t\n,;|"/\\]', "\n".join(read_lines(file))))
        if mentioned.issuperset(names) and _lists_images(file, file.name, stems):
            raise InputError(
                f"{folder}: {file} may hold its labels; to use them, pass that file as --labels. "
                f"{IGNORE_IT}"
            )


def _lists_images(content: Content, name: str, stems: Counter[str]) -> bool:
    lines = [line for line in read_lines(content) if line.strip()]
    if not lines or _NO_LABELS.search(posixpath.basename(name)) or _is_our_output(lines):
        return False
    if not name.lower().endswith(JSON_SUFFIXES) and holds_pixels(lines):
        return False
    if name.lower().endswith(".json"):
        text = "\n".join(lines)
        keys = re.findall(r'"([^"]+)"\s*:\s*"', text[:100_000])
        is_by_stem = 2 * sum(_names_one(key, stems) for key in keys) > len(keys)
        is_list = text.lstrip().startswith("[") and "{" in text
        is_by_path = any(map(is_image_name, keys)) or (is_list and bool(_IMAGE.search(text)))
        return is_by_stem or is_by_path
    rows = [_values(line) for line in lines[:_LOOKED_AT]]
    naming = sum(len(row) > 1 and any(_names_one(one, stems) for one in row) for row in rows)
    return 2 * naming >= len(rows) or naming >= 10 * _FEW


def _may_label(content: Content, name: str, stems: Counter[str]) -> bool:
    """Whether a file that is no table names several images, or has a line for each."""
    lines = [line.strip() for line in read_lines(content) if line.strip()]
    if not lines or _is_our_output(lines):
        return False
    if _NAMED_FOR_LABELS.search(posixpath.basename(name)) and (
        len(lines) >= stems.total() and not name.lower().endswith(JSON_SUFFIXES)
    ):
        return True
    # A line that holds a path and no more says nothing of it.
    telling = [line for line in lines if not is_image_name(line.strip('",'))]
    mentions = sum(
        len(_IMAGE.findall(line))
        or (" " in line and not (first := line.split()[0]).isdecimal() and _stem(first) in stems)
        for line in telling
        if len(_values(line)) > 1 or " " in line
    )
    return mentions >= min(_FEW, stems.total())


def _is_our_output(lines: list[str]) -> bool:
    """The guesses of `predict` and `edge` are not labels."""
    return ("confidence" in lines[0] and "accepted" in lines[0]) or '"reason"' in lines[0]


def _values(line: str) -> list[str]:
    return [value for part in _BETWEEN_VALUES.split(line) if (value := part.strip())]


def _names_one(value: str, stems: Counter[str]) -> bool:
    """A stem that comes in every class folder, such as 1, is more likely a class's number."""
    return is_image_name(value) or 0 < stems[_last_part(value)] <= _FEW


def _others(tree: Tree, suffixes: tuple[str, ...]) -> list[str]:
    names = (name for name in tree if name.lower().endswith(suffixes))
    return [name for name in names if not _NO_LABELS.search(posixpath.basename(name))]


def _stems(tree: Tree) -> Counter[str]:
    return Counter(_stem(name) for name in tree if is_image_name(name))


def _stem(name: str) -> str:
    """Also of a file beside an image, such as 1.gt.txt or 1.png.json."""
    return re.sub(r"(\.gt|" + _IMAGE.pattern + r")?\.\w+$", "", _last_part(name))


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].casefold()
