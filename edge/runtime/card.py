"""The model card: everything needed to use a model, stored in a zip at the end of its file."""

import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from edge.errors import InputError

FORMAT_VERSION = 2
CAUTIOUS_THRESHOLD = 0.97  # for a model whose confidence could not be calibrated
_TRAITS = 17  # that describe a picture
_SINCE_FORMAT_2 = ["text", "familiar"]
_LARGEST_ENTRY = 10_000_000

TaskName = Literal["character", "line"]
InputKind = Literal["ink", "pixels"]


@dataclass(frozen=True)
class Frame:
    """Geometry in frame pixels: the ink spans `box` of `size`, in a pen between the two widths."""

    size: int = 32
    box: int = 26
    thinnest_pen: float = 2.0
    thickest_pen: float = 3.0


@dataclass(frozen=True)
class TextFormat:
    """How a model reads grey crops, `height` high and with `margin` blank columns at each end.

    `language_weight` is 0 for a model that uses no language model. `confidence` weighs the evidence
    for a word; at first it takes the network's probability as it is.
    """

    height: int = 40
    margin: int = 24  # with less, the network's own edge is too near the last symbol
    language_weight: float = 0.0
    confidence: tuple[float, ...] = (0.0, 1.0, 0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Familiar:
    """The pictures that a `pixels` model knows: an ellipsoid in the space of their traits."""

    centre: tuple[float, ...]
    axes: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Card:
    """A model has a `frame` for ink, or a `text` format, or neither and takes plain pixels.

    With `rejects`, a logit of 0 for "none of these" competes with the model's outputs.
    """

    labels: tuple[str, ...]
    task: TaskName = "character"
    frame: Frame | None = None
    rejects: bool = False
    temperature: float = 1.0
    threshold: float = 0.9
    calibrated: bool = False
    accuracy: dict[str, Any] = field(default_factory=dict)
    data: str = ""
    credit: str = ""
    text: TextFormat | None = None
    familiar: Familiar | None = None

    @property
    def input(self) -> InputKind | Literal["grey"]:
        return "grey" if self.text else "ink" if self.frame else "pixels"

    @property
    def has_letters(self) -> bool:
        return any(map(str.isalpha, self.labels))

    @property
    def outputs(self) -> int:
        """A line model has two outputs after its labels: an unknown character, and CTC's blank."""
        return len(self.labels) + (2 if self.task == "line" else 0)

    def to_json(self) -> str:
        """In the oldest format that can hold the card, so that older runtimes still read it."""
        unused = [key for key in _SINCE_FORMAT_2 if not getattr(self, key)]
        fields = {"format_version": 1 if unused == _SINCE_FORMAT_2 else 2, "input": self.input}
        fields |= {key: value for key, value in asdict(self).items() if key not in unused}
        return json.dumps(fields, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes, name: str) -> "Card":
        try:
            fields = json.loads(text)
            version = fields["format_version"]
            newer = version > FORMAT_VERSION
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{name}: the model card is damaged ({error})") from error
        if newer:
            raise InputError(
                f"{name}: the model card has format {version}, but this version reads up to "
                f"{FORMAT_VERSION}; upgrade the package"
            )
        fields |= {key: None for key in _SINCE_FORMAT_2 if version == 1 or key not in fields}
        for key, (allowed, is_valid) in _FIELDS.items():
            if key not in fields or not is_valid(fields[key]):
                found = repr(fields[key])[:60] if key in fields else "missing"
                raise InputError(f"{name}: the card's '{key}' must be {allowed}, but is {found}")
        if fields["task"] == "line" and not (fields["frame"] or fields["text"]):
            raise InputError(f"{name}: the card of a line model needs a 'frame' or a 'text' format")
        if fields["text"] and (fields["task"] != "line" or {*map(len, fields["labels"])} != {1}):
            raise InputError(f"{name}: a 'text' format needs the task 'line', and single symbols")
        values = {key: fields[key] for key in _FIELDS}
        frame = values["frame"] and Frame(**values["frame"])
        values.update(labels=tuple(values["labels"]), frame=frame)
        if format := values["text"]:
            values["text"] = TextFormat(**format | {"confidence": tuple(format["confidence"])})
        if known := values["familiar"]:
            values["familiar"] = Familiar(tuple(known["centre"]), tuple(map(tuple, known["axes"])))
        return cls(**values)


def with_card(model: bytes, card: Card) -> bytes:
    """A `.tflite` file's bytes with the card appended; interpreters ignore the zip."""
    file = io.BytesIO(model)
    entries = {"card.json": card.to_json(), "labels.txt": "\n".join(card.labels) + "\n"}
    with zipfile.ZipFile(file, "a") as archive:
        for name, text in entries.items():
            archive.writestr(zipfile.ZipInfo(name), text)  # undated, so that builds repeat
        archive.comment = b"CRC-32 of the first %d bytes: %d" % (len(model), zlib.crc32(model))
    return file.getvalue()


def read_card(model: bytes, name: str) -> Card:
    if model[4:8] != b"TFL3":
        raise InputError(f"{name}: not a TFLite model; give a .tflite file or its run folder")
    try:
        with zipfile.ZipFile(io.BytesIO(model)) as archive, archive.open("card.json") as entry:
            text = entry.read(_LARGEST_ENTRY)
    except (zipfile.BadZipFile, KeyError, zlib.error) as error:
        raise InputError(
            f"{name}: no model card inside; the file is cut short, or was not written by "
            "'keras-handwriting export'"
        ) from error
    # Damaged weights would read wrongly, and a damaged graph crashes tflite-runtime.
    checked = re.fullmatch(rb"CRC-32 of the first (\d{1,12}) bytes: (\d{1,12})", archive.comment)
    if checked and zlib.crc32(model[: int(checked[1])]) != int(checked[2]):
        raise InputError(f"{name}: damaged, since its checksum is wrong; copy it again")
    return Card.from_json(text, name)


def _is_positive(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < math.inf


def _is_frame(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == asdict(Frame()).keys()
        and all(map(_is_positive, value.values()))
        and type(value["size"]) is type(value["box"]) is int
        and value["thinnest_pen"] <= value["thickest_pen"] < value["box"] <= value["size"] <= 512
    )


def _is_text_format(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == asdict(TextFormat()).keys()
        and type(value["height"]) is type(value["margin"]) is int
        and 0 <= value["margin"] <= value["height"] <= 512
        and _is_positive(value["height"])
        and isinstance(value["confidence"], list)
        and len(value["confidence"]) == len(TextFormat.confidence)
        and all(
            type(one) in (int, float) and abs(one) < 100
            for one in [value["language_weight"], *value["confidence"]]
        )
    )


def _is_familiar(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == {"centre", "axes"}
        and isinstance(value["axes"], list)
        and len(value["axes"]) == _TRAITS
        and all(
            isinstance(row, list)
            and len(row) == _TRAITS
            and all(type(one) in (int, float) and abs(one) < math.inf for one in row)
            for row in [value["centre"], *value["axes"]]
        )
    )


def _are_labels(value: Any) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(label, str) and label for label in value)
        and len(set(value)) == len(value) > 0
    )


_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "labels": ("a list of different strings", _are_labels),
    "task": ("'character' or 'line'", lambda value: value in ("character", "line")),
    "frame": ("null or a frame's geometry", lambda value: value is None or _is_frame(value)),
    "text": ("null or a text format", lambda value: value is None or _is_text_format(value)),
    "familiar": ("null or a centre with axes", lambda value: value is None or _is_familiar(value)),
    "rejects": ("true or false", lambda value: isinstance(value, bool)),
    "temperature": ("a positive number", _is_positive),
    "threshold": ("above 0 and at most 1", lambda value: _is_positive(value) and value <= 1),
    "calibrated": ("true or false", lambda value: isinstance(value, bool)),
    "accuracy": ("an object", lambda value: isinstance(value, dict)),
    "data": ("a string", lambda value: isinstance(value, str)),
    "credit": ("a string", lambda value: isinstance(value, str)),
}
