"""The page on which people mark and name a form's fields. It needs no network."""

import base64
import filecmp
import io
import json
import shutil
from pathlib import Path
from typing import Any

import jinja2

from edge import InputError
from edge.documents.form_file import (
    FORMAT_VERSION,
    KINDS,
    SMALLEST_FIELD,
    FormFile,
    reference_pages,
)
from edge.documents.reading import Models
from edge.imaging.picture import Picture
from edge.outputs.files import replacing
from keras_handwriting.form_page.proposals import proposals
from keras_handwriting.form_page.trials import trials

_SHOWN = 2400  # pixels, of the reference's longer side
_MOST_PROPOSED = 600  # on a page
_MARK = b'<meta name="generator" content="keras-handwriting form">'


def write(source: Path, out: Path | None) -> tuple[Path, Path]:
    """The page for a reference or a form file, and that file. A new one gets proposed fields."""
    is_form = source.suffix.lower() == ".json"
    path = out or source.with_suffix(".json")
    if path.suffix.lower() != ".json":
        raise InputError(f"{path}: --out takes a file that ends in .json")
    page = path.with_suffix(".html")
    if page.exists() and _MARK not in page.read_bytes()[:1000]:
        raise InputError(f"{page}: exists, and is no page of this command; choose another --out")
    old = FormFile.load(source if is_form else path) if is_form or path.exists() else None
    original = old.reference if old and is_form else source
    pictures = reference_pages(original)
    if old and not filecmp.cmp(old.reference, original, shallow=False):
        raise InputError(
            f"{path}: exists, and is the form of {old.reference.name}; choose another --out"
        )
    if is_form and path.exists() and not path.samefile(source):
        raise InputError(f"{path}: exists already; open it, or choose another --out")
    found = [proposals(picture)[:_MOST_PROPOSED] for picture in pictures]
    boxes = [(number, one) for number, some in enumerate(found, 1) for one in some]
    fields = [
        {"name": f"field_{index}", "box": list(one.box), "kind": one.kind}
        | ({"page": number} if number > 1 else {})
        for index, (number, one) in enumerate(boxes, 1)
    ]
    content = old.content if old else {"format_version": FORMAT_VERSION, "fields": fields}
    if not path.exists():
        content = {
            "format_version": FORMAT_VERSION,
            "reference": _beside(original, path).name,
            "fields": content["fields"],
        }
        with replacing(path) as scratch:
            scratch.write_text(_as_json(content), "utf-8")
    models, shown = Models(), []
    for number, (picture, some) in enumerate(zip(pictures, found, strict=True), 1):
        own = [
            one.box.within(picture.extent)
            for one in (old.fields if old else ())
            if one.page == number
        ]
        tried = [
            box
            for box in {*own, *(one.box for one in some)}
            if min(box.width, box.height) >= SMALLEST_FIELD
        ]
        shown.append(_shown(picture) | trials(picture, sorted(tried), models))
    data = {"name": path.name, "form": content, "pages": shown, "smallest": SMALLEST_FIELD}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True
    )
    with replacing(page) as scratch:
        html = environment.get_template("page.html").render(data=data, kinds=KINDS)
        scratch.write_text(html, "utf-8", errors="backslashreplace")
    return page, path


def _beside(reference: Path, form: Path) -> Path:
    copy = form.with_name(reference.name)
    if not copy.exists():
        with replacing(copy) as scratch:
            shutil.copyfile(reference, scratch)
    elif not filecmp.cmp(reference, copy, shallow=False):
        raise InputError(
            f"{copy}: exists, and is not {reference}; choose an --out in another folder"
        )
    return copy


def _as_json(content: dict[str, Any]) -> str:
    """A field a line."""
    head = json.dumps({key: value for key, value in content.items() if key != "fields"})[:-1]
    lines = ",\n".join(f"  {json.dumps(field, ensure_ascii=False)}" for field in content["fields"])
    return f'{head}, "fields": [\n{lines}\n]}}\n'


def _shown(picture: Picture) -> dict[str, Any]:
    whole, file = picture.at_full_size(), io.BytesIO()
    whole.resized(min(_SHOWN / max(whole.image.size), 1)).image.save(file, "JPEG", quality=80)
    return {
        "image": base64.b64encode(file.getvalue()).decode(),
        "width": whole.extent.width,
        "height": whole.extent.height,
    }
