"""How much of a preset's data and training to use."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    """A share of every count. The shipped models have 1, and the tests a toy's."""

    share: float = 1.0

    def __call__(self, count: int) -> int:
        return math.ceil(count * self.share)
