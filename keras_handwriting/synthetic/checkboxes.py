"""Printed boxes and bubbles, empty or marked, as a form's field shows them."""

import string

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing import crops
from keras_handwriting.synthetic.writing.written import noise_field, pick, resized, weighted

_SIDE = 128
_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_COMPLEX)
_TURN = np.linspace(0, 2 * np.pi, 40)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)], float)
_BRACKET = np.array([(-0.6, -1), (-1, -1), (-1, 1), (-0.6, 1)])


def checkbox(is_marked: bool, rng: Rng) -> tuple[Array, Box]:
    """A grey photo, and the field's box in it."""
    half = rng.uniform(16, 30) * np.array([pick(rng, (1, 1, 1, log_uniform(rng, 0.6, 1.7))), 1])
    printed, has_symbol = _printed(half, rng)
    printed = printed * log_uniform(rng, 0.25, 1.3)
    ink = np.zeros_like(printed)
    if is_marked:
        is_faint = rng.random() < 0.25
        ink = _mark(half, has_symbol, rng) * (
            log_uniform(rng, 0.14, 0.5) if is_faint else rng.uniform(0.5, 1.2)
        )
    if rng.random() < 0.15:  # the tail of a neighbour's mark
        way = np.array(pick(rng, ((0, 1), (0, -1), (1, 0), (-1, 0))))
        ink = np.maximum(
            ink, _drawn([(way * [[1.3], [3]] + rng.normal(0, 0.5, (2, 2)) * way[::-1]) * half], 3)
        )
    for _ in range(rng.poisson(0.3)):  # dust
        ink = np.maximum(
            ink, _drawn([rng.normal(0, 1, 2) * half + np.zeros((2, 2))], 1) * rng.uniform(0.2, 0.9)
        )
    ink *= np.clip(1 - np.abs(noise_field(ink.shape, (6, 6), rng)) * rng.uniform(0, 0.35), 0.3, 1)
    contrast, zoom = rng.uniform(0.35, 0.95), log_uniform(rng, 0.28, 1)
    grey = 1 - contrast * np.minimum(np.maximum(printed, ink), 1)
    grey *= (
        1
        + noise_field(ink.shape, (log_uniform(rng, 8, 90),) * 2, rng)
        * rng.uniform(0, 0.03)
        * contrast
    )
    grey = resized(
        cv2.GaussianBlur(grey.astype(np.float32), (0, 0), rng.uniform(0.5, 1.6)), zoom, zoom
    )
    field = np.tile(half, 2) * (-1, -1, 1, 1) * rng.uniform(0.9, 1.5) + rng.normal(0, 2, 4)
    box = Box(*((field + _SIDE / 2) * zoom).round().astype(int).tolist())
    return crops.exposed(grey, contrast, False, rng, 0.45), box


def _printed(half: Array, rng: Rng) -> tuple[Array, bool]:
    shapes = {
        "square": [_SQUARE],
        "circle": [_CIRCLE],
        "rounded": [np.sign(_CIRCLE) * np.abs(_CIRCLE) ** 0.4],
        "brackets": [_BRACKET, -_BRACKET],
        "parentheses": [_CIRCLE[15:25] * (1, 1.4), -_CIRCLE[15:25] * (1, 1.4)],
        "cell": [np.array([(-3, y), (3, y)])[:, ::way] for y in (-1, 1) for way in (1, -1)],
        "shadowed": [_SQUARE, _SQUARE[1:4] + 0.1],
        "none": [],
    }
    shares = {
        "square": 35.0,
        "circle": 30,
        "rounded": 8,
        "brackets": 8,
        "parentheses": 3,
        "cell": 8,
    }
    kind = weighted(rng, shares | {"shadowed": 3, "none": 5})
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 2), 1)[:, :2]
    paths, weight = [path * half @ turn for path in shapes[kind]], pick(rng, (1, 1, 2, 2, 3, 4, 5))
    if rng.random() < 0.25:  # in a row or a column of them
        step = half * rng.uniform(2.3, 3.2) * pick(rng, ((0, 1), (1, 0), (1, 1)))
        paths += [path + step * way for path in paths for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    if rng.random() < 0.2:  # a rule nearby
        paths.append(
            (np.add([(-4, 0), (4, 0)], (0, pick(rng, (1, -1)) * rng.uniform(1.2, 2))))[
                :, :: pick(rng, (1, -1))
            ]
            * half
        )
    canvas = (_drawn(paths, weight) * 255).astype(np.uint8)
    if rng.random() < 0.4:  # its label
        side, height = pick(rng, (1, -1)), half[1] * rng.uniform(0.8, 1.6)
        _write(
            canvas,
            pick(rng, string.ascii_letters),
            side * (half[0] * rng.uniform(1.3, 1.8) + height / 2),
            height,
            rng,
        )
    has_symbol = kind in ("circle", "rounded") and rng.random() < 0.3
    if has_symbol:
        _write(
            canvas,
            pick(rng, "ABCDEFTN0123456789abcde"),
            0,
            half.min() * rng.uniform(0.8, 1.15),
            rng,
        )
    return canvas / np.float32(255), has_symbol


def _write(canvas: Array, symbol: str, across: float, height: float, rng: Rng) -> None:
    font, weight = pick(rng, _FONTS), pick(rng, (1, 2, 2, 3))
    scale = height / cv2.getTextSize("A", font, 1, weight)[0][1]
    width, height = cv2.getTextSize(symbol, font, scale, weight)[0]
    corner = round(_SIDE / 2 + across - width / 2), round(_SIDE / 2 + height / 2 - 1)
    cv2.putText(canvas, symbol, corner, font, scale, 255, weight, cv2.LINE_AA)


def _mark(half: Array, is_over_symbol: bool, rng: Rng) -> Array:
    turns = np.arange(rng.integers(6, 30))
    spiral = np.linspace(0, rng.uniform(12, 50), 200)
    shapes = {
        "tick": [
            np.array([(-0.6, -0.1), (-0.15, 0.6), (rng.uniform(0.4, 1.4), -rng.uniform(0.7, 1.8))])
        ],
        "cross": [np.array([(-1, -1), (1, 1)]), np.array([(-1, 1), (1, -1)])],
        "stroke": [
            np.array([(-0.8, 0.9), (0.8, -0.9)]) * pick(rng, ((1, 1), (1, 1), (-1, 1), (0.1, 1)))
        ],
        "hatching": [
            np.column_stack(
                [
                    turns / turns[-1] * 1.6 - 0.8,
                    (turns % 2 * 2 - 1) * 0.7 * np.sin(0.4 + turns / turns[-1] * 2.3),
                ]
            )
        ],
        "spiral": [
            np.column_stack([np.cos(spiral), np.sin(spiral)]) * (0.9 * spiral / spiral[-1])[:, None]
        ],
        "ring": [_CIRCLE * rng.uniform(0.9, 1.1, 2) * np.linspace(1, 0.85, len(_CIRCLE))[:, None]],
    }
    kind = weighted(
        rng, {"tick": 30.0, "cross": 25, "stroke": 8, "hatching": 15, "spiral": 17, "ring": 5}
    )
    size = (
        rng.uniform(0.8, 1.3)
        if is_over_symbol
        else log_uniform(rng, 0.35 if kind in ("hatching", "spiral") else 0.5, 1.3)
    )
    size = rng.uniform(1.2, 1.4) if kind == "ring" and (is_over_symbol or size > 0.7) else size
    turn = cv2.getRotationMatrix2D(
        (0, 0), rng.uniform(0, 180) if kind == "hatching" else rng.normal(0, 12), size
    )[:, :2]
    middle = rng.normal(0, 0.2 if kind in ("tick", "cross") else 0.1, 2)
    paths = [
        (
            (path + rng.normal(0, 0.12 if len(path) < len(_CIRCLE) else 0.02, path.shape)) @ turn
            + middle
        )
        * half
        for path in shapes[kind]
    ]
    return _drawn(paths, pick(rng, (1, 2, 2, 3, 3, 4, 6, 9)))


def _drawn(paths: list[Array], weight: int) -> Array:
    canvas = np.zeros((_SIDE, _SIDE), np.uint8)
    lines = [((path + _SIDE / 2) * 8).astype(np.int32) for path in paths]
    return np.asarray(
        cv2.polylines(canvas, lines, False, 255, weight, cv2.LINE_AA, 3) / np.float32(255)
    )
