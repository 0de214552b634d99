"""New alphabets: few examples, and words from letters."""

import numpy as np
import pytest
from drawing import mnist

import keras_handwriting as kh
from edge import InputError, Recognizer
from edge.recognition.beam import UNKNOWN
from edge.recognition.direction import reordered
from keras_handwriting.data.formats.ahcd import LETTERS
from keras_handwriting.data.splits import balanced
from keras_handwriting.synthetic import arabic_shapes, pen
from keras_handwriting.synthetic.writing.strips import Line, strip_batches
from keras_handwriting.training.choosing import chosen_by
from keras_handwriting.training.composing import composed

HEBREW = "אבגדהוזחטי"


def hebrew_digits(count, split="train"):
    images, labels = mnist(split)
    chosen = balanced(labels, count)
    return images[chosen], [HEBREW[label] for label in labels[chosen]]


def test_an_alphabet_is_learned_from_four_images_a_class(tmp_path):
    rng = np.random.default_rng(0)

    def written(each):
        labels = list(LETTERS) * each
        return [pen.draw_alone(arabic_shapes.letter(one, rng), rng, 40) for one in labels], labels

    run = kh.fit(written(4), test=written(10), epochs=50, out=tmp_path)
    assert run.metrics["int8_accuracy"] > 0.75
    assert run.recognizer().input_shape == (40, 40, 1)
    assert "pretrained on Omniglot" in run.card.credit


def test_lines_are_composed_from_letters_and_the_users_text(tmp_path):
    (text := tmp_path / "own.txt").write_text("אבא, hello דג!\nגדי", "utf-16")
    letters = kh.data.load(hebrew_digits(60), hebrew_digits(30, "t10k"))
    lines = composed(letters, text, seed=0)
    words = " ".join(lines.train.labels).split()
    assert set("".join(words)) == {*HEBREW, UNKNOWN}
    assert lines.train.writers.count("held") < 10  # too few letters to calibrate on
    assert 0.25 < np.isin(words, ["אבא", "דג", "גדי"]).mean() < 0.7

    # The digits show which letters were drawn, and that the first stands at the right.
    numbers, as_digits = Recognizer("numbers"), str.maketrans(HEBREW, "0123456789", " ")
    read = [numbers.read(image).text.replace(" ", "") for image in lines.test.images[:40]]
    assert (
        np.mean(
            np.array(read) == [one.translate(as_digits)[::-1] for one in lines.test.labels[:40]]
        )
        > 0.5
    )

    text.write_text("nothing of it")
    with pytest.raises(InputError, match="has no word that is spelled with"):
        composed(letters, text, seed=0)


def test_the_line_recipe_takes_single_letters():
    dataset, plan = chosen_by({"data": hebrew_digits(30), "recipe": "line", "seed": 0})
    assert plan.card.labels == (" ", *HEBREW)
    assert plan.card.text
    assert max(map(len, dataset.train.labels)) > 10


def test_cells_of_single_digits_adapt_numbers_as_they_are():
    images, labels = mnist()
    dataset, plan = chosen_by({"data": (images[:5], labels[:5]), "base": "numbers", "seed": 0})
    assert (len(dataset.train), plan.adapts) == (5, True)


def test_a_right_to_left_line_is_trained_as_it_lies_on_the_paper():
    labels, line = (" ", "1", "2", *HEBREW), Line(np.full((30, 300), 255, np.uint8), "אב 12")
    _, targets = next(
        strip_batches({lambda rng: line: 1}, labels, (1, 40, 200), np.random.default_rng(0))
    )
    assert "".join(labels[index] for index in targets[0, :5]) == reordered(line.label) == "12 בא"
