"""The drawing page for line models, against `edge`'s own arithmetic."""

from dataclasses import asdict

import numpy as np
import pytest
from drawing import ink
from pad import downloaded, draw, visit
from PIL import ImageOps
from playwright.sync_api import expect

import keras_handwriting as kh
from converters import web
from edge import Card
from edge.recognition import language, text
from edge.recognition.frames import frame_line
from edge.recognition.grey_frame import frame_crop
from edge.recognition.kinds import reader_for
from edge.recognition.reader import Prepared
from edge.runtime.card import Frame, TextFormat
from keras_handwriting.presets.language import ngram_file

LABELS = tuple(" 17AHTaehnst.é")


@pytest.fixture(scope="module")
def numbers_page(tmp_path_factory):
    return kh.export("numbers", "web", tmp_path_factory.mktemp("web"))


def test_a_number_is_read_and_collected(page, numbers_page, tmp_path):
    visit(page, numbers_page)
    for place, digit in enumerate("4073"):
        draw(page, digit, 0.5, (0.2 + 0.45 * place, 0.25))
    expect(page.locator("#reading")).to_have_text("4073")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.fill("#text", "-4073")
    page.get_by_role("button", name="Collect").click()
    assert downloaded(page, tmp_path, lines=True).labels == ["-4073"]


def framed(page, call, image):
    script = f"""([width, height, values]) => {{
        const ink = {{width, height, data: Float32Array.from(values)}}, frame = {call};
        return [frame.height, [...frame.data]];
    }}"""
    height, values = page.evaluate(script, [*image.size, (np.ravel(image) / 255).tolist()])
    return np.reshape(values, (height, -1))


@pytest.mark.parametrize("slope", [0, 0.13, -0.2])
def test_the_frames_are_edges(page, numbers_page, slope):
    visit(page, numbers_page)
    image = ink("4073", size=40, pen=4, slope=abs(slope))
    image = ImageOps.flip(image) if slope < 0 else image
    line = frame_line(np.asarray(image) / np.float32(255), Frame())
    assert np.abs(framed(page, f"frameLine(ink, {asdict(Frame())})", image) - line).mean() < 1
    grey = frame_crop(ImageOps.invert(image), TextFormat(margin=8))[..., 0]
    assert np.abs(framed(page, "frameCrop(ink, {height: 40, margin: 8})", image) - grey).mean() < 1


@pytest.mark.parametrize("weight", [0, 0.5])
def test_text_is_spelled_and_judged_as_edge_does(page, tmp_path, monkeypatch, weight):
    if weight:
        sentences = ["The hen sat.", "That hat has 17 teeth.", "Anne eats the hash."] * 3
        (tmp_path / "language.npz").write_bytes(ngram_file(sentences, " 0AHTaehnst.", 90))
        for module in (language, text):
            monkeypatch.setattr(module, "LANGUAGE_FILE", tmp_path / "language.npz")
    format = TextFormat(language_weight=weight, confidence=(0.3, 0.5, 0.4, 0.6, 0.2, -0.3))
    card = Card(LABELS, "line", text=format)
    model = kh.models.text_cnn((40, None, 1), card.outputs, (4, 4, 4, 4, 8), (1, 2))
    web.write(model, card, "text", tmp_path / "page.html")
    visit(page, tmp_path / "page.html")
    draw(page, "7")
    expect(page.locator("#reading")).to_have_text("unsure")

    rng, reader = np.random.default_rng(0), reader_for(card)
    script = "([shape, values]) => reader.rank({shape, data: Float32Array.from(values)})[0]"
    for line in ["The hat sat.", "THAT 17 hens", "Anné teeth"] * 10:
        path = [step for symbol in line for step in (LABELS.index(symbol), -1, -1)]
        logits = rng.normal(0, 1.5, (1, len(path), card.outputs)).astype(np.float32)
        logits[0, np.arange(len(path)), path] += rng.uniform(6, 14, len(path))
        blank = np.zeros((40, 4 * len(path), 1), np.uint8)
        expected = reader.decode(Prepared.of(blank), [logits])
        found = page.evaluate(script, [logits.shape, logits.ravel().tolist()])
        assert found == {
            "text": expected.text,
            "confidence": pytest.approx(expected.confidence, 1e-3),
        }
