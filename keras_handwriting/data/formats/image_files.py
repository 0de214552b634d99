"""Image files, with their labels and their split into training and test images."""

import logging
import posixpath
from pathlib import Path

import numpy as np

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.inputs.folders import is_image_name, is_pdf_name
from edge.inputs.images import has_pages, holds_image, page_areas, page_name, pages
from keras_handwriting.data.examples import Content, Entry, Examples, Page, encodable, listed
from keras_handwriting.data.formats import label_files
from keras_handwriting.data.formats.label_paths import read_paths, read_test_paths
from keras_handwriting.data.formats.listed_labels import Labelling, listed_labels
from keras_handwriting.data.formats.named_splits import (
    Folders,
    is_wholly_split,
    split_files,
    split_in,
)
from keras_handwriting.data.formats.tree import Tree

_SMALL_PAGE = 64 * 64  # pixels
log = logging.getLogger(__name__)


def read_images(
    tree: Tree, source: str, root: Path | None, labelling: Labelling
) -> tuple[Examples, Examples | None]:
    """The training and test images. `root` is the tree's folder, unless it is an archive."""
    scheme = labelling.scheme
    images = [name for name in tree if _is_image(name, tree[name])]
    images = _without_papers(images, scheme)
    entries, used = listed_labels(tree, source, root, labelling)
    if not labelling.table and (others := _class_folders_beside(entries, images)):
        label_files.refuse_unread({name: tree[name] for name in tree if name not in used}, source)
        tested = {name: entry._replace(split="test") for name, entry in entries.items()}
        entries = read_paths(others, "", None, source) | tested
    if not entries and not scheme:
        label_files.refuse_unread(tree, source)
        if root and not any("/" in name for name in images):
            label_files.refuse_table_above(root, tree)
    names = list(entries) or images
    if left_out := sorted(tree.keys() - {*names, *used}):
        why = "not in the table of labels" if entries else "not images"
        log.warning(
            "%s: left out %d files that are %s: %s", source, len(left_out), why, listed(left_out, 3)
        )
    if not names:
        raise InputError(f"{source}: holds no images")
    if not entries and 0 < len(pdfs := list(filter(is_pdf_name, names))) < len(names):
        log.warning("%s: each page of these PDF files is an example: %s", source, listed(pdfs, 3))

    folders, wrapper = _below_wrapper(names)
    # Straight inside train/, even "test" is a class.
    is_train = posixpath.basename(wrapper or source).lower() == "train"
    are_classes = is_train and not entries and all(len(path) < 2 for path in folders.values())
    if are_classes or (scheme == "none" and not is_wholly_split(folders)):
        parts = [folders]
    else:
        parts = split_files(folders, entries, source)
    only_folder = posixpath.basename(wrapper) if len(parts) == 1 else ""
    known = entries or read_paths(parts[0], only_folder, scheme, source)
    train = _examples(tree, source, list(parts[0]), known)
    if len(parts) == 1:
        return train, None
    test = entries or read_test_paths(parts[1], known, scheme, source)
    return train, _examples(tree, source, list(parts[1]), test)


def _is_image(name: str, content: Content) -> bool:
    if isinstance(content, Path) and not is_image_name(name) and not content.is_file():
        return False
    return is_image_name(name) or (not posixpath.splitext(name)[1] and holds_image(content))


def _without_papers(images: list[str], scheme: str | None) -> list[str]:
    """PDF files that lie beside the folders of classes or splits describe the data."""
    folders, _ = _below_wrapper(images)
    nested = {name: path for name, path in folders.items() if path}
    if not nested or not all(is_pdf_name(name) for name in folders.keys() - nested.keys()):
        return images
    has_layout = scheme != "none" or is_wholly_split(_below_wrapper(list(nested))[0])
    return list(nested) if has_layout else images


def _class_folders_beside(entries: dict[str, Entry], images: list[str]) -> Folders:
    """The images to train on, where a table lists only those to test on."""

    def is_tested(name: str, split: str = "") -> bool:
        return "test" in map(split_in, [split, *name.split("/")[:-1]])

    if not entries or not all(is_tested(name, entry.split) for name, entry in entries.items()):
        return {}
    others, _ = _below_wrapper([one for one in images if not (one in entries or is_tested(one))])
    return others if any(others.values()) else {}


def _below_wrapper(names: list[str]) -> tuple[Folders, str]:
    """Each file's folders below the one that holds them all, and that one."""
    wrapper = posixpath.commonpath(list({posixpath.dirname(name) for name in names}) or [""])
    depth = len(wrapper.split("/")) if wrapper else 0
    return {name: name.split("/")[depth:-1] for name in names}, wrapper


def _examples(tree: Tree, source: str, files: list[str], entries: dict[str, Entry]) -> Examples:
    found = [
        (file, page_name(encodable(file), index), image)
        for file in files
        for index, image in enumerate(_pages(tree[file]))
    ]
    labels = [entries[file].label for file, _, _ in found] if entries else None
    writers = [entries[file].writer for file, _, _ in found] if entries else []
    images, names = [image for _, _, image in found], [name for _, name, _ in found]
    return Examples(source, images, labels, writers if any(writers) else None, names)


def _pages(content: Content) -> list[Content | Page | Array]:
    """Each page of a PDF or TIFF is an example, and stays in its file until it is needed."""
    areas = page_areas(content) if has_pages(content) else []
    if len(areas) < 2:
        return [content]
    if max(areas) > _SMALL_PAGE:
        return [Page(content, index) for index in range(len(areas))]
    # Stacks of small characters run to thousands of pages, and finding one passes all before it.
    return [
        np.asarray(page.image) if isinstance(page, Picture) else Page(content, index)
        for index, page in enumerate(pages(content))
    ]
