"""The character presets' files, as other runtimes see them."""

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from drawing import ink

from edge import Recognizer
from edge.runtime.presets import model_file

ARENA = 24_000  # bytes, as the manual states
PRESETS = pytest.mark.parametrize(("name", "symbol"), [("digits", "3"), ("arabic", "ت")])


def frame(name, symbol):
    return Recognizer(name).prepare(ink(symbol)).tensors[0][None]


@PRESETS
def test_the_signature_names_its_input_and_output(name, symbol):
    run = Interpreter(str(model_file(name))).get_signature_runner("serving_default")
    logits = run(image=frame(name, symbol))["logits"]
    assert Recognizer(name).card.labels[logits.argmax()] == symbol


@PRESETS
def test_tflite_micro_gives_the_same_answer_in_a_small_arena(name, symbol):
    runtime = pytest.importorskip(
        "tflite_micro.python.tflite_micro.runtime", reason="its wheel is for Linux on x86 only"
    )
    micro = runtime.Interpreter.from_file(str(model_file(name)), arena_size=ARENA)
    micro.set_input(frame(name, symbol), 0)
    micro.invoke()
    full = Interpreter(str(model_file(name))).get_signature_runner()(image=frame(name, symbol))
    assert Recognizer(name).card.labels[micro.get_output(0).argmax()] == symbol
    np.testing.assert_allclose(micro.get_output(0).astype(int), full["logits"], atol=2)
