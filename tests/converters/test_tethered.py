import os
import signal
import subprocess
import sys

import pytest

from converters import tethered

JOBS = """
import time
def linger(folder, pipe):
    with open(pipe, "w") as alive:
        print(*folder.iterdir(), "started", file=alive, flush=True)
        time.sleep(600)
def fail(folder, cause):
    raise ValueError(cause)
"""
PARENT = """
import pathlib
from converters import tethered
with tethered.started("jobs:linger", pathlib.Path("scratch"), ["alive"], {}) as outcome:
    outcome()
"""


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_kill_ends_the_other_process_and_removes_its_folder(tmp_path, kill):
    (tmp_path / "jobs.py").write_text(JOBS)
    (tmp_path / "scratch").mkdir()
    os.mkfifo(tmp_path / "alive")
    parent = subprocess.Popen([sys.executable, "-c", PARENT], cwd=tmp_path, start_new_session=True)
    with parent, (tmp_path / "alive").open() as alive:
        assert alive.readline() == "started\n"  # and its arguments are in no file
        kill(parent.pid, signal.SIGKILL)
        assert alive.read() == ""  # returns when the other process has ended
    assert not (tmp_path / "scratch").exists()


def test_a_failure_gives_its_cause(tmp_path, monkeypatch):
    (tmp_path / "jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    with tethered.started("jobs:fail", tmp_path, ["why"], {}) as outcome:
        assert outcome().endswith("ValueError: why")
