"""Tables with one square grey image a row, as on Kaggle."""

import io
import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from edge.errors import InputError
from edge.imaging.arrays import Array
from keras_handwriting.data.examples import Content, Examples, clean_label
from keras_handwriting.data.formats.pixel_layout import Layout, find_layout, with_separators
from keras_handwriting.data.formats.rewritten import class_labels, refuse_damage
from keras_handwriting.data.formats.tables import read_lines, rows_of

_CHUNK_ROWS = 10_000


def read_pixel_csv(content: Content, name: str) -> Examples:
    blocks: list[tuple[Array, bool]] = []
    labels: list[str] = []
    names: list[str] = []
    lines = with_separators(read_lines(content, name))
    layout = find_layout(lines, name)
    for chunk in _chunks(lines, layout, name):
        values = _pixels(chunk, layout, name)
        is_unit = bool(values.max() <= 1)
        blocks.append((np.rint(values * 255 if is_unit else values).astype(np.uint8), is_unit))
        if layout.label is not None:
            for line, label in chunk[layout.label].drop_duplicates().items():
                refuse_damage(label.strip(), f"{name}, line {line}")
            labels += map(clean_label, chunk[layout.label].tolist())
        if layout.identifier is not None:
            names += map(str.strip, chunk[layout.identifier].tolist())
    if not blocks:
        raise InputError(f"{name}: holds no rows of pixels")
    # Only the whole file can tell 0..1 from a dark stretch of 0..255.
    all_unit = all(is_unit for _, is_unit in blocks)
    pixels = np.concatenate([one // 255 if unit and not all_unit else one for one, unit in blocks])
    side = math.isqrt(pixels.shape[1])
    images = pixels.reshape(-1, side, side)
    return Examples(name, images, class_labels(labels, name) or None, names=names or None)


def _chunks(lines: Sequence[str], layout: Layout, name: str) -> Iterator[pd.DataFrame]:
    """The rows that are not blank, indexed by line. pandas alone would pad or cut ragged ones."""
    rows = (
        (number, text)
        for number, line in itertools.islice(enumerate(lines, 1), layout.skipped_lines, None)
        if (text := line.rstrip(f" {layout.separator}")).strip(f' "{layout.separator}')
    )
    while batch := list(itertools.islice(rows, _CHUNK_ROWS)):
        for index, (number, text) in enumerate(batch):
            count = text.count(layout.separator) + 1
            if count != layout.width and '"' in text:
                count = len(next(rows_of([text], layout.separator)).cells)
            if layout.used_width <= count < layout.width:  # the last, unused columns are empty
                batch[index] = number, text + layout.separator * (layout.width - count)
            elif count != layout.width:
                raise InputError(
                    f"{name}, line {number}: has {count} values, but the other rows have "
                    f"{layout.width}; mend or delete the row"
                )
        chunk = pd.read_csv(
            io.StringIO("\n".join(text for _, text in batch)),
            sep=layout.separator,
            decimal=layout.decimal,
            header=None,
            dtype={place: str for place in (layout.label, layout.identifier) if place is not None},
            na_filter=False,
            skipinitialspace=True,
            low_memory=False,
        )
        yield chunk.set_axis([number for number, _ in batch])


def _pixels(chunk: pd.DataFrame, layout: Layout, name: str) -> Array:
    if layout.label is not None and (empty := chunk[layout.label].str.strip() == "").any():
        raise InputError(
            f"{name}, line {empty.idxmax()}: the label is empty; fill it in or delete the row"
        )
    cells = chunk[layout.pixels]
    numbers = cells.copy(deep=False)
    for place in cells.select_dtypes(exclude="number"):
        text = cells[place].astype(str).str.replace(layout.decimal, ".")
        numbers[place] = pd.to_numeric(text, errors="coerce")
    values: Array = numbers.to_numpy(np.float32)
    wrong = ~((values >= 0) & (values <= 255))
    if wrong.any():
        row, place = np.argwhere(wrong)[0].tolist()
        raise InputError(
            f"{name}, line {chunk.index[row]}, column {layout.pixels[place] + 1}: the pixel "
            f"'{cells.iloc[row, place]}' is not a number from 0 to 255; mend or delete the row"
        )
    return values
