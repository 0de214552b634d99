import json

import numpy as np
import pytest
from drawing import python
from PIL import Image
from playwright.sync_api import expect
from sheets import FIELDS, blank, filled, form_file, photographed

from edge import Form, InputError
from keras_handwriting import form_page


def on_screen(page, *points):
    frame = page.locator("#stage").bounding_box()
    return [
        (frame["x"] + x * frame["width"] / 900, frame["y"] + y * frame["height"] / 960)
        for x, y in points
    ]


def by_mouse(page, start, end):
    start, end = on_screen(page, start, end)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def by_finger(page, start, end):
    page.evaluate("scrollTo(0, 0)")
    start, end = np.array(on_screen(page, start, end))
    touches = page.context.new_cdp_session(page)
    for kind, share in [
        ("touchStart", 0),
        ("touchMove", 0.5),
        ("touchMove", 1),
        ("touchEnd", None),
    ]:
        points = (
            [] if share is None else [dict(zip("xy", start + share * (end - start), strict=True))]
        )
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def saved(page, path):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path)
    return json.loads(path.read_text())


def test_the_command_proposes_the_printed_boxes_and_keeps_the_reference_beside(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("BROWSER", "true")
    Image.fromarray(blank()).save(tmp_path / "blank.pdf")
    result = python(
        "-m", "keras_handwriting", "form", "blank.pdf", "--out", "job/survey.json", cwd=tmp_path
    )
    assert result.stdout.strip() == (tmp_path / "job" / "survey.html").as_uri()
    fields = Form(tmp_path / "job" / "survey.json").fields
    assert [field.kind for field in fields] == ["number"] * 4 + ["checkbox"] * 2
    assert np.allclose([field.box for field in fields], [field["box"] for field in FIELDS], atol=4)


@pytest.mark.parametrize(("width", "drag"), [(1280, by_mouse), (390, by_finger)])
def test_a_field_is_drawn_moved_named_tried_and_saved(page, tmp_path, width, drag):
    Image.fromarray(filled()).save(tmp_path / "copy.png")
    html, path = form_page.write(tmp_path / "copy.png", None)
    page.set_viewport_size({"width": width, "height": 844})
    page.goto(html.as_uri())
    page.click("#clear")
    drag(page, (330, 50), (600, 125))
    drag(page, (400, 90), (400, 210))
    drag(page, (612, 252), (652, 252))
    expect(page.locator("#trial b")).to_have_text("170")
    page.fill("#name", "<i>depth")
    page.fill("#pattern", r"\d+")
    (field,) = saved(page, path)["fields"]
    assert np.allclose(field.pop("box"), FIELDS[0]["box"], atol=5)
    assert field == {"name": "<i>depth", "kind": "number", "pattern": r"\d+"}
    assert Form(path).read(photographed(filled("54")))["<i>depth"].text == "54"
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_an_existing_form_opens_whole_and_a_faulty_one_is_not_saved(page, tmp_path):
    before = (path := form_file(tmp_path)).read_text()
    page.goto(form_page.write(tmp_path / "blank.png", path)[0].as_uri())
    assert path.read_text() == before
    page.click("#list >> text=spare")
    page.keyboard.type("depth")
    page.click("#save")
    expect(page.locator("#problem")).to_contain_text("has the name of another field")
    page.set_input_files("#file", path)
    expect(page.locator("#list")).to_contain_text("spare")
    assert saved(page, tmp_path / "again.json") == json.loads(before)


def test_no_other_file_is_overwritten(tmp_path):
    path = form_file(tmp_path)
    Image.fromarray(filled()).save(tmp_path / "other.png")
    with pytest.raises(InputError, match=r"is the form of blank\.png"):
        form_page.write(tmp_path / "other.png", path)
    path.with_suffix(".html").write_text("mine")
    with pytest.raises(InputError, match="is no page of this command"):
        form_page.write(path, None)
