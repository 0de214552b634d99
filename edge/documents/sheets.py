"""A picture to a `Sheet`, for the command line: as tables, or as a form."""

from dataclasses import dataclass

from PIL import Image

from edge.documents.forms import Form
from edge.documents.tables import NO_TABLE, TableReader
from edge.imaging.picture import Picture
from edge.inputs.images import page_name
from edge.outputs.exhibits import Exhibit, exhibits
from edge.outputs.sheets import Sheet


@dataclass(frozen=True)
class SheetReader:
    reader: TableReader | Form
    with_exhibits: bool = False

    def __call__(self, picture: Picture, path: str, page: int = 1) -> Sheet:
        shown: list[Exhibit] = []
        if isinstance(self.reader, Form):
            filled = self.reader.examine(picture)
            if self.with_exhibits and filled.flat:
                kinds = [
                    field.kind == "number"
                    for field in self.reader.fields
                    if field.page == filled.page
                ]
                cells = [
                    (one.box, one.lines, kind)
                    for one, kind in zip(filled.entries, kinds, strict=True)
                ]
                shown = exhibits(Image.fromarray(filled.flat.grey), cells)
            return Sheet(path, page, fields=filled.fields, form_page=filled.page, exhibits=shown)
        found = self.reader.examine(picture)
        for _, table, is_number in found if self.with_exhibits else ():
            rows = (zip(*both, strict=True) for both in zip(table.rows, is_number, strict=True))
            cells = [(one.box, one.lines, kind) for row in rows for one, kind in row]
            shown += exhibits(Image.fromarray(table.flat.grey), cells)
        error = "" if found else f"{page_name(path, page - 1)}: {NO_TABLE}"
        return Sheet(path, page, [one.table for one in found], exhibits=shown, error=error)
