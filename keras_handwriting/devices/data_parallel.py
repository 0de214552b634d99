"""Data-parallel training under JAX, on the devices of one or more hosts."""

import logging
from contextlib import AbstractContextManager
from typing import Any, cast

import jax
import keras
import numpy as np
from jax.experimental.multihost_utils import process_allgather

from edge.imaging.arrays import Array
from keras_handwriting.devices.single import Devices

log = logging.getLogger(__name__)


class DataParallel(Devices):
    def __init__(self, job: tuple[str, int, int] | None) -> None:
        if job and not jax.distributed.is_initialized():
            address, count, index = job
            log.info("Process %d of %d: waiting for the others at %s", index, count, address)
            # JAX would otherwise listen on every network of the first host.
            jax.distributed.initialize(address, count, index, coordinator_bind_address=address)
            self.gather(b"")  # connect now: the first exchange has a short timeout
        self._distribution = keras.distribution.DataParallel()
        self.replicas = jax.device_count()
        self.is_first_process = jax.process_index() == 0

    def scope(self) -> AbstractContextManager[Any]:
        return cast(AbstractContextManager[Any], self._distribution.scope())

    def step(self, model: keras.Model, x: Array, y: Array) -> float:
        mine = slice(jax.process_index(), None, jax.process_count())
        with self.scope():
            return super().step(model, x[mine], y[mine])

    def gather(self, message: bytes) -> list[bytes]:
        lengths = np.ravel(process_allgather(np.int32(len(message))))
        padded = np.frombuffer(message.ljust(int(lengths.max()) + 1), np.uint8)
        rows = process_allgather(padded).reshape(len(lengths), -1)
        return [row[:length].tobytes() for row, length in zip(rows, lengths, strict=True)]
