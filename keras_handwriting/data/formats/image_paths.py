"""Find the image that a table names: with another folder before it, or none, or no extension."""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from edge.inputs.folders import is_image_name
from keras_handwriting.data.formats.named_splits import split_in
from keras_handwriting.data.formats.tree import Tree


class ImageFinder:
    """For a table in `folder`, a path inside `tree`. `root` is where the tree lies, if on disk."""

    def __init__(self, tree: Tree, folder: str, root: Path | None) -> None:
        self._tree, self._folder, self._root = tree, folder, root

    def as_written(self, cell: str) -> str | None:
        """The file at just that path. One that lies outside the tree is added to it."""
        path = posixpath.normpath(posixpath.join(self._folder, cell.replace("\\", "/")))
        if path in self._tree:
            return path
        if self._root and is_image_name(path) and os.path.isfile(file := self._root / path):
            real = file.parent.resolve() / file.name
            inside = Path(os.path.relpath(real, self._root.resolve())).as_posix()
            self._tree.setdefault(inside, file)
            return inside
        alike = self._by_path.get(_key(path), [])
        return alike[0] if len(alike) == 1 else None

    def moved(self, cell: str) -> list[str]:
        """The files whose path from the table is the end of `cell`, as from another computer."""
        parts = _key(cell).split("/")
        ends = (
            posixpath.join(folder, *parts[start:])
            for start in range(len(parts))
            for folder in (_key(self._folder), "")
        )
        return next(filter(None, map(self._by_path.get, ends)), [])

    def deeper(self, cell: str) -> list[str]:
        """The files whose path ends in `cell`: below the table, if any are."""
        files = self._by_end.get(_key(cell), [])
        return [file for file in files if file.startswith(f"{self._folder}/")] or files

    @cached_property
    def _by_path(self) -> dict[str, list[str]]:
        return self._index(every_end=False)

    @cached_property
    def _by_end(self) -> dict[str, list[str]]:
        return self._index(every_end=True)

    def _index(self, every_end: bool) -> dict[str, list[str]]:
        index = defaultdict(list)
        for file in filter(is_image_name, self._tree):
            parts = _key(file).split("/")
            for start in range(len(parts) if every_end else 1):
                end = "/".join(parts[start:])
                index[end].append(file)
                index[posixpath.splitext(end)[0]].append(file)
        return index


def in_folders(files: list[str], hints: Iterable[str]) -> list[str]:
    """Of several files, those in the folders that the hints name, such as a split or a class."""
    for hint in filter(None, hints):
        if len(files) > 1:
            files = [
                file
                for file in files
                if any(hint in (part, split_in(part)) for part in file.split("/")[:-1])
            ] or files
    return files


def _key(path: str) -> str:
    """Windows and macOS do not tell cases apart, and macOS decomposes accents."""
    return re.sub(r"^(\./)+", "", unicodedata.normalize("NFC", path.replace("\\", "/")).casefold())
