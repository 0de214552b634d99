"""Data-parallel training under TensorFlow, on the devices of one machine."""

from contextlib import AbstractContextManager
from typing import Any, cast

import keras
import tensorflow as tf

from edge.imaging.arrays import Array
from keras_handwriting.devices.single import Devices


class Mirrored(Devices):
    def __init__(self) -> None:
        devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
        self._strategy = tf.distribute.MirroredStrategy(devices)
        self.replicas = len(devices)

    def scope(self) -> AbstractContextManager[Any]:
        return cast(AbstractContextManager[Any], self._strategy.scope())

    def step(self, model: keras.Model, x: Array, y: Array) -> float:
        def share(replica: Any) -> Any:
            # Batch norm sees one share, so each needs the batch's mix of sources.
            rows = slice(replica.replica_id_in_sync_group, None, self.replicas)
            return tf.constant(x[rows]), tf.constant(y[rows])

        # `train_on_batch` would give every replica the whole batch.
        shares = self._strategy.experimental_distribute_values_from_function(share)
        model.make_train_function()
        model.reset_metrics()
        return float(model.train_function(iter([shares]))["loss"])
