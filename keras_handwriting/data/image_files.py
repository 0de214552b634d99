"""Image files, with their labels and their split into training and test images."""

import logging
import posixpath
import re

import numpy as np

from edge.arrays import Array
from edge.errors import InputError
from edge.files import is_image_name
from edge.images import pages
from keras_handwriting.data.examples import Content, Entry, Examples, listed
from keras_handwriting.data.label_paths import read_paths
from keras_handwriting.data.label_table import read_table
from keras_handwriting.data.tree import Tree

_SPLIT_WORD = re.compile(r"(?<![a-z])(train|test|val)(?:ing|id|idation)?(?:set|data)?(?![a-z])")
log = logging.getLogger(__name__)


def read_images(
    tree: Tree, source: str, scheme: str | None, table: tuple[Content, str] | None = None
) -> tuple[Examples, Examples | None]:
    """The training and test images. `scheme` or `table` says where the labels are, if known."""
    tables = [name for name in tree if posixpath.basename(name).lower() == "labels.csv"]
    entries = read_table(*table, "", tree) if table else {}
    for name in [] if table or scheme else tables:
        entries |= read_table(tree[name], f"{source}/{name}", posixpath.dirname(name), tree)
    names = list(entries) or [name for name in tree if is_image_name(name)]
    if left_out := sorted(tree.keys() - {*names, *tables}):
        why = "not in the table of labels" if entries else "not images"
        log.warning(
            "%s: left out %d files that are %s: %s", source, len(left_out), why, listed(left_out, 3)
        )

    def examples(part: list[str], depth: int) -> Examples:
        return _examples(tree, source, part, entries or read_paths(part, depth, scheme, source))

    wrapper = posixpath.commonpath(list({posixpath.dirname(name) for name in names}))
    depth = len(wrapper.split("/")) if wrapper else 0
    by_column = any(entry.split for entry in entries.values())
    tops = {
        name: entries[name].split if by_column else "".join(name.split("/")[depth:-1][:1])
        for name in names
    }
    splits = {
        top: match[1] for top in set(tops.values()) if (match := _SPLIT_WORD.search(top.lower()))
    }
    if len(set(splits.values())) < 2:
        return examples(names, depth), None
    if stray := next((name for name in names if tops[name] not in splits), None):
        raise InputError(
            f"{source}: {stray} is in none of {listed(sorted(splits))}; put it into one"
        )
    test = [name for name in names if splits[tops[name]] == "test"]
    train = [name for name in names if splits[tops[name]] != "test"]
    return examples(train, depth + 1), examples(test, depth + 1) if test else None


def _examples(tree: Tree, source: str, files: list[str], entries: dict[str, Entry]) -> Examples:
    names: list[str] = []
    images: list[Content | Array] = []
    for name in files:
        found = (
            _pages(tree[name], f"{source}: {name}")
            if name.lower().endswith((".tif", ".tiff"))
            else []
        )
        images += found or [tree[name]]
        names += [name] * max(len(found), 1)
    labels = [entries[name].label for name in names] if entries else None
    writers = [entries[name].writer for name in names] if entries else []
    return Examples(source, images, labels, writers if any(writers) else None, names)


def _pages(content: Content, name: str) -> list[Array]:
    """Each page of a TIFF is an example. A single page stays encoded."""
    pictures = list(pages(content, name))
    return [np.asarray(picture.image) for picture in pictures] if len(pictures) > 1 else []
