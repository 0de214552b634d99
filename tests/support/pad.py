"""Use the drawing page as a person would."""

import numpy as np
from drawing import SHAPES
from playwright.sync_api import expect

import keras_handwriting as kh


def visit(page, path):
    page.goto(path.as_uri())
    expect(page.locator("#reading")).to_have_class("empty", timeout=60_000)


def places(page, symbol, size, corner):
    """`size` and `corner` are in heights of the pad."""
    box = page.locator("#pad").bounding_box()
    origin = np.array([box["x"], box["y"]])
    return [
        (origin + (np.array(path) * size + corner) * box["height"]).tolist()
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


def downloaded(page, folder, button="#download", lines=False):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(folder / "drawings.zip")
    return kh.data.load(folder / "drawings.zip", lines=lines).train
