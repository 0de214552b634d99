"""What a model in training can tell about the real lines, which the next stage learns from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import keras
import numpy as np
from keras import ops

from converters.parity import keras_logits
from edge.imaging.arrays import Array
from keras_handwriting.losses import ctc_paths
from keras_handwriting.presets.text_sources import RealLine
from keras_handwriting.synthetic.writing import crops
from keras_handwriting.synthetic.writing.spliced_hand import Pieces, cut_up
from keras_handwriting.synthetic.writing.strips import PIXELS_PER_STEP
from keras_handwriting.synthetic.writing.written import resized

_MARGIN = 8
_BATCH = 512
_LEGIBLE = 0.15  # the chance that a model must give a character, for it to be cut out
_FEWEST_LETTERS = 20  # different ones, for a writer to write new text
_PLAUSIBLE = -6.0  # the log-probability below which a cell's label may be another cell's


class _Fit(NamedTuple):
    total: float  # the label's log-probability
    columns: Array  # the middle of each character, in the line's ink
    chances: Array  # of each character, there


def pieces_by_writer(
    model: keras.Model, labels: Sequence[str], lines: list[RealLine]
) -> list[Pieces]:
    writers: dict[str, Pieces] = defaultdict(dict)
    texts = [line.label for line in lines]
    for line, fit in zip(lines, _fits(_logits(model, lines), texts, labels, model), strict=True):
        sure = (fit.chances > _LEGIBLE) & [symbol in labels for symbol in line.label]
        for run, found in cut_up(line.ink, line.label, fit.columns, sure).items():
            writers[line.writer].setdefault(run, []).extend(found)
    return [one for one in writers.values() if sum(len(run) == 1 for run in one) >= _FEWEST_LETTERS]


def as_written(model: keras.Model, labels: Sequence[str], cells: list[RealLine]) -> list[RealLine]:
    """Cells whose labels are values, each with the separator that the model sees: . , or none."""
    logits = _logits(model, cells)
    spellings = [[cell.label.replace(".", point) for cell in cells] for point in (".", ",", "")]
    totals = np.array(
        [[fit.total for fit in _fits(logits, texts, labels, model)] for texts in spellings]
    )
    return [
        cell._replace(label=spellings[totals[:, index].argmax()][index])
        for index, cell in enumerate(cells)
        if totals[:, index].max() > _PLAUSIBLE
    ]


def _logits(model: keras.Model, lines: list[RealLine]) -> list[Array]:
    zoom, margins = model.input_shape[1] / crops.HEIGHT, ((0, 0), (_MARGIN, _MARGIN))
    tensors = [np.pad(resized(line.ink, zoom, zoom), margins)[..., None] for line in lines]
    return keras_logits(model, tensors)


def _fits(
    logits: list[Array], texts: list[str], labels: Sequence[str], model: keras.Model
) -> Iterator[_Fit]:
    columns = {label: index for index, label in enumerate(labels)}
    zoom = model.input_shape[1] / crops.HEIGHT
    for start in range(0, len(texts), _BATCH):
        some = list(zip(logits[start : start + _BATCH], texts[start:], strict=False))
        steps, outputs = max(one.shape[1] for one, _ in some), len(labels) + 2
        padded = np.zeros((len(some), 1, steps, outputs), np.float32)
        padded[..., -1] = 50  # blank, beyond each line's end
        targets = np.full((len(some), max(len(text) for _, text in some)), -1)
        for row, (one, text) in enumerate(some):
            padded[row, :, : one.shape[1]] = one
            targets[row, : len(text)] = [columns.get(symbol, len(labels)) for symbol in text]
        emitted, totals, visits = map(ops.convert_to_numpy, ctc_paths(targets, padded))
        for row, (_, text) in enumerate(some):
            symbols = (slice(None), row, slice(1, 2 * len(text), 2))
            shares = visits[symbols] / (visits[symbols].sum(axis=0) + 1e-9)
            middles = ((np.arange(steps) + 0.5) @ shares * PIXELS_PER_STEP - _MARGIN) / zoom
            yield _Fit(float(totals[row]), middles, (np.exp(emitted[symbols]) * shares).sum(axis=0))
