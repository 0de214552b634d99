"""What a filled reference reads as, for the page to show in whichever boxes people draw."""

from collections.abc import Sequence
from typing import Any

from PIL import Image

from edge import Box, Reading
from edge.documents.reading import Models, placed, read_entry, read_number
from edge.imaging.picture import Picture
from edge.layout.sheets.reference import Reference
from edge.recognition.checkbox import read_checkbox


def trials(picture: Picture, boxes: Sequence[Box], models: Models) -> dict[str, Any]:
    """Each box's reading as each kind of field, and the page's words for boxes drawn elsewhere."""
    reference, in_boxes = Reference.of(picture, boxes), []
    flat, grey = reference.flat, Image.fromarray(reference.flat.grey)
    for box, slot in zip(boxes, reference.slots, strict=True):
        entry = slot.entry(flat, slot.box)
        kinds = {
            "number": placed(read_number(entry, models), entry, flat),
            "text": placed(read_entry(entry, models.text), entry, flat),
            "checkbox": read_checkbox(grey, slot.box, None),
        }
        in_boxes.append({"box": box} | {kind: _brief(reading) for kind, reading in kinds.items()})
    lines = models.text.read_prepared(models.text.prepare(picture)).lines
    words = [
        {"box": word.box} | _brief(word)
        for line in lines
        for word in line.words or [line]
        if word.text
    ]
    return {"boxes": in_boxes, "words": words}


def _brief(reading: Reading) -> dict[str, Any]:
    return {"text": reading.text, "reason": reading.reason}
