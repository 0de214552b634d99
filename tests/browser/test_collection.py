"""Corrected drawings are never lost or mixed up."""

import json
from dataclasses import replace

from pad import downloaded, draw, visit
from playwright.sync_api import expect

import keras_handwriting as kh
from converters import web
from edge import Recognizer

CARD = Recognizer("digits").card


def collect(page, symbol, label=None):
    draw(page, symbol)
    page.locator("#labels button").nth(int(symbol) if label is None else label).click()


def expect_count(page, count):
    expect(page.locator("#download")).to_have_text(f"Download drawings ({count})")


def test_labels_stay_text_and_corrections_come_back_as_training_data(page, tmp_path):
    labels = ["</script><script>boom()</script>", '=A1,"x"', "ب", *"3456789"]
    card = replace(CARD, labels=tuple(labels))
    web.write(kh.from_preset("digits"), card, "<b>mine</b>", tmp_path / "page.html")
    visit(page, tmp_path / "page.html")
    expect(page.locator("h1")).to_have_text("Draw for <b>mine</b>")
    draw(page, "0")
    expect(page.locator("#reading")).to_have_text(labels[0])
    page.click("#clear")
    for index, symbol in enumerate("0173"):
        collect(page, symbol, index)
    page.get_by_role("button", name="Remove").last.click()
    page.reload()
    drawings = downloaded(page, tmp_path)
    assert drawings.labels == labels[:3]
    assert [Recognizer().read(image).text for image in drawings.images] == ["0", "1", "7"]


def test_a_double_click_removes_one_of_two_alike_and_it_can_be_put_back(
    page, digits_page, tmp_path
):
    visit(page, digits_page)
    for symbol in "117":
        collect(page, symbol)
    page.locator("#collected img").first.tap()
    expect_count(page, 3)
    page.get_by_role("button", name="Remove").first.dblclick()
    expect_count(page, 2)
    page.get_by_role("button", name="Put back").click()
    assert sorted(downloaded(page, tmp_path).labels) == list("117")


def test_models_with_the_same_labels_keep_their_own_drawings(page, digits_page, tmp_path):
    visit(page, digits_page)
    collect(page, "3")
    web.write(kh.models.mlp((32, 32, 1), 10), CARD, "digits", tmp_path / "retrained.html")
    visit(page, tmp_path / "retrained.html")
    expect_count(page, 0)
    assert downloaded(page, tmp_path, "#namesakes button").labels == ["3"]


def test_drawings_that_version_0_1_0_stored_still_open(page, digits_page, tmp_path):
    visit(page, digits_page)
    draw(page, "4")
    image = page.evaluate("pad.toDataURL()")
    key = 'keras-handwriting ["0","1","2","3","4","5","6","7","8","9"]'
    old = json.dumps([{"label": label, "image": image} for label in "449"])
    page.evaluate("([key, old]) => localStorage.setItem(key, old)", [key, old])
    page.reload()
    collect(page, "1")
    page.get_by_role("button", name="Remove").first.click()
    page.reload()
    assert downloaded(page, tmp_path).labels == list("491")
    assert page.evaluate("(key) => localStorage.getItem(key)", key) == old
