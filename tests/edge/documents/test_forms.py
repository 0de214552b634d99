import json
import shutil

import cv2
import numpy as np
import pytest
from sheets import (
    ANSWERS,
    FIELDS,
    MARKS,
    blank,
    filled,
    form_file,
    paper,
    photographed,
    table,
    written,
)

from edge import Form, InputError
from edge.runtime.presets import model_file


def texts(fields):
    return {name: reading.text for name, reading in fields.items()}


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    return Form(form_file(tmp_path_factory.mktemp("form")))


@pytest.mark.parametrize("degrees", [4, 130, 270])
def test_a_photo_is_read_at_any_angle(form, degrees):
    fields = form.read(photographed(filled(), degrees))
    assert texts(fields) == ANSWERS
    assert all(reading.accepted for reading in fields.values())


def test_a_blank_is_surely_empty(form):
    fields = form.read(blank())
    assert all(one.accepted and not one.text for one in fields.values())
    assert np.allclose(fields["depth"].box, FIELDS[0]["box"], atol=2)


def test_a_filled_reference_lends_no_writing_and_hides_none(tmp_path):
    form = Form(form_file(tmp_path, pages=[filled()]))
    assert texts(form.read(filled())) == ANSWERS
    assert texts(form.read(photographed(filled("175")))) == ANSWERS | {"depth": "175"}
    assert set(texts(form.read(photographed(blank()))).values()) == {""}


@pytest.mark.parametrize(
    "other",
    [
        paper(),
        paper(1, 1),
        table(paper(), MARKS),
        blank("Order slip for school lunch", ("Pupil", "Class no.", "Allergy to", "Menu")),
    ],
)
def test_another_sheet_is_flagged(form, other):
    assert {one.reason_code for one in form.read(other).values()} == {"not_this_form"}


def test_fields_out_of_view_or_under_something_are_not_empty(form):
    sheet = filled()
    cv2.rectangle(sheet, (300, 390), (680, 505), 215, -1)
    fields = form.read(sheet[:640])
    assert fields["spare"].reason_code == "covered"
    assert fields["rain"].reason_code == fields["wind"].reason_code == "cut_off"
    assert (fields["depth"].text, fields["depth"].accepted) == ("170", True)


def test_faint_ink_is_not_empty(form):
    depth = form.read(photographed(filled(darkness=0.06)))["depth"]
    assert depth.text == "170" or not depth.accepted


def test_a_number_that_runs_out_of_its_box_is_not_accepted(form):
    written(sheet := blank(), "3457", (540, 188))
    assert form.read(sheet)["depth"].reason_code == "crosses_border"


def test_pattern_choices_and_model_are_each_fields_own(tmp_path):
    shutil.copy(model_file("digits"), tmp_path / "own.tflite")
    changes = [{"pattern": "\\d{5}"}, {}, {"model": "own.tflite"}, {"choices": ["1", "77"]}]
    form = Form(
        form_file(
            tmp_path, [field | change for field, change in zip(FIELDS, changes, strict=False)]
        )
    )
    written(sheet := filled(), "73", (360, 428), pitch=1.2)
    codes = {name: one.reason_code for name, one in form.read(sheet).items()}
    assert codes == {
        "depth": "pattern_mismatch",
        "station": None,
        "spare": "several_characters",
        "team": "not_a_choice",
    }


def test_the_pages_of_a_form_are_told_apart(tmp_path):
    second = blank(
        "Continued: water and weather", ("Width", "Bank side", "Birds seen", "Checked by")
    )
    fields = [FIELDS[0], FIELDS[0] | {"name": "width", "page": 2}]
    form = Form(form_file(tmp_path, fields, [blank(), second.copy()]))
    written(second, "54", (360, 188))
    assert texts(form.read(photographed(second), filled())) == {"depth": "170", "width": "54"}
    assert form.read(second)["depth"].reason_code == "missing_page"
    with pytest.raises(InputError, match="more than one sheet"):
        form.read(second, second)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"patern": "1"}, "field 'depth': unknown key 'patern'; did you mean 'pattern'?"),
        ({"kind": "numbr"}, "field 'depth': unknown kind 'numbr'; did you mean 'number'?"),
        ({"kind": ["a"]}, "unknown kind"),
        ({"name": "station"}, "field 'station': another field has this name too; rename one"),
        ({"name": None}, "field 1: 'name' must be"),
        ({"box": [800, 10, 950, 90]}, "field 'depth': its box [800, 10, 950, 90] reaches outside"),
        ({"box": [330, 170, 310, 75]}, "not a width and a height"),
        ({"box": "1,2,3,4"}, "'box' must be four numbers"),
        ({"page": 2}, "field 'depth': blank.png has no page 2"),
        ({"pattern": "("}, "field 'depth': its pattern '(' is not a regular expression"),
        ({"kind": "choice"}, "field 'depth': 'choices' must list"),
        ({"choices": ["a"]}, "a number field takes no 'choices'"),
        ({"model": "gone"}, "field 'depth': its model"),
    ],
)
def test_a_fault_in_a_field_is_named(tmp_path, change, message):
    with pytest.raises(InputError) as error:
        Form(form_file(tmp_path, [FIELDS[0] | change, *FIELDS[1:]]))
    assert str(error.value).startswith(f"{tmp_path / 'survey.json'}: ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("blank.png", "lost.png", "lost.png is missing"),
        ('"fields"', '"feilds"', "did you mean 'fields'"),
        ('"format_version": 1', '"format_version": 2', "upgrade the package"),
        ("\\\\d", "\\d", "write each backslash twice"),
        (
            '"kind": "choice"',
            '"kind": "choice", "kind": "text"',
            "field 'team': the key 'kind' stands twice",
        ),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, old, new, message):
    path = form_file(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        Form(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_opens(tmp_path, encoding):
    path = form_file(tmp_path, [FIELDS[0] | {"name": "Tiefe ü"}])
    path.write_text(json.dumps(json.loads(path.read_text()), ensure_ascii=False), encoding)
    assert [field.name for field in Form(path).fields] == ["Tiefe ü"]


def test_a_reference_needs_print(tmp_path):
    with pytest.raises(InputError, match="too little print"):
        Form(form_file(tmp_path, pages=[paper(900, 960)]))


def test_a_tall_1_in_a_filled_reference_is_no_divider(tmp_path):
    sheet = blank()
    written(sheet, "7  7", (380, 183), size=60, pitch=0.5)
    cv2.line(sheet, (446, 183), (445, 246), 50, 3)
    depth = Form(form_file(tmp_path, pages=[sheet])).read(sheet)["depth"]
    # So straight a stroke may be a divider to the model too, but the model must get to see it.
    assert depth.text == "717" or (not depth.accepted and depth.alternatives[0].text == "717")
