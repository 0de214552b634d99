"""Error rates of a line model as Keras metrics, in operations that any backend compiles."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

_PADDING = -1
_WORD_BASE, _WORD_MODULUS = 2039, 1_048_573  # primes whose product fits 32 bits


@keras.saving.register_keras_serializable("keras_handwriting")
class CharacterErrorRate(keras.metrics.Metric):  # type: ignore[misc]
    """The edits that would put the readings right, for each character of the labels.

        model.compile("adam", kh.losses.ctc, metrics=[kh.metrics.CharacterErrorRate()])
        kh.metrics.CharacterErrorRate()(["cart"], ["cat"])  # 0.25

    It takes two lists of strings, or what `kh.losses.ctc` takes: indices padded with -1, and logits
    whose last column is blank, of which it reads the likeliest path.
    """

    def __init__(self, name: str = "character_error_rate", dtype: str | None = None) -> None:
        super().__init__(name=name, dtype=dtype)
        self._direction = "down"  # for callbacks that watch it
        self.edits = self.add_variable((), "zeros", name="edits")
        self.length = self.add_variable((), "zeros", name="length")

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        is_text = not ops.is_tensor(y_pred) and np.asarray(y_pred).dtype.kind in "UO"
        if is_text:
            rows = _code_points(y_true), _code_points(y_pred)
        else:
            rows = ops.cast(y_true, "int32"), _likeliest_path(ops.convert_to_tensor(y_pred))
        truths, texts = (self._units(one, is_text) for one in rows)
        weights = 1.0 if sample_weight is None else ops.ravel(ops.cast(sample_weight, self.dtype))
        for total, counts in (
            (self.edits, _edit_distance(truths, texts)),
            (self.length, ops.count_nonzero(truths != _PADDING, axis=1)),
        ):
            total.assign_add(ops.sum(ops.cast(counts, self.dtype) * weights))

    def result(self) -> Any:
        return self.edits / ops.maximum(self.length, 1)

    def _units(self, symbols: Any, is_text: bool) -> Any:
        """What is counted, as a row of numbers for each line, with padding anywhere between."""
        return symbols


@keras.saving.register_keras_serializable("keras_handwriting")
class WordErrorRate(CharacterErrorRate):
    """The same for words. With indices and logits, `space` is the index of the label " "."""

    def __init__(
        self, space: int = 0, name: str = "word_error_rate", dtype: str | None = None
    ) -> None:
        super().__init__(name, dtype)
        self.space = space

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "space": self.space}

    def _units(self, symbols: Any, is_text: bool) -> Any:
        """Each word's hash, at the place of the space after it."""
        space = ord(" ") if is_text else self.space

        def step(word: Any, symbol: Any) -> tuple[Any, Any]:
            longer = (word * _WORD_BASE + symbol % _WORD_MODULUS + 1) % _WORD_MODULUS
            ended = ops.where((symbol == space) & (word > 0), word, _PADDING)
            return ops.where(symbol == space, 0, ops.where(symbol < 0, word, longer)), ended

        steps = ops.transpose(ops.pad(symbols, ((0, 0), (0, 1)), constant_values=space))
        return ops.transpose(ops.scan(step, 0 * steps[0], steps)[1])


def _code_points(texts: Sequence[str]) -> Any:
    texts = [texts] if isinstance(texts, str) else texts
    rows = np.full((len(texts), max(map(len, texts), default=0) + 1), _PADDING, np.int32)
    for row, text in zip(rows, texts, strict=True):
        row[: len(text)] = list(map(ord, text))
    return ops.convert_to_tensor(rows)


def _likeliest_path(logits: Any) -> Any:
    path = ops.cast(ops.argmax(logits[:, 0] if len(logits.shape) == 4 else logits, -1), "int32")
    before = ops.pad(path, ((0, 0), (1, 0)), constant_values=_PADDING)[:, :-1]
    return ops.where((path != before) & (path != logits.shape[-1] - 1), path, _PADDING)


def _edit_distance(truths: Any, texts: Any) -> Any:
    """Levenshtein's table for each pair of rows, one unit of `texts` at a time."""
    lengths = ops.cumsum(ops.pad(ops.cast(truths != _PADDING, "int32"), ((0, 0), (1, 0))), axis=1)
    places = ops.arange(ops.shape(lengths)[1])
    # A cell may be reached from any on its left, by inserting the units between them.
    between = lengths[:, :, None] - lengths[:, None]
    inserting = ops.where(places[:, None] >= places, between, 1 << 20)

    def step(row: Any, unit: Any) -> tuple[Any, Any]:
        replacing = row[:, :-1] + ops.cast(truths != unit[:, None], "int32")
        direct = ops.minimum(row + 1, ops.concatenate([row[:, :1] + 1, replacing], axis=1))
        after = ops.where(unit[:, None] == _PADDING, row, ops.min(direct[:, None] + inserting, 2))
        return after, after

    return ops.scan(step, lengths, ops.transpose(texts))[0][:, -1]
