"""Photograph a part of a sheet: turned and curled, in uneven light, among other things."""

from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.layout.maps import CELL
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pages.sheets import Place, Sheet
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing.crops import exposed
from keras_handwriting.synthetic.writing.written import noise_field, pick


class Photo(NamedTuple):
    grey: Array
    across: Array  # each pixel's place on the sheet
    down: Array
    hidden: Array  # where something else than the sheet shows
    is_sideways: bool
    staples: Array  # where a short straight mark is, which might be a 1 or a dash


def photo_of(sheet: Sheet, shape: tuple[int, int], height: float, rng: Rng) -> Photo:
    """`height` is that of the usual line, which sets the size of fingers and staples."""
    is_sideways = rng.random() < 0.07
    across, down = _view(sheet.side, shape, is_sideways, rng)
    contrast = log_uniform(rng, 0.1, 0.6) if rng.random() < 0.25 else rng.uniform(0.45, 0.95)
    darkness, staples = _marked(sheet, contrast, height, rng)
    grey = 1 - cv2.remap(darkness, across, down, cv2.INTER_LINEAR) * np.float32(1 / 255)
    if rng.random() < 0.07:  # chalk on a board
        grey = 1.25 - grey
    hidden = np.zeros(shape, np.uint8)
    if rng.random() < 0.3:
        _hide_beyond_sheet(hidden, sheet, across, down, rng)
    for _ in range(pick(rng, (0, 0, 0, 0, 0, 0, 1, 2))):
        _hide_under_thing(hidden, height, rng)
    if sheet.places and rng.random() < 0.3:
        _hide_end_of_line(hidden, pick(rng, sheet.places), across + 1j * down, rng)
    if hidden.any():
        cover = cv2.blur(hidden.astype(np.float32), (pick(rng, (1, 2, 3)),) * 2)
        grey += (_surface(shape, rng) - grey) * cover
    grey *= 1 + noise_field(shape, (log_uniform(rng, 40, 300),) * 2, rng) * rng.uniform(0, 0.08)
    if rng.random() < 0.4:  # grain, or creases
        grey *= 1 + np.abs(noise_field(shape, (log_uniform(rng, 2, 50),) * 2, rng)) * (
            0.07 * contrast
        )
    if rng.random() < 0.2:  # the paper's fibres
        blots = noise_field(shape, (log_uniform(rng, 2, 9),) * 2, rng)
        grey *= 1 + blots * (contrast * rng.uniform(0.01, 0.07))
    if rng.random() < 0.3:  # shadows and folds
        edge = noise_field(shape, tuple(rng.permutation([120, pick(rng, (120, 2000))])), rng)
        grey *= 1 - rng.uniform(0.05, 0.6) * np.clip(edge * log_uniform(rng, 1, 100), 0, 1)
    if rng.random() < 0.6:
        grey = cv2.GaussianBlur(
            grey, (0, 0), 0.3 + min(height, 50) * log_uniform(rng, 0.005, 0.045)
        )
    if rng.random() < 0.25:  # sharpening leaves a light seam beside each stroke
        grey += (grey - cv2.blur(grey, (pick(rng, (3, 5, 9)),) * 2)) * rng.uniform(0.5, 1.5)
    staples = cv2.remap(staples, across, down, cv2.INTER_NEAREST)
    grey = exposed(grey, contrast, rng.random() < 0.3, rng)
    return Photo(grey, across, down, hidden, is_sideways, staples)


def _view(side: int, shape: tuple[int, int], is_sideways: bool, rng: Rng) -> tuple[Array, Array]:
    y = np.arange(shape[0], dtype=np.float32)[:, None] - shape[0] / 2
    x = np.arange(shape[1], dtype=np.float32) - shape[1] / 2
    angle = rng.normal(0, pick(rng, (0.01, 0.03, 0.06, 0.2))) + np.pi * (rng.random() < 0.06)
    angle += is_sideways * pick(rng, (1, -1)) * np.pi / 2
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    across, down = cos * x + sin * y, cos * y - sin * x
    down += across * (across * rng.normal(0, 2.5e-4) + down * rng.normal(0, 3e-4))
    return across + side / 2, down + side / 2


def _marked(sheet: Sheet, contrast: float, height: float, rng: Rng) -> tuple[Array, Array]:
    """The sheet's darkness, with show-through, dust, staples and holes; and the staples alone."""
    rules, side = sheet.rules, sheet.side
    if rng.random() < 0.25:
        rules = rules * (np.sin(np.arange(side) * rng.uniform(0.5, 1.8)) > 0).astype(np.uint8)
    strength = min(contrast * log_uniform(rng, 0.5, 2), 0.9)
    if rng.random() < 0.45:  # from close by, a printed rule is mottled
        blots = noise_field(rules.shape, (log_uniform(rng, 2, 12),) * 2, rng)
        rules = cv2.convertScaleAbs(rules * np.maximum(1 + blots * rng.uniform(0.1, 0.6), 0))
    darkness = cv2.max(
        cv2.convertScaleAbs(sheet.ink, alpha=contrast), cv2.convertScaleAbs(rules, alpha=strength)
    )
    if rng.random() < 0.3:
        back = cv2.blur(
            np.roll(sheet.ink[:, ::-1], rng.integers(side, size=2), (0, 1)),
            (max(int(height / rng.uniform(7, 18)), 2),) * 2,
        )
        darkness = cv2.addWeighted(darkness, 1, back, contrast * rng.uniform(0.04, 0.33), 0)
    staples = np.zeros_like(darkness)
    for _ in range(pick(rng, (0, 0, 1, 3, 12))):
        start, level = rng.integers(side, size=2), int(rng.uniform(30, 230))
        kind = rng.random()
        if kind < 0.52:
            cv2.circle(
                darkness, start.tolist(), int(rng.uniform(0, 1 + height / 25)), level, cv2.FILLED
            )
        else:  # dead straight, which no pen stroke is
            length = rng.uniform(12, 56) if kind < 0.76 else side
            angle = pick(rng, (0, np.pi / 2, np.pi / 2, rng.uniform(0, np.pi)))
            angle += rng.normal(0, 0.03 if length == side else 0.18)
            reach = (length / 2 * np.array([np.cos(angle), np.sin(angle)])).astype(int)
            ends = (start - reach).tolist(), (start + reach).tolist()
            weight = pick(rng, (1, 2, 3)) if length == side else 1 + (length > 36)  # unlike a 1
            cv2.line(darkness, *ends, level // (1 + (length == side)), weight, cv2.LINE_AA)
            if length < side and level > 255 * contrast / 3:
                cv2.line(staples, *ends, 1, 2 * CELL)
    if rng.random() < 0.06:  # a binding's holes or rings
        x, pitch = int(rng.integers(side)), int(rng.uniform(8, 60))
        axes = (int(pitch * rng.uniform(0.15, 0.8)), int(pitch * rng.uniform(0.1, 0.3)))
        weight = pick(rng, (cv2.FILLED, 2))
        for y in range(0, side, pitch):
            cv2.ellipse(darkness, (x, y), axes, 0, 0, 360, 200, weight, cv2.LINE_AA)
    return darkness, staples


def _hide_beyond_sheet(hidden: Array, sheet: Sheet, across: Array, down: Array, rng: Rng) -> None:
    """The sheet ends somewhere beyond its writing."""
    middle = sheet.side / 2
    boxes = np.array([place[:4] for place in sheet.places] or [(middle, middle, middle, middle)])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    for beyond in (left - across, top - down, across - right, down - bottom):
        if rng.random() < 0.7:
            hidden |= beyond > log_uniform(rng, 4, 70)


def _hide_under_thing(hidden: Array, height: float, rng: Rng) -> None:
    """A finger or a pen reaches in from the side. A short one would look like a bold 1."""
    size = np.array(hidden.shape[::-1])
    tip = rng.uniform(0, 1, 2) * size
    angle = pick(rng, (0, 1, 2, 3, rng.uniform(0, 4))) * np.pi / 2
    base = tip + np.array([np.cos(angle), np.sin(angle)]) * 400
    weight = int(np.clip(height * log_uniform(rng, 0.2, 1.5), 4, 60))
    cv2.line(hidden, tip.astype(int).tolist(), base.astype(int).tolist(), 1, weight)


def _hide_end_of_line(hidden: Array, place: Place, points: Array, rng: Rng) -> None:
    """A fingertip holds the sheet there. `points` has each pixel's place on the sheet."""
    height, side = place.bottom - place.top, pick(rng, (1, 1, -1))
    radius = height * rng.uniform(0.35, 1.1)
    end = place.right if side > 0 else place.left
    tip = complex(end + side * (radius - height * rng.uniform(-0.9, 0.9)), place.middle)
    along = (points - tip - 1j * rng.normal(0, 0.15 * height)) * side * np.exp(1j * rng.normal())
    hidden |= np.abs(along - np.maximum(along.real, 0)) < radius


def _surface(shape: tuple[int, int], rng: Rng) -> Array:
    """Wood, cloth, skin, or a jumble."""
    fine, long = log_uniform(rng, 1.5, 25), pick(rng, (1, 1, 12))
    grain = noise_field(shape, pick(rng, ((fine, fine * long), (fine * long, fine))), rng)
    if rng.random() < 0.25:
        grain = np.sign(grain) + noise_field(shape, (30, 30), rng)
    return np.asarray(
        rng.uniform(0.05, 0.95) * np.maximum(1 + grain * log_uniform(rng, 0.01, 0.3), 0.05)
    )
