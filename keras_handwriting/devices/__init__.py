"""Where training runs: one device, or several with the backend's own data-parallel engine.

This is the only part of the package that imports a backend.
"""

import os

import keras

from edge import InputError
from keras_handwriting.devices.single import Devices

__all__ = ["Devices", "choose"]

# Keras's own names for the processes of one job.
ADDRESS, COUNT, INDEX = (
    f"KERAS_DISTRIBUTION_{name}" for name in ("JOB_ADDRESSES", "NUM_PROCESSES", "PROCESS_ID")
)


def choose(distribute: bool) -> Devices:
    if not distribute:
        return Devices()
    job = _job()
    if keras.backend.backend() == "jax":
        from keras_handwriting.devices.data_parallel import DataParallel

        return DataParallel(job)
    if job:
        raise InputError(f"{ADDRESS} is set, but training across hosts needs KERAS_BACKEND=jax")
    from keras_handwriting.devices.mirrored import Mirrored

    return Mirrored()


def _job() -> tuple[str, int, int] | None:
    """The first process's address, the number of processes, and this one's."""
    address, count, index = (os.environ.get(name, "") for name in (ADDRESS, COUNT, INDEX))
    if not (address or count or index):
        return None
    if not (":" in address and count.isdecimal() and index.isdecimal() and int(index) < int(count)):
        raise InputError(
            f"training across hosts needs {ADDRESS}=HOST:PORT, {COUNT}=N and {INDEX} from 0 to "
            f"N-1, not '{address}', '{count}' and '{index}'"
        )
    return address.split(",")[0], int(count), int(index)
