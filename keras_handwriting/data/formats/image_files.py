"""Image files, with their labels and their split into training and test images."""

import logging
import posixpath

import numpy as np

from edge.imaging.arrays import Array
from edge.inputs.folders import is_image_name
from edge.inputs.images import pages
from keras_handwriting.data.examples import Content, Entry, Examples, listed
from keras_handwriting.data.formats.label_paths import read_paths
from keras_handwriting.data.formats.label_table import read_table
from keras_handwriting.data.formats.named_splits import split_files
from keras_handwriting.data.formats.tree import Tree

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

    wrapper = posixpath.commonpath(list({posixpath.dirname(name) for name in names}))
    depth = len(wrapper.split("/")) if wrapper else 0
    folders = {name: name.split("/")[depth:-1] for name in names}
    parts = split_files(folders, entries, scheme, source)
    only_folder = posixpath.basename(wrapper) if len(parts) == 1 else ""
    train, *test = (
        _examples(
            tree, source, list(part), entries or read_paths(part, only_folder, scheme, source)
        )
        for part in parts
    )
    return train, test[0] if test else None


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
