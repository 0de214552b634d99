"""Data-parallel training, on virtual CPU devices and on two processes over loopback."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import pytest
from drawing import mnist, python

from edge import InputError
from keras_handwriting import devices

only_jax = pytest.mark.skipif(keras.backend.backend() != "jax", reason="hosts need JAX")

TRAIN = ["train", "--data", "../digits.npz", "--input", "pixels", "--epochs", "2"]
ON_TWO_DEVICES = """
import os, sys
if os.environ.get("KERAS_BACKEND") == "jax":
    os.environ["JAX_NUM_CPU_DEVICES"] = "2"
else:
    import tensorflow as tf
    halves = [tf.config.LogicalDeviceConfiguration()] * 2
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)
from keras_handwriting.cli import main
sys.exit(main())
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("devices")
    (x, y), (x_test, y_test) = mnist("train"), mnist()
    np.savez(
        folder / "digits.npz", x_train=x[:2000], y_train=y[:2000], x_test=x_test, y_test=y_test
    )
    return folder


def place(folder, name):
    (folder / name).mkdir()
    return folder / name


def metrics(home):
    return json.loads((home / "runs" / "digits" / "metrics.json").read_text())


@pytest.fixture(scope="module")
def single(folder):
    from keras_handwriting import fit

    return fit(folder / "digits.npz", input="pixels", epochs=2, out=folder / "single").metrics


def assert_alike(found, single):
    assert found["int8_accuracy"] == pytest.approx(single["int8_accuracy"], abs=0.015)
    assert found["history"][-1]["loss"] == pytest.approx(single["history"][-1]["loss"], rel=0.1)
    assert found["int8_accuracy"] > 0.93


def on_two_processes(homes, arguments):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"

    def process(index):
        job = {devices.ADDRESS: address, devices.COUNT: "2", devices.INDEX: str(index)}
        command = ["-m", "keras_handwriting", *arguments[index], "--distribute"]
        return python(*command, cwd=homes[index], env=os.environ | job, timeout=600)

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(process, range(2)))


def test_two_devices_train_like_one(folder, single):
    home = place(folder, "two-devices")
    result = python("-c", ON_TWO_DEVICES, *TRAIN, "--distribute", cwd=home)
    assert "on 2 devices" in result.stderr
    assert result.returncode == 0, result.stderr
    assert_alike(metrics(home), single)


@only_jax
def test_two_processes_train_like_one_and_only_the_first_writes(folder, single):
    homes = [place(folder, "first"), place(folder, "second")]
    first, second = on_two_processes(homes, [TRAIN, TRAIN])
    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    assert "on 2 devices" in second.stderr
    assert ("Accuracy" in first.stdout, "Accuracy" in second.stdout) == (True, False)
    assert not list(homes[1].iterdir())
    assert_alike(metrics(homes[0]), single)


@only_jax
def test_bad_input_in_one_process_stops_both(folder):
    home = place(folder, "bad-input")
    first, second = on_two_processes([home, home], [TRAIN, ["train", "--data", "absent"]])
    assert (first.returncode, second.returncode) == (1, 1)
    assert "process 1 stopped: absent" in first.stderr
    assert not list(home.iterdir())


def test_half_a_job_is_refused(monkeypatch):
    monkeypatch.setenv(devices.COUNT, "2")
    with pytest.raises(InputError, match="HOST:PORT"):
        devices.choose(distribute=True)
