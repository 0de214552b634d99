"""Read the fields of a form from filled sheets."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from edge.documents.form_file import Field, FormFile
from edge.documents.reading import Model, Models, placed, read_entry, read_number
from edge.errors import InputError
from edge.imaging.picture import Picture
from edge.inputs.images import ImageSource, decode, pages
from edge.layout.sheets.alignment import Features, Fit
from edge.layout.sheets.entries import Entry
from edge.layout.sheets.fields import Slot
from edge.layout.sheets.flat import Flat
from edge.layout.sheets.reference import Reference
from edge.recognition.checkbox import read_checkbox
from edge.recognizer import Recognizer
from edge.results import Reading, ReasonCode
from edge.runtime.presets import PRESETS

_UNREAD = Reading("", 0.0)


class Filled(NamedTuple):
    """One page of a form as it was read. `page` is the reference's, or 0 if it is none of them."""

    page: int
    fields: dict[str, Reading]
    flat: Flat | None = None
    entries: tuple[Entry, ...] = ()


class Form:
    """Reads sheets of the form that a form file describes. It is safe to share between threads.

        Form("survey.json").read("sheet.jpg")["depth"].text

    `model` reads the fields that name none of their own. The options are `Recognizer`'s.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        model: Model | None = None,
        *,
        threshold: float | None = None,
        words: Iterable[str] = (),
    ) -> None:
        file = FormFile.load(Path(path))
        if not file.fields:
            raise InputError(
                f"{path}: has no fields; mark some with 'keras-handwriting form {path}'"
            )
        self.fields, self._models = file.fields, Models(model, threshold, words)
        self._own = {
            field.name: self._own_model(file, field) for field in self.fields if field.model
        }
        self._references = dict(_references(file, file.checked_reference()))

    def read(self, *images: ImageSource) -> dict[str, Reading]:
        """A reading for each field. Give all the pages of one sheet, as one file or several.

        No field is accepted of a page that is missing, or of a sheet that is not this form.
        """
        filled = [self.examine(picture) for image in images for picture in _pictures(image)]
        numbers = [one.page for one in filled if one.page]
        if len(set(numbers)) < len(numbers):
            raise InputError("these pages are of more than one sheet; read each sheet on its own")
        return self.gathered(one.fields for one in filled if one.page or not numbers)

    def gathered(self, pages: Iterable[dict[str, Reading]]) -> dict[str, Reading]:
        """The fields of a sheet's pages, in the form's order."""
        found = {name: reading for fields in pages for name, reading in fields.items()}
        missing = _UNREAD.refused(ReasonCode.MISSING_PAGE)
        return {field.name: found.get(field.name, missing) for field in self.fields}

    def examine(self, picture: Picture) -> Filled:
        features = Features.of(picture)
        fits = {
            page: fit for page, one in self._references.items() if (fit := one.print.fit(features))
        }
        if not fits:
            refused = _UNREAD.refused(ReasonCode.NOT_THIS_FORM)
            return Filled(0, {field.name: refused for field in self.fields})
        page = max(fits, key=lambda page: fits[page].found)
        reference, fields = self._references[page], [one for one in self.fields if one.page == page]
        flat = reference.laid_over(picture, fits[page])
        grey, entries, readings = Image.fromarray(flat.grey), [], {}
        for field, slot in zip(fields, reference.slots, strict=True):
            entries.append(entry := _entry(field, slot, flat, fits[page]))
            readings[field.name] = placed(self._reading(field, entry, grey), entry, flat)
        return Filled(page, readings, flat, tuple(entries))

    def _reading(self, field: Field, entry: Entry, grey: Image.Image) -> Reading:
        if field.kind == "checkbox":
            return (
                _UNREAD if entry.fault else read_checkbox(grey, entry.box, self._models.threshold)
            )
        if field.kind == "number" and not field.model:
            return read_number(entry, self._models, field.pattern)
        is_numeric = field.choices and not any(map(str.isalpha, "".join(field.choices)))
        usual = self._models.numbers if is_numeric else self._models.text
        return read_entry(entry, self._own.get(field.name, usual), field.pattern, field.choices)

    def _own_model(self, file: FormFile, field: Field) -> Recognizer:
        name = field.model or ""
        try:
            return self._models.named(
                name if name in PRESETS else file.path.parent / name.replace("\\", "/")
            )
        except InputError as error:
            raise file.error(field, f"its model {error}") from error


def _references(file: FormFile, pictures: list[Picture]) -> Iterator[tuple[int, Reference]]:
    for page, picture in enumerate(pictures, 1):
        boxes = [field.box for field in file.fields if field.page == page]
        reference = Reference.of(picture, boxes)
        if reference.print.is_enough:
            yield page, reference
        elif boxes:
            raise InputError(
                f"{file.path}: page {page} of {file.reference.name} has too little print to "
                "align sheets by; use a sharp picture of the whole form"
            )


def _entry(field: Field, slot: Slot, flat: Flat, fit: Fit) -> Entry:
    box, fault = slot.located(flat, fit)
    entry = Entry(box) if field.kind == "checkbox" else slot.entry(flat, box)
    return replace(entry, fault=fault or entry.fault)


def _pictures(image: ImageSource) -> Iterator[Picture]:
    for picture in (
        pages(image) if isinstance(image, str | os.PathLike | bytes) else [decode(image)]
    ):
        if isinstance(picture, InputError):
            raise picture
        yield picture
