"""Take times, and print them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Figures = Mapping[str, Sequence[float]]

# A process inherits its parent's peak memory, so a small one starts the one that is measured.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - started, usage.ru_maxrss / 1024, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Finished(NamedTuple):
    seconds: float
    mebibytes: float  # the peak of the largest process
    output: str


def process(*command: object, **environment: str) -> Finished:
    with tempfile.TemporaryDirectory() as folder:
        usage = os.path.join(folder, "usage")
        launch = [sys.executable, "-S", "-c", _LAUNCHER, usage, *map(str, command)]
        result = subprocess.run(
            launch, cwd=folder, env=os.environ | environment, capture_output=True, text=True
        )
        if result.returncode:
            sys.exit(f"{command[:3]} failed:\n{result.stderr}")
        with open(usage) as file:
            seconds, mebibytes = map(float, file.read().split())
    return Finished(seconds, mebibytes, result.stdout)


def milliseconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> list[float]:
    """The time for each input, after one to warm up."""
    work(inputs[0])
    times = []
    for one in inputs:
        started = time.perf_counter()
        work(one)
        times.append(1000 * (time.perf_counter() - started))
    return times


def in_turn(
    works: Mapping[str, Callable[[Any], object]], inputs: Sequence[Any], rounds: int = 5
) -> dict[str, list[float]]:
    """Taking turns shares the machine's slow spells between all."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for turn in range(rounds):
        for name, work in works.items():
            times[name] += milliseconds(work, inputs[turn::rounds])
    return times


def show(title: str, unit: str, figures: Figures) -> None:
    """Each row's median, and its ratio to the first row's."""
    print(f"\n{title}")
    first = np.median(next(iter(figures.values())))
    for name, values in figures.items():
        low, middle, high = np.percentile(values, (25, 50, 75))
        spread = f"({low:.4g} to {high:.4g})" if len(values) > 1 else "(one run)"
        print(f"  {name:34}{middle:9.4g} {unit:4}{spread:22}{middle / first:6.2f}x", flush=True)


def processes_in_turn(
    commands: Mapping[str, Sequence[object]], rounds: int
) -> dict[str, list[Finished]]:
    runs: dict[str, list[Finished]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(process(*command))
    return runs


def show_processes(title: str, runs: dict[str, list[Finished]]) -> None:
    show(title, "s", {name: [one.seconds for one in many] for name, many in runs.items()})
    peaks = {name: [one.mebibytes for one in many] for name, many in runs.items()}
    show(f"{title}: peak memory of one process", "MiB", peaks)
