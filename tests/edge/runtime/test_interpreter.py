import pytest
from drawing import ink, python

from edge.runtime.interpreter import interpreter_class

FAILS = "raise ImportError('libstdc++.so.6: version GLIBCXX_3.4.29 not found\\nand more')"
FAILS_LATER = "def Interpreter(**_): raise SystemError('returned a result with an exception set')"


def run_with(folder, arguments, **sources):
    for package, source in sources.items():
        (folder / package).mkdir()
        (folder / package / "__init__.py").touch()
        (folder / package / "interpreter.py").write_text(source)
    return python(*arguments, cwd=folder)


@pytest.mark.parametrize(
    ("source", "cause"),
    [(FAILS, "GLIBCXX"), ("import absent_library", "absent_library"), (FAILS_LATER, "numpy<2")],
)
def test_a_broken_interpreter_is_one_line(tmp_path, source, cause):
    ink("7").save(tmp_path / "7.png")
    arguments = ["-m", "edge", "7.png"]
    result = run_with(tmp_path, arguments, ai_edge_litert=source, tflite_runtime=source)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr


def test_the_other_interpreter_stands_in(tmp_path):
    script = f"from {interpreter_class.__module__} import *; print(interpreter_class())"
    sources = {"ai_edge_litert": FAILS, "tflite_runtime": "Interpreter = 'the other'"}
    assert run_with(tmp_path, ["-c", script], **sources).stdout == "the other\n"
