"""Recipes, fine-tuning and interruptions, on small real data."""

import logging
from dataclasses import replace
from functools import partial

import keras
import numpy as np
import pytest
from drawing import ink, mnist, photo
from released import RELEASED, lines

import keras_handwriting as kh
from edge import InputError, Recognizer
from keras_handwriting.recipes import quick_muon
from keras_handwriting.store import runs
from keras_handwriting.store.models import find_model
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.training.course import train_model
from keras_handwriting.training.material import gather
from keras_handwriting.training.planning import make_plan


def digits(count, split="train"):
    images, labels = mnist(split)
    return images[:count], labels[:count]


def weights(path):
    return keras.saving.load_model(path).get_weights()


@pytest.mark.parametrize(
    "name", ["mlp", "convnet", "lenet", "batchnorm-cnn", "cifar-cnn", "resnet"]
)
def test_every_recipe_learns_exports_and_runs_in_edge(name, tmp_path):
    images, labels = mnist("train")
    chosen = np.flatnonzero(labels < 3)[:1000]
    oblong = images[chosen, 2:26, 4:24]
    data = (
        (
            np.stack([oblong, oblong // 2, 255 - oblong], -1)
            if name in ("cifar-cnn", "resnet")
            else oblong
        ),
        labels[chosen],
    )
    epochs = 2 if name == "resnet" else 3
    run = kh.fit(data, recipe=name, input="pixels", epochs=epochs, out=tmp_path)
    assert run.metrics["int8_accuracy"] > 0.8
    assert run.recognizer().input_shape[:2] == (24, 20)
    assert run.recognizer().read(data[0][0]).text == str(data[1][0])


def test_a_resumed_run_ends_like_one_that_was_never_stopped(tmp_path, monkeypatch, messages):
    monkeypatch.chdir(tmp_path)
    data = digits(200)
    # This recipe has dropout, whose state must carry over.
    options = {"recipe": "convnet", "epochs": 3, "seed": 7}

    class CtrlC(logging.Handler):
        def emit(self, record):
            if record.getMessage().startswith("Epoch 2/"):
                raise KeyboardInterrupt

    logging.getLogger("keras_handwriting").addHandler(CtrlC())
    with pytest.raises(KeyboardInterrupt):
        kh.fit(data, **options)
    logging.getLogger("keras_handwriting").handlers.clear()
    with pytest.raises(InputError, match="add --resume"):
        kh.fit(data, out="runs/arrays")
    with pytest.raises(InputError, match="started with seed = 7"):
        kh.fit(data, seed=8, resume=True)
    with pytest.raises(InputError, match="the data is not"):
        kh.fit(digits(201), resume=True)
    run = kh.fit(data, resume=True)
    assert "Carrying on after epoch 1" in messages.text
    assert (run.card.calibrated, run.card.threshold, run.card.input) == (False, 0.97, "ink")

    dataset = kh.data.load(data)
    plan = replace(make_plan(dataset, "convnet", None, False, None), epochs=3, seed=7)
    straight, _ = train_model(plan, gather(plan, dataset.train), None)
    for resumed, expected in zip(weights(run.keras_file), straight.get_weights(), strict=True):
        np.testing.assert_array_equal(resumed, expected)
    assert runs.next_free("arrays").name == "arrays-2"


def test_adapting_to_two_labels_keeps_the_others(tmp_path, messages):
    photos = [np.asarray(photo(ink(digit, pen=pen))) for digit in "17" for pen in (3, 5, 8)]
    run = kh.fit((photos, list("111777")), base="digits", epochs=30, out=tmp_path)
    assert "keeping all its 10 labels" in messages.text
    assert run.card.labels == tuple("0123456789")
    assert kh.evaluate(run.path, digits(500, "t10k")).accuracy > 0.98


def test_a_new_alphabet_gets_a_new_head_and_its_labels_stay_text(trained, tmp_path, messages):
    images, labels = mnist("train")
    names = np.array(["</td><script>alert(1)</script>", "ب", "=1+1"])
    run = kh.fit(
        (images[labels < 3][:90], names[labels[labels < 3][:90]]),
        base=trained[0],
        epochs=15,
        out=tmp_path,
    )
    assert "new head" in messages.text
    assert run.recognizer().read(ink("0")).text == names[0]
    report = run.report_file.read_text("utf-8")
    assert "<script" not in report
    assert "&lt;script&gt;" in report
    assert "<bdi>ب</bdi>" in report


def test_a_new_head_can_be_forced_for_other_numerals():
    plan = make_plan(
        kh.data.load((digits(4)[0], list("0011"))), None, find_model("digits"), True, None
    )
    assert (plan.new_head, plan.card.labels) == (True, ("0", "1"))


def test_lines_of_ink_fine_tune_and_say_which_symbols_are_lost(tmp_path, messages):
    def without_sevens(images, texts):
        kept = [index for index, text in enumerate(texts) if "7" not in text]
        return [images[index] for index in kept], [texts[index] for index in kept]

    train, test = (without_sevens(*lines(90, split)) for split in ("train", "t10k"))
    run = kh.fit(train, test=test, base=RELEASED / "line", epochs=4, out=tmp_path)
    assert "'7', so the new model will not write" in messages.text
    assert run.card.labels == tuple("014")
    assert run.metrics["int8_accuracy"] > 0.8
    assert "character error rate" in run.report_file.read_text("utf-8")


def test_numbers_is_fine_tuned_and_keeps_the_symbols_that_the_labels_lack(tmp_path):
    run = kh.fit(lines(40), test=lines(40, "t10k"), base="numbers", epochs=1, out=tmp_path)
    assert run.card.labels == Recognizer("numbers").card.labels
    # Spaces aside: the gap beside a narrow 1 is as wide as a space here.
    assert run.metrics["character_error_rate"] < 0.05
    assert run.recognizer().read(ink("-35", 50, 4, pitch=0.8)).text == "-35"


def test_a_text_model_learns_spaces_and_later_a_new_symbol(tmp_path, messages):
    rng = np.random.default_rng(0)

    def written(symbols, count):
        words = ("".join(rng.choice(list(symbols), rng.integers(1, 4))) for _ in range(2 * count))
        texts = [f"{one} {other}" for one, other in zip(words, words, strict=True)]
        return [np.pad(PenHand(rng, cursive=0)(text).ink, 3) for text in texts], texts

    small = partial(kh.models.text_cnn, widths=(16, 24, 32, 32, 64), dilations=(1, 2))
    recipe = replace(
        kh.recipes.RECIPES["text"], build=small, batch_size=4, optimizer=quick_muon(0.008, 0)
    )
    old = written("0x7", 40)
    base = kh.fit(written("0x7", 600), test=old, recipe=recipe, epochs=9, out=tmp_path / "base")
    assert base.metrics["word_error_rate"] < 0.3
    assert "word error rate" in base.report_file.read_text("utf-8")

    run = kh.fit(
        written("7#", 200), test=written("7#", 40), base=base.path, epochs=24, out=tmp_path / "run"
    )
    assert "adding #" in messages.text
    assert run.card.labels == (*base.card.labels, "#")
    assert run.metrics["character_error_rate"] < 0.2
    assert kh.evaluate(run.path, old).figures()["character_error_rate"] < 0.2

    mask = ink("70   7\n0   07", 60, 5, pitch=0.7)
    lines = run.recognizer().read(photo(mask, "plain")).lines
    assert [[word.text for word in line.words] for line in lines] == [["70", "7"], ["0", "07"]]
    assert lines[1].words[1].box == pytest.approx((207, 136, 291, 200), abs=14)


def test_the_line_recipe_learns_from_scratch():
    dataset = kh.data.load(lines(400))
    plan = replace(make_plan(dataset, "line", None, False, None), epochs=8)
    _, history = train_model(plan, gather(plan, dataset.train), None)
    assert history[-1]["loss"] < 0.5 * history[0]["loss"]


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        (["a", "a", "b", "b", "c"], {}, "only one example of the class 'c'"),
        (["a"] * 5, {}, "add a second class"),
        (["a", "a", "b", "b"], {"test": (digits(1)[0], ["z"])}, "does not know: z"),
        (["12", "باب"], {"base": RELEASED / "line"}, "right-to-left.*--recipe line"),
        (["alpha"] * 3 + ["delta"] * 3, {"recipe": "line"}, "--rename"),
        (["a", "a", "b", "b"], {"text": "words.txt"}, "--text goes with --recipe line"),
        (["1", "1", "2", "2"], {"base": "digits", "recipe": "mlp"}, "leave out --recipe"),
    ],
)
def test_unusable_data_is_refused_before_a_folder_is_made(tmp_path, labels, options, cause):
    with pytest.raises(InputError, match=cause):
        kh.fit((digits(len(labels))[0], labels), out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_the_parts_compose_with_plain_keras():
    (x, y), (x_test, y_test) = kh.datasets.mnist_sample.load_data()
    assert (x.shape, x.dtype, y_test.shape) == ((10_000, 28, 28), np.uint8, (2000,))
    model = kh.from_preset("digits")
    model.compile(keras.optimizers.SGD(1e-4), kh.losses.crossentropy_with_none)
    batch = kh.augmentation.handwriting(kh.frame(x[:64]), np.random.default_rng(0))
    model.fit(batch, keras.utils.to_categorical(y[:64], 11), batch_size=64, verbose=0)
    assert (
        model.predict_on_batch(kh.frame(x_test[:100])).argmax(axis=1) == y_test[:100]
    ).mean() > 0.95
