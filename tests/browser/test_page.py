import base64
import os

import numpy as np
import pytest
from drawing import ROOT, golden_inks, python
from pad import draw, places, visit
from PIL import Image
from playwright.sync_api import expect

import keras_handwriting as kh
from converters import web
from edge import Card, InputError, Recognizer
from keras_handwriting.synthetic import digit_shapes


@pytest.fixture(scope="module")
def arabic_page(tmp_path_factory):
    return kh.export("arabic", "web", tmp_path_factory.mktemp("web"))


@pytest.mark.parametrize(
    ("size", "corner"), [(0.14, (0.4, 0.4)), (0.92, (0.04, 0.04)), (0.3, (0.66, 0.05))]
)
def test_reads_small_large_and_off_centre_drawings(page, digits_page, size, corner):
    visit(page, digits_page)
    for digit in "0347":
        draw(page, digit, size, corner)
        expect(page.locator("#reading")).to_have_text(digit)
        page.click("#clear")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_reads_a_finger(page, digits_page):
    visit(page, digits_page)
    screen = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(places(page, "3", 0.6, (0.2, 0.2))[0]):
        screen.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]},
        )
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#reading")).to_have_text("3")


def test_unsure_undo_and_candidates(page, digits_page):
    visit(page, digits_page)
    draw(page, "5")
    draw(page, "#")
    expect(page.locator("#reading")).to_have_text("unsure")
    page.click("#undo")
    expect(page.locator("#reading")).to_have_text("5")
    expect(page.locator("#candidates li")).to_have_count(3)
    page.click("#clear")
    page.click("#undo")
    expect(page.locator("#reading")).to_have_text("5")


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390), (568, 320)])
def test_the_arabic_page_fits_a_phone_and_shows_every_label(page, arabic_page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit(page, arabic_page)
    tools = page.locator("#clear").bounding_box()
    assert tools["y"] + tools["height"] <= height
    assert page.evaluate("$('labels').scrollHeight <= $('labels').clientHeight")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    draw(page, "ت")
    expect(page.locator("#reading")).to_have_text("ت")


def test_framing_matches_the_golden_frames(page, digits_page):
    visit(page, digits_page)
    golden = np.asarray(Image.open(ROOT / "tests/edge/golden/frames.png"))
    script = """([width, values]) => {
        const data = Float32Array.from(values);
        return [...frameCharacter({width, height: width, data}, card.frame).data];
    }"""
    for index, ink in enumerate(golden_inks()):
        frame = np.reshape(page.evaluate(script, [len(ink), ink.ravel().tolist()]), (32, 32))
        assert np.abs(frame - golden[:, 32 * index : 32 * index + 32]).max() <= 1


def test_the_page_and_edge_agree(page, digits_page):
    visit(page, digits_page)
    rng, recognizer, agreed = np.random.default_rng(0), Recognizer("digits"), []
    for digit in "0123456789" * 20:
        size = rng.uniform(50, 280)
        points = (
            digit_shapes.digit(digit, rng) * size + 159 + rng.uniform(-0.5, 0.5, 2) * (290 - size)
        )
        lifts = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > 0.05 * size) + 1
        strokes = [stroke.tolist() for stroke in np.split(points, lifts)]
        script = """(next) => {
            setStrokes(next);
            return [document.querySelector("#candidates bdi").textContent, pad.toDataURL()];
        }"""
        text, image = page.evaluate(script, strokes)
        agreed.append(recognizer.read(base64.b64decode(image.split(",")[1])).text == text)
    assert np.mean(agreed) >= 0.98


def test_draw_opens_the_page(tmp_path):
    result = python(
        "-m",
        "keras_handwriting",
        "draw",
        cwd=tmp_path,
        env=os.environ | {"BROWSER": "echo opened %s"},
    )
    assert f"opened {(tmp_path / 'runs/draw-digits.html').as_uri()}" in result.stdout


def test_a_pixels_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="--input ink"):
        web.write(kh.models.mlp((8, 8, 1), 1), Card(("a",)), "mine", tmp_path / "page.html")
