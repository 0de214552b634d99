"""Labels that are in images' paths: class folders, or names like 8_image.jpg."""

import posixpath
import re
from collections import Counter

from edge.errors import InputError
from keras_handwriting.data.examples import Entry, clean_label, encodable, listed
from keras_handwriting.data.formats.named_splits import split_in

SCHEMES = ("folders", "subfolders", "paths", "names", "none")
_NO_CLASS = re.compile(r"(im(age|g)|line|word|crop|photo|picture|scan|page|data(set)?)s?", re.I)


def read_paths(
    folders: dict[str, list[str]], wrapper: str, scheme: str | None, source: str
) -> dict[str, Entry]:
    """Labels from each file's folders below `wrapper`, or its name; empty if neither has any."""
    found: dict[str, dict[str, str | None]] = {
        "folders": {name: path[0] if path else None for name, path in folders.items()},
        "subfolders": {name: path[-1] if path else None for name, path in folders.items()},
        "paths": {name: "/".join(path) for name, path in folders.items()},
        "names": {name: _label_in(posixpath.basename(name)) for name in folders},
    }
    if wrapper and not any(folders.values()):  # one folder: a class, or just a wrapper
        named = set(found["names"].values())
        if not scheme and len(wrapper) <= 2 and len(named) > 1 and None not in named:
            raise InputError(
                f"{source}: the label could be the folder {wrapper}, or in the file names; "
                "pass --labels folders or --labels names"
            )
        may_be_class = not (scheme or split_in(wrapper) or _NO_CLASS.fullmatch(wrapper))
        if scheme == "folders" or (
            may_be_class and (len(wrapper) <= 2 or not _evident_scheme(found, source))
        ):
            return dict.fromkeys(folders, Entry(_label(wrapper, source)))
    scheme = scheme or _evident_scheme(found, source)
    if scheme is None or scheme == "none":
        return {}
    labelled: dict[str, Entry] = {}
    for name, label in found[scheme].items():
        if not label or not label.strip():
            where = "a name like 8_image.jpg" if scheme == "names" else "a class folder"
            raise InputError(f"{source}: {name} has no label; give it {where}, or remove it")
        by_writer = scheme in ("subfolders", "names") and len(folders[name]) > (
            scheme == "subfolders"
        )
        labelled[name] = Entry(_label(label, source), folders[name][0] if by_writer else "")
    return labelled


def read_test_paths(
    folders: dict[str, list[str]], train: dict[str, Entry], scheme: str | None, source: str
) -> dict[str, Entry]:
    """The same for test images. Lying loose, they are often unlabelled, whatever their names."""
    if scheme in ("names", "none") or any(folders.values()):
        return read_paths(folders, "", scheme, source)
    labels = {name: clean_label(_label_in(posixpath.basename(name)) or "") for name in folders}
    known = {entry.label for entry in train.values()}
    is_labelled = known.issuperset(labels.values()) or (
        "" not in labels.values()
        and all(_label_in(posixpath.basename(name)) == entry.label for name, entry in train.items())
    )
    return {name: Entry(label) for name, label in labels.items()} if train and is_labelled else {}


def _label(name: str, source: str) -> str:
    if encodable(name) != name:
        raise InputError(
            f"{source}: the name {encodable(name)} is not UTF-8, so it cannot be a label; rename "
            "it, after unpacking an archive"
        )
    return clean_label(name)


def _label_in(file_name: str) -> str | None:
    stem = posixpath.splitext(file_name)[0]
    # Phones name photos by date and time, as in 20240101_120000.jpg.
    match = re.search(r"(?:^|_)label_([^_]+)", stem) or re.match(
        r"(?!(?:19|20)\d{6}_\d{4})([^_]+)_", stem
    )
    return match[1] if match else None


def _evident_scheme(found: dict[str, dict[str, str | None]], source: str) -> str | None:
    folders = found["folders"]
    if not any(folders.values()):
        prefixes = set(found["names"].values())
        # IMG_0001.jpg and its like are a camera's names, not a class.
        from_camera = (
            all(prefix is None or len(prefix) > 2 for prefix in prefixes)
            and len(prefixes - {None}) < 2
        )
        return None if from_camera else "names"
    for rival, what in (("subfolders", "the folders inside them"), ("names", "the file names")):
        pairs = set(zip(folders.values(), found[rival].values(), strict=True))
        spread = Counter(label for _, label in pairs)
        # The same labels in several folders suggest that the folders are writers or batches.
        if (
            None not in spread
            and len(spread) > 1
            and sum(n > 1 for n in spread.values()) > len(spread) / 2
        ):
            raise InputError(
                f"{source}: the labels could be the top folders "
                f"({listed(dict.fromkeys(folders.values()), 3)}) "
                f"or {what} ({listed(spread, 3)}); pass --labels folders or --labels {rival}"
            )
    return "folders"
