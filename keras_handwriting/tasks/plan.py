"""What a run trains, and on what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import keras

from edge import Card
from edge.imaging.arrays import Array
from keras_handwriting.data.samples import Samples
from keras_handwriting.devices.single import Devices
from keras_handwriting.recipes import Recipe
from keras_handwriting.store.models import StoredModel


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    card: Card
    shape: tuple[int, ...]
    base: StoredModel | None = None
    new_head: bool = False
    epochs: int | None = None
    seed: int = 0
    devices: Devices = field(default_factory=Devices)
    callbacks: Sequence[keras.callbacks.Callback] = ()
    # The network that a checkpoint fits, if the base preset has changed since it was written.
    blank_base: Callable[[tuple[int, ...], int], keras.Model] | None = None

    @property
    def batch_size(self) -> int:
        """The recipe's, however many devices share it, so that they train the same model."""
        return self.recipe.batch_size + -self.recipe.batch_size % self.devices.replicas

    @property
    def adapts(self) -> bool:
        """Whether the run must keep what its base model knows."""
        return self.base is not None and not self.new_head


@dataclass(frozen=True)
class Material:
    train: Samples
    validation: Samples  # of the user's own; a model that is adapted may have none
    replay: Samples = field(default_factory=lambda: Samples([], []))
    noncharacters: list[Array] = field(default_factory=list)  # to train on
    held_noncharacters: list[Array] = field(default_factory=list)  # to calibrate on
    held_replay: Samples = field(default_factory=lambda: Samples([], []))  # shows what was kept
    variants: Samples = field(default_factory=lambda: Samples([], []))  # of `train`
