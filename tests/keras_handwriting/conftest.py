import logging

import pytest
from drawing import python


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The main job, run once from the command line: its folder and the finished process."""
    folder = tmp_path_factory.mktemp("main-job")
    result = python("-m", "keras_handwriting.train", "--epochs", 1, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "runs" / "mnist-sample", result


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process, and gives its status, output and messages."""
    from keras_handwriting.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture
def messages(caplog):
    log = logging.getLogger("keras_handwriting")
    log.handlers, log.propagate = [], True
    caplog.set_level(logging.INFO, log.name)
    return caplog
