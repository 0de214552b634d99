"""A form file: the reference's name, and the fields on it."""

import difflib
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge.errors import InputError
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.inputs.images import decode_page, page_areas
from edge.recognition.acceptance import Pattern

FORMAT_VERSION = 1
KINDS = ("number", "text", "checkbox", "choice")
SMALLEST_FIELD = 6  # pixels
_KEYS = ("format_version", "reference", "fields")
_NEEDED, _OPTIONAL = ("name", "box", "kind"), ("page", "pattern", "choices", "model")
_KINDS_WITH = {
    "pattern": ("number", "text"),
    "choices": ("choice",),
    "model": ("number", "text", "choice"),
}
_LARGEST = 10_000_000  # bytes
_MOST_FIELDS, _MOST_PAGES = 5000, 30


@dataclass(frozen=True)
class Field:
    name: str
    box: Box
    kind: str
    page: int = 1
    pattern: Pattern | None = None
    choices: tuple[str, ...] = ()
    model: str | None = None


@dataclass(frozen=True)
class FormFile:
    """`content` is the file as it is written."""

    path: Path
    reference: Path
    fields: tuple[Field, ...]
    content: dict[str, Any]

    @classmethod
    def load(cls, path: Path) -> "FormFile":
        try:
            content = _parsed(path)
            _check_keys(content, _KEYS, ())
            fields = _fields(content)
            if not isinstance(content["reference"], str) or not content["reference"].strip():
                raise InputError("'reference' must name a copy of the form, such as \"blank.png\"")
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        reference = path.parent / content["reference"].replace("\\", "/")
        if not reference.is_file():
            raise InputError(
                f"{path}: its reference {reference} is missing; put it there, or name another"
            )
        return cls(path, reference, fields, content)

    def checked_reference(self) -> list[Picture]:
        """Its pages, once every field is known to lie on one."""
        try:
            pictures = reference_pages(self.reference)
        except InputError as error:
            raise InputError(f"{self.path}: its reference {error}") from error
        for field in self.fields:
            if field.page > len(pictures):
                raise self.error(
                    field, f"{self.reference.name} has no page {field.page}; correct its 'page'"
                )
            extent = pictures[field.page - 1].extent
            if field.box.within(extent) != field.box:
                raise self.error(
                    field,
                    f"its box {list(field.box)} reaches outside the {extent.width}x{extent.height} "
                    f"pixels of {self.reference.name}; move it with "
                    f" 'keras-handwriting form {self.path}'",
                )
        return pictures

    def error(self, field: Field, problem: str) -> InputError:
        return InputError(f"{self.path}: field '{field.name}': {problem}")


def reference_pages(path: Path) -> list[Picture]:
    if (count := len(page_areas(path))) > _MOST_PAGES:
        raise InputError(
            f"{path}: has {count} pages, but a form may have {_MOST_PAGES}; use a file of one copy"
        )
    return [decode_page(path, index) for index in range(count)]


def _parsed(path: Path) -> Any:
    try:
        if path.stat().st_size > _LARGEST:
            raise InputError(f"larger than the limit of {_LARGEST // 10**6} MB for a form file")
        return json.loads(path.read_bytes(), object_pairs_hook=_unique)
    except OSError as error:
        raise InputError(
            f"{error.strerror}; make a form file with 'keras-handwriting form BLANK'"
        ) from error
    except json.JSONDecodeError as error:
        hint = "; write each backslash twice" if "escape" in error.msg else "; correct it there"
        raise InputError(f"not valid JSON ({error}){hint}") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            "not a form file in UTF-8; save it with that encoding, or make one with "
            "'keras-handwriting form BLANK'"
        ) from error


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            owner = f"field '{name}': " if (name := dict(pairs).get("name")) else ""
            raise InputError(f"{owner}the key '{key}' stands twice; remove one")
    return dict(pairs)


def _check_keys(content: Any, needed: Collection[str], optional: Collection[str]) -> None:
    if not isinstance(content, dict):
        raise InputError(f"must be an object with the keys {', '.join(needed)}")
    version = content.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION and "format_version" in needed:
        raise InputError(
            f"has format {version!r}, but this version reads format {FORMAT_VERSION}; "
            "upgrade the package"
        )
    for key in content:
        if key not in (allowed := [*needed, *optional]):
            raise InputError(f"unknown key '{key}'; {_advice(key, allowed)}")
    for key in needed:
        if key not in content:
            raise InputError(f"the key '{key}' is missing; add it")


def _advice(wrong: Any, allowed: Collection[str]) -> str:
    close = difflib.get_close_matches(str(wrong).strip().lower(), allowed, 1)
    return f"did you mean '{close[0]}'?" if close else f"use one of {', '.join(allowed)}"


def _fields(content: dict[str, Any]) -> tuple[Field, ...]:
    if not isinstance(content["fields"], list):
        raise InputError("'fields' must be a list")
    if len(content["fields"]) > _MOST_FIELDS:
        raise InputError(f"more than the limit of {_MOST_FIELDS:,} fields; split the form")
    fields: dict[str, Field] = {}
    for number, entry in enumerate(content["fields"], 1):
        name = entry.get("name") if isinstance(entry, dict) else None
        try:
            field = _field(entry)
            if (
                fields.setdefault(unicodedata.normalize("NFC", field.name.strip()), field)
                is not field
            ):
                raise InputError("another field has this name too; rename one")
        except InputError as error:
            raise InputError(f"field {f'{name!r}' if name else number}: {error}") from error
    return tuple(fields.values())


def _field(entry: Any) -> Field:
    _check_keys(entry, _NEEDED, _OPTIONAL)
    name, kind, page = entry["name"], entry["kind"], entry.get("page", 1)
    if not _is_text(name):
        raise InputError("'name' must be some text, in quotes")
    if kind not in KINDS:
        raise InputError(f"unknown kind {kind!r}; {_advice(kind, KINDS)}")
    if type(page) is not int or page < 1:
        raise InputError(f"'page' must be a whole number from 1 on, not {page!r}")
    for key, kinds in _KINDS_WITH.items():
        if entry.get(key) and kind not in kinds:
            raise InputError(f"a {kind} field takes no '{key}'; remove that, or change the kind")
    choices, model = entry.get("choices") or [], entry.get("model")
    if kind == "choice" and not (
        isinstance(choices, list) and choices and all(map(_is_text, choices))
    ):
        raise InputError('\'choices\' must list texts in quotes, such as ["North", "South"]')
    if model is not None and not _is_text(model):
        raise InputError("'model' must name a preset, a run folder or a .tflite file")
    choices = tuple(dict.fromkeys(unicodedata.normalize("NFC", one) for one in choices))
    return Field(
        name, _box(entry["box"]), kind, page, _pattern(entry.get("pattern")), choices, model
    )


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _box(value: Any) -> Box:
    is_four = isinstance(value, list) and len(value) == 4
    if not (is_four and all(type(one) in (int, float) and abs(one) < math.inf for one in value)):
        raise InputError(f"'box' must be four numbers, [left, top, right, bottom], not {value!r}")
    box = Box(*map(round, value))
    if min(box.width, box.height) < SMALLEST_FIELD:
        raise InputError(
            f"its box {value} is under {SMALLEST_FIELD} pixels wide or high; give left, top, "
            "right and bottom in pixels, not a width and a height"
        )
    return box


def _pattern(value: Any) -> Pattern | None:
    try:
        return re.compile(value) if value else None
    except (re.error, TypeError, OverflowError) as error:
        raise InputError(
            f"its pattern {value!r} is not a regular expression ({error}); correct it"
        ) from error
