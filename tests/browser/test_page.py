import base64
import os
from dataclasses import replace

import numpy as np
import pytest
from drawing import ROOT, SHAPES, golden_inks, python
from PIL import Image
from playwright.sync_api import expect

import keras_handwriting as kh
from converters import web
from edge import InputError, Recognizer
from keras_handwriting.synthetic import digit_shapes


@pytest.fixture(scope="module")
def digits_page(tmp_path_factory, tfjs_file):
    return kh.export("digits", "web", tmp_path_factory.mktemp("web"), local_tfjs=tfjs_file)


def visit(page, path):
    page.goto(path.as_uri())
    expect(page.locator("#reading")).to_have_text("Draw one character", timeout=60_000)


def places(page, symbol, size, corner):
    box = page.locator("#pad").bounding_box()
    origin = np.array([box["x"], box["y"]])
    return [
        (origin + (np.array(path) * size + corner) * box["width"]).tolist()
        for path in SHAPES[symbol]
    ]


def draw(page, symbol, size=0.6, corner=(0.2, 0.2)):
    page.locator("#pad").scroll_into_view_if_needed()
    for first, *rest in places(page, symbol, size, corner):
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        page.mouse.up()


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


def test_arabic_loads_the_pinned_library_and_checks_its_hash(page, tfjs_file, tmp_path):
    path, script = kh.export("arabic", "web", tmp_path / "arabic.html"), [tfjs_file.read_bytes()]
    page.route(
        web.TFJS_URL,
        lambda route: route.fulfill(body=script[0], headers={"Access-Control-Allow-Origin": "*"}),
    )
    visit(page, path)
    draw(page, "ت")
    expect(page.locator("#reading")).to_have_text("ت")
    script[0] += b"// changed"
    page.reload()
    expect(page.locator("#reading")).to_contain_text("did not load")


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


def test_labels_stay_text_and_corrections_come_back_as_training_data(page, tfjs_file, tmp_path):
    labels = ["</script><script>boom()</script>", '=A1,"x"', "ب", *"3456789"]
    card = replace(Recognizer("digits").card, labels=tuple(labels))
    web.write(kh.from_preset("digits"), card, "<b>mine</b>", tmp_path / "page.html", tfjs_file)
    visit(page, tmp_path / "page.html")
    expect(page.locator("h1")).to_have_text("Draw for <b>mine</b>")
    for index, symbol in enumerate("0173"):
        draw(page, symbol)
        if not index:
            expect(page.locator("#reading")).to_have_text(labels[0])
        page.locator("#labels button").nth(index).click()
    page.locator("#collected button").last.click()
    page.reload()
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "drawings.zip")
    drawings = kh.data.load(tmp_path / "drawings.zip").train
    assert drawings.labels == labels[:3]
    assert [Recognizer().read(image).text for image in drawings.images] == ["0", "1", "7"]


def test_draw_opens_the_page(tmp_path):
    result = python(
        "-m",
        "keras_handwriting",
        "draw",
        cwd=tmp_path,
        env=os.environ | {"BROWSER": "echo opened %s"},
    )
    assert f"opened {(tmp_path / 'runs/draw-digits.html').as_uri()}" in result.stdout


def test_a_line_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="single characters"):
        kh.export("numbers", "web", tmp_path)
