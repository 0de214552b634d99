"""The labels that files give to the images of a folder or archive."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from edge.errors import InputError
from keras_handwriting.data.examples import Content, Entry, listed
from keras_handwriting.data.formats.image_paths import ImageFinder
from keras_handwriting.data.formats.label_files import tables_in, transcripts
from keras_handwriting.data.formats.label_table import read_table
from keras_handwriting.data.formats.named_splits import split_of_table
from keras_handwriting.data.formats.tree import Tree


class Labelling(NamedTuple):
    """What the user said about the labels: a scheme, or their file, and whether they are lines."""

    scheme: str | None = None
    table: Path | None = None
    lines: bool = False


def listed_labels(
    tree: Tree, source: str, root: Path | None, labelling: Labelling
) -> tuple[dict[str, Entry], set[str]]:
    """Each listed image's entry, and the files that those came from."""
    if table := labelling.table:
        own = [name for name in tree if _is_file(tree[name], table)]
        finder = ImageFinder(tree, posixpath.dirname(own[0]) if own else "", root)
        return read_table(table, str(table), finder, labelling.lines), set(own)
    if labelling.scheme:
        return {}, set()
    entries, used = transcripts(tree, source)
    tables = tables_in(tree)
    return entries | _merged(tables, tree, source, root, labelling.lines), {*tables, *used}


def _is_file(content: Content, file: Path) -> bool:
    return isinstance(content, Path) and content.name == file.name and content.samefile(file)


def _merged(
    tables: list[str], tree: Tree, source: str, root: Path | None, lines: bool
) -> dict[str, Entry]:
    """An image that any table sets aside stays aside, whichever others list it."""
    entries: dict[str, Entry] = {}
    for name in tables:
        finder = ImageFinder(tree, posixpath.dirname(name), root)
        split = split_of_table(name).replace("train", "")
        for file, entry in read_table(tree[name], f"{source}/{name}", finder, lines).items():
            before = entries.get(file, entry)
            if before.label != entry.label:
                raise InputError(
                    f"{source}: {listed(tables, 4)} disagree on the label of {file}; pass the "
                    "right one as --labels FILE"
                )
            splits = (entry.split or split, before.split)
            entries[file] = entry._replace(split="test" if "test" in splits else max(splits))
    return entries
