"""Write a stored model in another format."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import keras

from converters import h5, tflite
from converters.files import replacing
from converters.verification import ExportError
from edge import Card, InputError
from edge.card import with_card
from edge.recognizer import Recognizer
from keras_handwriting.data import Dataset, DataSource, load
from keras_handwriting.data.examples import listed
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.splits import balanced
from keras_handwriting.evaluation import check_labels, measure
from keras_handwriting.frames import Samples, samples_of
from keras_handwriting.importing import INPUT_SCALES, adopt
from keras_handwriting.replay import replay_samples
from keras_handwriting.runs import Run
from keras_handwriting.stored import ModelSource, StoredModel, find_model
from keras_handwriting.training.calibration import calibrated

RANGE_SAMPLES = 300  # inputs that set the int8 ranges
_MOST_CHECKED = 3000
_SUFFIXES = {"tflite": (".tflite",), "h5": (".h5", ".hdf5")}


def export(
    model: ModelSource,
    to: str,
    out: PathLike | None = None,
    data: DataSource | None = None,
    *,
    labels: PathLike | None = None,
    rename: PathLike | None = None,
    input_scale: str | None = None,
    label_order: Sequence[str] | None = None,
) -> Path:
    """Write `model` as "tflite" or "h5", check the file against it, and return the file's path.

        kh.export("runs/letters", "h5", "letters.h5")

    A run has samples of its own for the check. A Keras model from elsewhere needs labelled `data`
    and its `input_scale`.
    """
    if to not in _SUFFIXES:
        raise InputError(f"to must be one of {listed(_SUFFIXES)}, not '{to}'")
    stored = find_model(model)
    path = _destination(stored, to, out)
    if to == "tflite" and stored.tflite_file and not stored.run:
        with replacing(path) as scratch:
            scratch.write_bytes(stored.tflite_file.read_bytes())
        return path

    dataset = None if data is None else load(data, labels=labels, rename=rename)
    network, card = adopt(stored, dataset.train if dataset else None, input_scale, label_order)
    typical, held_out = _samples(stored, dataset, card, network)
    if stored.card is None:
        _check_above_chance(network, card, held_out, stored.name, input_scale)
        card = calibrated(network, card, held_out, [])
    if to == "h5":
        h5.write(network, card, typical.stacked(32), path)
        return path
    content = tflite.convert(
        network, card, typical.stacked(RANGE_SAMPLES), held_out.prepared(), held_out.labels
    )
    if not card.accuracy:
        recognizer = Recognizer(with_card(content, card))
        figures = measure(card, held_out.prepared(), held_out.labels, network, recognizer).figures()
        card = replace(card, accuracy={"split": "export check"} | figures)
    tflite.write(content, card, path)
    return path


def _destination(stored: StoredModel, to: str, out: PathLike | None) -> Path:
    suffixes = _SUFFIXES[to]
    default = stored.run.keras_file if stored.run else Path(Path(stored.name).name)
    path = default.with_suffix(suffixes[0]) if out is None else Path(out)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: --out must be a file name that ends in {suffixes[0]}")
    is_source = any(
        file and path.resolve() == file.resolve()
        for file in (stored.keras_file, stored.tflite_file)
    )
    if path.exists() and (out is None or is_source or Run(path.parent).is_finished):
        raise InputError(f"{path}: already exists and is not overwritten; choose another --out")
    return path


def _samples(
    stored: StoredModel, dataset: Dataset | None, card: Card, network: keras.Model
) -> tuple[Samples, Samples]:
    """Typical inputs, and others to check on. Neither comes from a test split."""
    if dataset:
        check_labels(dataset.train, card)
        chosen = balanced(dataset.train.required_labels(), RANGE_SAMPLES + _MOST_CHECKED)
        samples = samples_of(dataset.train.take(chosen), card, network.input_shape[1:])[0]
        cut = min(RANGE_SAMPLES, -(-len(samples) // 3))
        return samples.take(range(cut)), samples.take(range(cut, len(samples))) or samples
    if stored.run:
        return stored.run.samples("train"), stored.run.samples("validation")
    if stored.preset:
        samples = replay_samples(stored, 32)
        return samples, samples
    raise InputError(f"{stored.name}: pass labelled --data, on which the exported file is checked")


def _check_above_chance(
    network: keras.Model, card: Card, samples: Samples, name: str, scale: str | None
) -> None:
    accuracy = measure(card, samples.prepared(), samples.labels, network, None).accuracy
    chance = 1 / len(card.labels)
    if accuracy < chance + 0.25 * (1 - chance):
        others = " or ".join(other for other in INPUT_SCALES if other != scale)
        raise ExportError(
            f"{name}: accuracy is {accuracy:.1%}, near chance ({chance:.1%}), so nothing was "
            "written. Check the input "
            f"scale (try --input-scale {others}) and the label order (--label-order; assumed "
            f"{listed(card.labels)})"
        )
