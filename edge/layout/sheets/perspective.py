"""Undo a sheet's tilt and perspective, from the directions of its straight lines."""

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.layout.sheets.flat import above_paper, kernel, projected

_SMALLEST_CELL = 250  # square pixels
_SHORTEST = 30  # pixels, of a line that is no cell's side
_OPEN_WEIGHT = 0.01  # of such a line, since wood and cloth have them too
_TOLERANCES = (0.3, 0.2, 0.1, 0.05, 0.03, 0.02)  # radians, by which a side may miss its direction
_LARGEST_GROWTH = 1.5  # of the picture's diagonal


def head_on(dark: Array) -> tuple[Array, tuple[int, int]]:
    """The homography after which rules run across and down, and the size of its result."""
    middle, unit = np.array(dark.shape[::-1]) / 2, float(max(dark.shape))
    starts, ends, weights = _sides(dark)
    if not len(weights):
        return np.eye(3), (dark.shape[1], dark.shape[0])
    starts, ends = (starts - middle) / unit, (ends - middle) / unit
    steps = (ends - starts) @ (1, 1j)
    tilt = np.angle(weights @ (steps / np.abs(steps)) ** 4) / 4
    across, down = (
        _vanishing_point(starts, ends, weights, angle) for angle in (tilt, tilt + np.pi / 2)
    )
    forward = np.linalg.inv(np.column_stack([across, down, (0, 0, 1)]))
    centred = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, unit]])
    homography = np.diag([unit, unit, 1]) @ forward @ centred
    corners = projected(np.array([(0, 0), (2, 0), (2, 2), (0, 2)]) * middle, homography)
    reach = _LARGEST_GROWTH * np.hypot(*middle)
    low, high = corners.min(axis=0).clip(-reach, -1), corners.max(axis=0).clip(1, reach)
    width, height = np.ceil(high - low).astype(int).tolist()
    return np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]]) @ homography, (width, height)


def _sides(dark: Array) -> tuple[Array, Array, Array]:
    """The ends and weights of straight lines, above all those that enclose four-sided holes."""
    ink, grain = above_paper(dark)
    is_ink = (ink > 1.4 * grain) & (ink > cv2.dilate(ink, kernel(9, 9)) // 4)
    inked = cv2.dilate(is_ink.view(np.uint8), kernel(3, 3))
    contours, family = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    polygons: list[Array] = [np.zeros((0, 2))]
    weights = [np.zeros(0)]
    for index, contour in enumerate(contours):
        if max(cv2.boundingRect(contour)[2:]) < _SHORTEST:
            continue
        hull = cv2.convexHull(contour)
        area, corners = cv2.contourArea(hull), cv2.approxPolyDP(hull, 4, True)
        is_cell = family[0, index, 3] >= 0 and len(corners) == 4 and area > _SMALLEST_CELL
        is_cell = is_cell and cv2.contourArea(contour) > 0.75 * area
        polygons.append((corners if is_cell else cv2.approxPolyDP(contour, 2.5, True))[:, 0])
        lengths = np.hypot(*(np.roll(polygons[-1], -1, 0) - polygons[-1]).T)
        weights.append(lengths**1.5 * (1 if is_cell else _OPEN_WEIGHT * (lengths > _SHORTEST)))
    ends = np.concatenate([np.roll(polygon, -1, 0) for polygon in polygons])
    weight = np.concatenate(weights)
    return np.concatenate(polygons)[weight > 0], ends[weight > 0], weight[weight > 0]


def _vanishing_point(starts: Array, ends: Array, weights: Array, angle: float) -> Array:
    """Where the lines meet that run at about `angle`, as (cos, sin, 1 / distance)."""
    axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    steps = (ends - starts) @ axes
    own = np.abs(steps[:, 1]) < np.abs(steps[:, 0])
    slopes, weights = steps[own, 1] / steps[own, 0], weights[own] / weights.sum()
    along, aside = ((starts + ends)[own] / 2 @ axes).T
    turn = nearness = 0.0
    for tolerance in _TOLERANCES:
        nearer = np.maximum(1 - nearness * along, 0.2)
        expected = (turn - nearness * aside) / nearer
        trust = weights * np.maximum(1 - ((slopes - expected) / tolerance) ** 2, 0) ** 2
        design = np.array([np.ones_like(along), expected * along - aside]) / nearer
        # A few lines close together say little about perspective.
        prior = np.diag([1e-6, 2e-5])
        pull = design @ (trust * (slopes - expected)) - prior @ (turn, nearness)
        turn, nearness = np.linalg.solve((design * trust) @ design.T + prior, pull) + np.array(
            [turn, nearness]
        )
    return np.asarray(np.append(axes @ (1, turn), nearness) / np.hypot(1, turn))
