"""One device, and what the training loop asks of several."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import keras

from edge import InputError
from edge.imaging.arrays import Array


class Devices:
    """The backend's default device, which is a GPU if it sees one."""

    replicas = 1  # a batch must divide by this
    is_first_process = True  # the one that writes the run

    def scope(self) -> AbstractContextManager[Any]:
        """Variables that are trained must be made and assigned in this."""
        return nullcontext()

    def step(self, model: keras.Model, x: Array, y: Array) -> float:
        """Train on one whole batch, and give its loss."""
        return float(model.train_on_batch(x, y))

    def gather(self, message: bytes) -> list[bytes]:
        """Every process's message, the first one's first. It waits for all to call."""
        return [message]

    @contextmanager
    def together(self) -> Iterator[None]:
        """If bad input stops one process in this block, it stops all: none is left waiting."""
        try:
            yield
        except (InputError, OSError) as error:
            self.gather(f"stopped: {error}".encode(errors="replace"))
            raise
        for index, message in enumerate(self.gather(b"")):
            if message:
                raise InputError(f"process {index} {message.decode()}")
