"""Keras layers for handwriting."""

from typing import Any

import keras
from keras.src.layers.preprocessing.data_layer import DataLayer  # for tf.data under any backend

import keras_handwriting.augmentation as augmentation
from edge import InputError


@keras.saving.register_keras_serializable("keras_handwriting")
class RandomHandwriting(DataLayer):  # type: ignore[misc]
    """Slants, turns and bends bright ink on black, and changes its pen. It never mirrors.

        model = keras.Sequential([keras.Input((32, 32, 1)), kh.layers.RandomHandwriting(), ...])
        dataset = dataset.map(lambda x, y: (layer(x), y))

    It takes one image of one channel, or a batch, with pixels in `value_range`. A `strength` of 1
    is the default recipe's. With `lines`, images are whole lines, which are slanted but not turned.
    Outside training it does nothing, and `kh.export` leaves it out.
    """

    def __init__(
        self,
        strength: float = 1.0,
        lines: bool = False,
        value_range: tuple[float, float] = (0, 255),
        seed: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        if strength < 0 or value_range[0] >= value_range[1]:
            raise InputError(
                "strength must be at least 0 and value_range (lowest, highest), not "
                f"{strength} and {value_range}"
            )
        self.strength, self.lines, self.value_range = strength, lines, tuple(value_range)
        self.seed, self.generator = seed, keras.random.SeedGenerator(seed)

    def call(self, images: Any, training: bool = True) -> Any:
        ops = self.backend.ops
        _check(images)
        if training and self.strength:
            is_single = len(images.shape) == 3
            images = self._varied(images[None])[0] if is_single else self._varied(images)
        return ops.cast(images, self.compute_dtype)

    def _varied(self, images: Any) -> Any:
        if None in tuple(images.shape)[1:]:
            raise InputError("RandomHandwriting needs batches of one size; pad them to one width")
        ops, random = self.backend.ops, self.backend.random
        seed = self._get_seed_generator(self.backend.name)
        tools = augmentation.Tools(
            ops.numpy,
            ops.cast,
            ops.shape(images)[0],
            lambda shape, low, high: random.uniform(shape, low, high, "float32", seed),
            lambda shape: random.normal(shape, dtype="float32", seed=seed),
        )
        vary = augmentation.vary_lines if self.lines else augmentation.vary_characters
        lowest, unit = self.value_range[0], (self.value_range[1] - self.value_range[0]) / 255
        ink = (ops.cast(images, "float32") - lowest) / unit
        return vary(ink, tools, self.strength) * unit + lowest

    def compute_output_spec(self, images: Any, training: bool = True) -> keras.KerasTensor:
        _check(images)
        return keras.KerasTensor(images.shape, self.compute_dtype)

    def compute_output_shape(self, shape: tuple[int | None, ...]) -> tuple[int | None, ...]:
        return shape

    def get_config(self) -> dict[str, Any]:
        own = {key: getattr(self, key) for key in ("strength", "lines", "value_range", "seed")}
        return {**super().get_config(), **own}


def _check(images: Any) -> None:
    if len(images.shape) not in (3, 4) or images.shape[-1] != 1:
        raise InputError(
            "RandomHandwriting takes images of shape (height, width, 1), as kh.frame makes them, "
            f"but its input is {tuple(images.shape)}"
        )
