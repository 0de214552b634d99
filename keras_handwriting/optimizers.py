"""The optimiser of the modern recipes."""

from typing import Any

import keras
from keras import ops

LARGEST_GRADIENT = 40.0  # a usual norm for CTC on a strip of text


@keras.saving.register_keras_serializable("keras_handwriting")
class ConvolutionMuon(keras.optimizers.Optimizer):  # type: ignore[misc]
    """Muon for convolution kernels and Adam for everything else.

    Muon replaces a kernel's update by the nearest orthogonal matrix, which reaches a given accuracy
    in far fewer steps. Keras's own `Muon` leaves convolutions to Adam. That matrix is found in
    `matrix_dtype`, for which "bfloat16" is precise enough.
    """

    def __init__(
        self,
        learning_rate: Any = 0.004,
        kernel_decay: float = 0.1,
        matrix_dtype: str = "float32",
        **options: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **options)
        self.kernel_decay, self.matrix_dtype = kernel_decay, matrix_dtype

    def build(self, variables: list[Any]) -> None:
        super().build(variables)
        self._means, self._squares = self.add_optimizer_variables(variables, ["mean", "square"])

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        mean = 0.9 * self._means[index] + 0.1 * gradient
        self.assign(self._means[index], mean)
        if len(variable.shape) == 4 and min(variable.shape[2:]) > 4:
            matrix = ops.reshape(0.9 * mean + 0.1 * gradient, (-1, variable.shape[-1]))
            nearest = ops.cast(_orthogonal(matrix, self.matrix_dtype), variable.dtype)
            # Sized like an Adam step, so that one learning rate serves both.
            step = ops.reshape(nearest, variable.shape) * 0.2 * max(matrix.shape) ** 0.5
        else:
            square = 0.99 * self._squares[index] + 0.01 * ops.square(gradient)
            self.assign(self._squares[index], square)
            count = ops.cast(self.iterations + 1, "float32")
            step = mean / (1 - 0.9**count) / (ops.sqrt(square / (1 - 0.99**count)) + 1e-7)
        if len(variable.shape) > 1:
            step = step + self.kernel_decay * variable
        self.assign_sub(variable, ops.cast(learning_rate, variable.dtype) * step)

    def get_config(self) -> dict[str, Any]:
        own = {"kernel_decay": self.kernel_decay, "matrix_dtype": self.matrix_dtype}
        return {**super().get_config(), **own}


def warm_cosine(peak: float, steps: int) -> keras.optimizers.schedules.LearningRateSchedule:
    warmup = max(steps // 25, 1)
    return keras.optimizers.schedules.CosineDecay(
        peak / 10, max(steps - warmup, 1), alpha=0.01, warmup_target=peak, warmup_steps=warmup
    )


@keras.saving.register_keras_serializable("keras_handwriting")
class Ramp(keras.optimizers.schedules.LearningRateSchedule):  # type: ignore[misc]
    """A straight line from `start` to `end` over `steps`, after a short warm-up."""

    def __init__(self, start: float, end: float, steps: int, warmup: int) -> None:
        self.start, self.end, self.steps, self.warmup = start, end, steps, warmup

    def __call__(self, step: Any) -> Any:
        step = ops.cast(step, "float32")
        rate = self.start + (self.end - self.start) * step / self.steps
        return rate * ops.minimum((step + 1) / self.warmup, 1)

    def get_config(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "steps": self.steps, "warmup": self.warmup}


def _orthogonal(matrix: Any, dtype: str) -> Any:
    """Push all singular values towards 1 with Muon's quintic Newton-Schulz iteration."""
    matrix = ops.cast(matrix / (ops.sqrt(ops.sum(ops.square(matrix))) + 1e-7), dtype)
    for _ in range(4):
        gram = ops.matmul(ops.transpose(matrix), matrix)
        matrix = 3.4445 * matrix + ops.matmul(
            matrix, 2.0315 * ops.matmul(gram, gram) - 4.775 * gram
        )
    return matrix
