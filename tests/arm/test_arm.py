"""Install edge into Debian's ARM Python, run it under QEMU, and compare with this machine."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from drawing import ROOT, python

from edge import Recognizer
from edge.runtime.presets import PRESETS

TOLERANCE = 0.05  # in confidence; `accepted` must agree further than this from the threshold
GOLDEN = ROOT / "tests" / "edge" / "golden"
# Without an ARM-style /proc/cpuinfo, ai-edge-litert crashes.
CPU_INFO = """processor\t: {}
Features\t: fp asimd evtstrm crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 4

"""
SYSTEMS = {
    "arm64": (["qemu-aarch64-static", "-cpu", "cortex-a72"], "aarch64", []),
    "armhf": (["qemu-arm-static"], "armv7l", ["python3-numpy", "python3-pil", "libatomic1"]),
}


def run(*command, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def debian_root(folder, architecture, packages):
    for name in ("lists/partial", "cache/archives/partial", "root/proc"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    settings = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "Dir::State::Lists": folder / "lists",
        "Dir::State::status": folder / "status",
        "Dir::Cache": folder / "cache",
        "Debug::NoLocking": 1,
    }
    apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
    run(*apt, "update")
    run(
        *apt,
        "install",
        "-y",
        "--download-only",
        "--no-install-recommends",
        "python3",
        "libstdc++6",
        *packages,
    )
    root = folder / "root"
    for package in (folder / "cache/archives").glob("*.deb"):
        run("dpkg-deb", "-x", package, root)
    (root / "proc/cpuinfo").write_text("".join(map(CPU_INFO.format, range(4))))
    return root


@pytest.fixture(scope="module")
def root_of(tmp_path_factory):
    roots = {}

    def root(architecture):
        if architecture not in roots:
            roots[architecture] = debian_root(
                tmp_path_factory.mktemp(architecture), architecture, SYSTEMS[architecture][2]
            )
        return roots[architecture]

    return root


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, ROOT / "edge")
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize(
    ("architecture", "interpreter", "extras"),
    [
        ("arm64", "ai_edge_litert", []),  # what the wheel asks for by itself
        ("arm64", "tflite_runtime", ["--no-deps", "tflite-runtime", "numpy<2", "pillow"]),
        ("armhf", "tflite_runtime", ["--no-deps", "tflite-runtime"]),
    ],
)
def test_presets_read_on_arm_as_they_do_here(
    root_of, wheel, tmp_path, architecture, interpreter, extras
):
    root, (qemu, machine, _) = root_of(architecture), SYSTEMS[architecture]
    platforms = [f"--platform=manylinux_2_{minor}_{machine}" for minor in range(17, 37)]
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--only-binary=:all:",
        "--no-compile",
        "--python-version=3.11",
        *platforms,
        "--target",
        site,
        wheel,
        *extras,
    )
    assert {path.name for path in site.iterdir()} & {"ai_edge_litert", "tflite_runtime"} == {
        interpreter
    }
    libraries = [*root.glob("usr/lib/*/blas"), *root.glob("usr/lib/*/lapack")]
    environment = [f"PYTHONPATH={site}", f"LD_LIBRARY_PATH={':'.join(map(str, libraries))}"]
    arm_python = [
        *qemu,
        "-L",
        root,
        *(part for one in environment for part in ("-E", one)),
        root / "usr/bin/python3",
    ]
    assert run(*arm_python, "-c", "import platform; print(platform.machine())").strip() == machine

    for preset in PRESETS:
        arguments = [
            "-m",
            "edge",
            "--model",
            preset,
            "--format",
            "json",
            *sorted(GOLDEN.glob(f"{preset}-*.png")),
        ]
        here = list(map(json.loads, python(*arguments, cwd=tmp_path).stdout.splitlines()))
        there = list(map(json.loads, run(*arm_python, *arguments, cwd=tmp_path).splitlines()))
        assert len(here) == len(there) >= 5
        for ours, theirs in zip(here, there, strict=True):
            assert theirs["text"] == ours["text"], Path(ours["path"]).name
            assert theirs["confidence"] == pytest.approx(ours["confidence"], abs=TOLERANCE)
            if abs(ours["confidence"] - Recognizer(preset).card.threshold) > TOLERANCE:
                assert theirs["accepted"] == ours["accepted"]
