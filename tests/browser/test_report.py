from dataclasses import replace

from drawing import mnist

import keras_handwriting as kh
from keras_handwriting.report import write_report


def test_the_report_fits_a_phone(page, tmp_path):
    images, labels = mnist()
    evaluation = kh.evaluate("digits", (images[:40], [*labels[:37], 1, 2, 3]))
    evaluation = replace(evaluation, names=["a_long_name_without_a_space" * 3] * 40)
    write_report(tmp_path / "report.html", "x" * 80, evaluation, evaluation.figures())
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("h2").first.bounding_box()["y"] < 844
