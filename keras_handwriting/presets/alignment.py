"""What a model in training can tell about the real lines, which the next stage learns from."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import keras
import numpy as np
from keras import ops

from converters.parity import keras_logits
from edge.imaging.arrays import Array
from edge.recognition.grey_frame import PIXELS_PER_STEP
from keras_handwriting.losses import ctc_paths
from keras_handwriting.presets.text_sources import RealLine
from keras_handwriting.synthetic.writing import crops
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.spliced_hand import Pieces, cut_up
from keras_handwriting.synthetic.writing.written import in_a_row, pick, resized

_MARGIN = 8
_PROBES = 400
_BATCH = 512
_LEGIBLE = 0.15  # the chance that a model must give a character, for it to be cut out
_FEWEST_LETTERS = 20  # different ones, for a writer to write new text
_PLAUSIBLE = -8.0  # the log-probability below which a cell's label may be another cell's


class _Fit(NamedTuple):
    total: float  # the label's log-probability
    columns: Array  # where the model writes each character, in the line's ink
    chances: Array  # of each character, there


def pieces_by_writer(
    model: keras.Model, labels: Sequence[str], lines: list[RealLine]
) -> list[Pieces]:
    writers: dict[str, Pieces] = defaultdict(dict)
    offsets = _offsets(model, labels, min(_PROBES, len(lines)))
    for line, fit in zip(lines, _fits_of(model, labels, lines), strict=True):
        sure = (fit.chances > _LEGIBLE) & [symbol in labels for symbol in line.label]
        shifts = np.array([offsets.get(symbol, 0) for symbol in line.label]) * _pitch(line)
        middles = np.maximum.accumulate(fit.columns + shifts)
        for run, found in cut_up(line.ink, line.label, middles, sure).items():
            writers[line.writer].setdefault(run, []).extend(found)
    return [one for one in writers.values() if sum(len(run) == 1 for run in one) >= _FEWEST_LETTERS]


def _offsets(model: keras.Model, labels: Sequence[str], count: int) -> dict[str, float]:
    """How far each symbol's middle lies from where the model writes it, which is up to the model.

    It shows in lines that are put together from single letters, whose places are known.
    """
    rng, lines, middles = np.random.default_rng(0), [], []
    symbols = string.ascii_lowercase * 3 + "aeinorst" * 4 + "".join(labels).strip()
    for _ in range(count):
        hand, text = PenHand(rng), "".join(pick(rng, symbols) for _ in range(14))
        pieces = [hand(symbol) for symbol in text]
        ink, widths = in_a_row(pieces, [0] * len(text)).ink, [one.ink.shape[1] for one in pieces]
        zoom = crops.HEIGHT / len(ink)
        lines.append(RealLine(resized(ink, zoom, zoom), text, ""))
        middles.append((np.cumsum(widths) - np.divide(widths, 2)) * zoom)
    found = defaultdict(list)
    for line, true, fit in zip(lines, middles, _fits_of(model, labels, lines), strict=True):
        for symbol, offset in zip(line.label, (true - fit.columns) / _pitch(line), strict=True):
            found[symbol].append(offset)
    offsets = {symbol: float(np.median(some)) for symbol, some in found.items()}
    return offsets | {" ": offsets.get("n", 0)}


def _pitch(line: RealLine) -> float:
    return float(min(line.ink.shape[1] / len(line.label), crops.HEIGHT / 1.7))


def _fits_of(model: keras.Model, labels: Sequence[str], lines: list[RealLine]) -> Iterator[_Fit]:
    logits = keras_logits(model, _tensors(model, lines))
    return _fits(logits, [line.label for line in lines], labels, model)


def legible_cells(
    model: keras.Model, labels: Sequence[str], cells: list[RealLine]
) -> list[RealLine]:
    texts, totals = as_written(model, labels, _tensors(model, cells), [one.label for one in cells])
    return [
        cell._replace(label=text)
        for cell, text, total in zip(cells, texts, totals, strict=True)
        if total > _PLAUSIBLE
    ]


def as_written(
    model: keras.Model, labels: Sequence[str], tensors: list[Array], values: list[str]
) -> tuple[list[str], Array]:
    """Each value with the separator that the model sees (. , or none), and its log-probability."""
    logits = keras_logits(model, tensors)
    spellings = [[value.replace(".", point) for value in values] for point in (".", ",", "")]
    totals = np.array(
        [[fit.total for fit in _fits(logits, texts, labels, model)] for texts in spellings]
    )
    return [spellings[row][index] for index, row in enumerate(totals.argmax(0))], totals.max(0)


def _tensors(model: keras.Model, lines: list[RealLine]) -> list[Array]:
    zoom, margins = model.input_shape[1] / crops.HEIGHT, ((0, 0), (_MARGIN, _MARGIN))
    return [np.pad(resized(line.ink, zoom, zoom), margins)[..., None] for line in lines]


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
