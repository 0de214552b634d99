import os
import signal
import subprocess
import sys

import pytest

from converters import tethered

JOBS = """
import os, time
def linger(pipe):
    with open(pipe, "w") as alive:
        print(*os.listdir(os.environ["TMPDIR"]), "started", file=alive, flush=True)
        time.sleep(600)
def fail(cause):
    raise ValueError(cause)
"""
PARENT = """
import tempfile
from converters import tethered
tempfile.tempdir = "scratch"
with tethered.started("jobs:linger", {}) as helper:
    helper.call("alive")
    helper.result()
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
    assert not list((tmp_path / "scratch").iterdir())


def test_a_failure_gives_its_cause(tmp_path, monkeypatch):
    (tmp_path / "jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    with tethered.started("jobs:fail", {}) as helper:
        helper.call("why")
        with pytest.raises(ChildProcessError, match=r"ValueError: why$"):
            helper.result()
