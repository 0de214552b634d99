"""Write a stored model in another format."""

import logging
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import keras

from converters.formats import FORMATS, Export, Format
from converters.parity import Check, ExportError
from edge import Card, InputError
from edge.outputs.files import replacing
from edge.runtime.card import InputKind
from keras_handwriting.data import Dataset, DataSource, Examples, load
from keras_handwriting.data.examples import listed
from keras_handwriting.data.loading import PathLike
from keras_handwriting.data.samples import Samples, samples_of
from keras_handwriting.data.splits import balanced
from keras_handwriting.data.unreadable import readable
from keras_handwriting.metrics import measure
from keras_handwriting.store.foreign import INPUT_SCALES, adopt
from keras_handwriting.store.models import ModelSource, StoredModel, find_model
from keras_handwriting.store.runs import Run
from keras_handwriting.tasks import reads_lines, task_of
from keras_handwriting.training.calibration import calibration_note
from keras_handwriting.training.familiarity import MOST_DESCRIBED, with_familiar
from keras_handwriting.training.refusal import refusing_and_calibrated
from keras_handwriting.workflows.checks import check_on

_MOST_CHECKED = 3000
_PRESET_SAMPLES = 32
log = logging.getLogger(__name__)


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
    input: InputKind | None = None,
    local_tfjs: PathLike | None = None,
) -> Path:
    """Write `model` as "tflite", "h5", "tfjs" or "web", and return the path written.

        kh.export("runs/letters", "h5", "letters.h5")
        kh.export(model, "tflite", "own.tflite", data="my-letters/", input="ink")

    The first two are checked against the model, by default on a run's own samples. A Keras model
    of your own, or its file, needs labelled `data`, and either its `input_scale` or, if it was
    trained on `kh.frame`'s output, `input="ink"`.
    `local_tfjs` has no effect, since the web page needs no library.
    """
    if to not in FORMATS:
        raise InputError(f"to must be one of {listed(FORMATS)}, not '{to}'")
    stored = find_model(model)
    path = _destination(stored, FORMATS[to], out)
    if to == "tflite" and stored.tflite_file and not stored.run and data is None:
        with replacing(path) as scratch:
            scratch.write_bytes(stored.tflite_file.read_bytes())
        return path

    dataset = (
        None if data is None else load(data, None, labels, rename, lines=reads_lines(stored.card))
    )
    examples = dataset.train if dataset else None
    network, card = adopt(stored, examples, input_scale, label_order, input)

    @cache
    def samples() -> tuple[Samples, Samples]:
        return _samples(stored, dataset, card, network)

    def check() -> Check:
        typical, held_out = samples()
        evaluate = partial(measure, card, held_out.prepared(), held_out.labels, network)
        return check_on(card, typical, held_out, "export check", evaluate)

    if card.familiar is None and card.input == "pixels" and (dataset or stored.run):
        card = with_familiar(card, samples()[0])
    if stored.card is None and dataset:
        typical, held_out = samples()
        _check_above_chance(network, card, held_out, stored.name, input_scale)
        if card.frame:
            own = typical if _is_tested(dataset) else typical + held_out
            card = refusing_and_calibrated(network, card, own)
            if note := calibration_note(card, len(own)):
                log.warning("Confidence not calibrated: %s", note)
    title = Path(stored.name).resolve().name
    FORMATS[to].write(Export(network, card, title, check), path)
    return path


def _destination(stored: StoredModel, kind: Format, out: PathLike | None) -> Path:
    """The file to write, or the folder."""
    suffixes = kind.suffixes
    if out is not None:
        path = Path(out)
    else:
        stem = stored.run.path / "model" if stored.run else Path(stored.name).stem
        path = Path(f"{stem}{suffixes[0]}")
    if kind.name_in_folder and path.suffix.lower() not in suffixes:
        path /= kind.name_in_folder
    if not kind.files and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: --out must be a file name that ends in {suffixes[0]}")
    sources = [file.resolve() for file in (stored.keras_file, stored.tflite_file) if file]
    for file in [path / name for name in kind.files] or [path]:
        if file.exists() and (
            out is None or file.resolve() in sources or Run(file.parent).is_started
        ):
            raise InputError(f"{file}: already exists and is not overwritten; choose another --out")
    return path


def _is_tested(dataset: Dataset) -> bool:
    return bool(dataset.test and dataset.test.labels)


def _samples(
    stored: StoredModel, dataset: Dataset | None, card: Card, network: keras.Model
) -> tuple[Samples, Samples]:
    """Inputs that set the int8 ranges, never from a test split, and others to check the file on."""

    def some(examples: Examples, count: int) -> Samples:
        task_of(card).check_labels(examples, card)
        chosen = examples.take(balanced(examples.required_labels(), count))
        return samples_of(readable(chosen)[0], card, network.input_shape[1:])[0]

    if dataset and _is_tested(dataset):
        return some(dataset.train, MOST_DESCRIBED), some(dataset.held_out, _MOST_CHECKED)
    if dataset:
        samples = some(dataset.train, MOST_DESCRIBED + _MOST_CHECKED)
        cut = -(-len(samples) // 2)
        return samples.take(range(cut)), samples.take(range(cut, len(samples))) or samples
    if stored.run:
        return stored.run.samples("train"), stored.run.samples("validation")
    if stored.preset:
        samples = stored.replay(_PRESET_SAMPLES)
        return samples, samples
    raise InputError(f"{stored.name}: pass labelled --data, on which the exported file is checked")


def _check_above_chance(
    network: keras.Model, card: Card, samples: Samples, name: str, scale: str | None
) -> None:
    if not samples:
        raise InputError(f"{name}: no ink was found in the data; leave out --input ink")
    accuracy = measure(card, samples.prepared(), samples.labels, network, None).accuracy
    chance = 1 / len(card.labels)
    if accuracy < chance + 0.25 * (1 - chance):
        others = " or ".join(f"--input-scale={other}" for other in INPUT_SCALES if other != scale)
        raise ExportError(
            f"{name}: accuracy is {accuracy:.1%}, near chance ({chance:.1%}), so nothing was "
            "written. Check the input "
            f"scale (try {others}) and the label order (--label-order; assumed "
            f"{listed(card.labels)})"
        )
