"""A smooth function over a rectangle, fitted to scattered measurements."""

from dataclasses import dataclass

import numpy as np

from edge.imaging.arrays import Array

_MOST_KNOTS = 13  # along each side
_ROUNDS = 3  # of fitting, each with less weight on what the last one missed


@dataclass(frozen=True)
class Surface:
    """Bilinear between `heights`, which stand at `xs` and `ys`, and level beyond them."""

    xs: Array
    ys: Array
    heights: Array

    def __call__(self, points: Array) -> Array:
        """The height at each (x, y)."""
        across, down = _shares(points[:, 0], self.xs), _shares(points[:, 1], self.ys)
        return np.asarray((down @ self.heights * across).sum(axis=1))

    @classmethod
    def fitted(
        cls, points: Array, values: Array, spacing: float, groups: Array | None = None
    ) -> "Surface":
        """Follows `values` to about a pixel. Each of `groups` may be off by its own constant."""
        xs, ys = (
            np.linspace(low, high + 1, min(int((high - low) / spacing) + 2, _MOST_KNOTS))
            for low, high in zip(points.min(axis=0), points.max(axis=0), strict=True)
        )
        design = _shares(points[:, 1], ys)[:, :, None] * _shares(points[:, 0], xs)[:, None]
        table = np.column_stack([design.reshape(len(points), -1), values]).astype(np.float32)
        if groups is not None:  # they come in runs
            _, starts, counts = np.unique(groups, return_index=True, return_counts=True)
            table -= np.repeat(np.add.reduceat(table, starts) / counts[:, None], counts, axis=0)
        knots = np.eye(len(xs) * len(ys)).reshape(len(ys), len(xs), -1)
        bends = [np.diff(knots, 2, 0), np.diff(knots, 2, 1), np.diff(np.diff(knots, 1, 0), 1, 1)]
        rough = np.concatenate([bend.reshape(-1, knots.shape[-1]) for bend in bends])
        stiffness = 0.05 * rough.T @ rough + 1e-3 * np.eye(knots.shape[-1])
        weights: Array = np.ones(len(points), np.float32)
        for _ in range(_ROUNDS):
            normal = (table.T * weights) @ table
            heights = np.linalg.solve(normal[:-1, :-1] + stiffness, normal[:-1, -1])
            weights = 1 / (1 + (table @ np.append(heights, -1).astype(np.float32)) ** 2)
        return cls(xs, ys, heights.reshape(len(ys), len(xs)))


def _shares(places: Array, knots: Array) -> Array:
    away = np.abs(places.clip(knots[0], knots[-1])[:, None] - knots)
    return np.asarray(np.maximum(1 - away / (knots[1] - knots[0]), 0))
