"""Photos or scans of filled collection sheets, as labelled examples."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from tqdm import tqdm

from edge.errors import InputError
from edge.imaging.arrays import Array
from edge.imaging.picture import Picture
from edge.inputs.images import page_areas, page_name, pages
from edge.layout.sheets.alignment import Features
from edge.layout.sheets.entries import Entry
from edge.layout.sheets.flat import at_area
from edge.layout.sheets.reference import Reference
from edge.results import ReasonCode
from keras_handwriting.data.examples import Content, Examples, encodable, listed
from keras_handwriting.data.formats.named_splits import split_in
from keras_handwriting.data.sheets.cancelling import Shape, are_cancelled
from keras_handwriting.data.sheets.pages import COLUMNS, SheetPage

_SMALLEST_PAGE = 400_000  # pixels
_TRIED_FILES = 4
_AREAS = (2_000_000, 5_000_000, 900_000)  # pixels, in which the code is looked for in turn
_FAINTEST = 0.33  # of the page's boldest ink; what is fainter is a smudge or a shadow's edge
_SPRAWL = 1.4  # of a box's side; larger ink is not one character
_MOST_SPRAWLING = 0.15  # of a page's boxes; with more, grain or print is being taken for ink
log = logging.getLogger(__name__)


class _Sample(NamedTuple):
    image: Array
    shape: Shape
    label: str
    name: str
    writer: str
    is_test: bool


def holds_sheets(files: Mapping[str, Content]) -> bool:
    """Going by the first page of a few of the files."""
    for content in list(files.values())[:: len(files) // _TRIED_FILES + 1]:
        if max(page_areas(content)[:1], default=0) > _SMALLEST_PAGE:
            picture = next(pages(content))
            if isinstance(picture, Picture) and _page_of(picture, _AREAS[:2]):
                return True
    return False


def read_sheets(files: Mapping[str, Content], source: str) -> tuple[Examples, Examples | None]:
    """The training and test examples. A writer's pages follow each other, with rising numbers."""
    samples: list[_Sample] = []
    left_out, unread, wanted = Counter[str](), list[str](), set[str]()
    writer, seen, place = "", set[int](), ""
    for file, name, picture in _pictures(files):
        page = _page_of(picture, _AREAS) if isinstance(picture, Picture) else None
        boxes = _boxes(picture, page) if page and isinstance(picture, Picture) else None
        if page is None or boxes is None:
            unread.append(name)
            continue
        here = (
            file if len(page_areas(files[file])) >= max(page.count, 2) else file.rpartition("/")[0]
        )
        if page.number in seen or here != place or not writer:
            writer, seen, place = name, set(), here
        seen.add(page.number)
        wanted.update(page.labels)
        is_test = "test" in map(split_in, file.split("/")[:-1])
        for index, box in enumerate(boxes):
            if isinstance(box, str):
                left_out[box] += 1
                continue
            row, column = divmod(index, COLUMNS)
            samples.append(
                _Sample(
                    *box,
                    page.labels[row],
                    f"{name}, row {row + 1}, box {column + 1}",
                    writer,
                    is_test,
                )
            )
    is_cancelled = are_cancelled(
        [one.shape for one in samples],
        [one.label for one in samples],
        [one.writer for one in samples],
    )
    left_out["struck out"] = int(is_cancelled.sum())
    samples = list(itertools.compress(samples, ~is_cancelled))
    _report(source, samples, +left_out, unread, wanted)
    train, test = ([one for one in samples if one.is_test == side] for side in (False, True))
    return _examples(source, train or test), _examples(source, test) if train and test else None


def _pictures(files: Mapping[str, Content]) -> Iterator[tuple[str, str, Picture | InputError]]:
    for file, content in tqdm(files.items(), "Reading sheets", leave=False, disable=None):
        for index, picture in enumerate(pages(content)):
            yield file, page_name(encodable(file), index), picture


def _page_of(picture: Picture, areas: tuple[int, ...]) -> SheetPage | None:
    for area in areas:
        grey, _ = at_area(picture.at_full_size() if area > _AREAS[0] else picture, area, most=2)
        for detector in (cv2.QRCodeDetectorAruco(), cv2.QRCodeDetector()):
            try:
                if page := SheetPage.from_code(detector.detectAndDecode(grey)[0]):
                    return page
            except (cv2.error, UnicodeDecodeError):  # as for corners that lie in a line
                continue
    return None


@lru_cache(32)
def _reference(page: SheetPage) -> Reference:
    return Reference.of(Picture(page.drawn()), page.boxes)


def _boxes(picture: Picture, page: SheetPage) -> list[tuple[Array, Shape] | str] | None:
    """Each box's character, or else why it is left out."""
    reference = _reference(page)
    if (fit := reference.print.fit(Features.of(picture))) is None:
        return None
    flat, boxes = reference.laid_over(picture, fit), list[tuple[Array, Shape] | str]()
    located = [(slot, *slot.located(flat, fit)) for slot in reference.slots]
    entries = [(slot.entry(flat, box), fault) for slot, box, fault in located]
    if np.mean([_sprawls(entry) for entry, _ in entries]) > _MOST_SPRAWLING:
        return None
    # Not the median, since most boxes may hold nothing but the photo's grain.
    faintest = _FAINTEST * min(sorted(entry.darkness for entry, _ in entries)[-2:])
    for entry, fault in entries:
        if fault:
            boxes.append("hidden")
        elif entry.fault == ReasonCode.TOO_FAINT or (entry.ink and entry.darkness < faintest):
            boxes.append("too faint")
        elif _sprawls(entry):
            boxes.append("overrun")
        elif entry.ink is None:
            boxes.append("struck out" if entry.fault else "empty")
        else:
            image = np.asarray(entry.whole)
            boxes.append((image, Shape.of(image, entry.ink.side / entry.box.side)))
    return boxes


def _sprawls(entry: Entry) -> bool:
    return entry.ink is not None and entry.ink.side > _SPRAWL * entry.box.side


def _report(
    source: str, samples: list[_Sample], left_out: Counter[str], unread: list[str], wanted: set[str]
) -> None:
    if unread:
        log.warning(
            "%s: left out %d pages whose code or boxes were not found: %s. "
            "Photograph them again, whole and sharp",
            source,
            len(unread),
            listed(unread, 5),
        )
    if not samples:
        raise InputError(f"{source}: holds collection sheets, but no box is filled in")
    boxes = ", ".join(f"{count} {why}" for why, count in left_out.most_common()) or "none"
    writers = len({one.writer for one in samples})
    log.info(
        "%s: %d characters from %d sheets. Boxes left out: %s", source, len(samples), writers, boxes
    )
    if lacking := wanted - {one.label for one in samples}:
        log.warning("%s: no box is filled in for %s", source, listed(sorted(lacking)))


def _examples(source: str, samples: list[_Sample]) -> Examples:
    images, _, labels, names, writers, _ = map(list, zip(*samples, strict=True))
    return Examples(source, images, labels, writers, names)
