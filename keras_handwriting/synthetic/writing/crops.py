"""A line of ink as a camera and a crop leave it: bent, among rules and neighbours, and blurred."""

from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.pen import log_uniform
from keras_handwriting.synthetic.writing.written import noise_field, pick, resized, trimmed

HEIGHT = 48
_CELL_ASPECT = 5  # writing no wider than this many heights may be the content of a cell
_NARROWEST = 10  # pixels a character, below which writing is not shrunk further
_GRAIN = np.random.default_rng(0).standard_normal((512, 2048), np.float32)


class Crop(NamedTuple):
    darkness: Array  # 0..1
    size: float  # of its characters, up to 1 for those that bear any blur


def distorted(ink: Array, rng: Rng, strength: float = 1.0) -> Array:
    """As another hand might have written it: slanted, uneven in size, and off its baseline."""
    slant = rng.normal(0, 0.2) * strength
    slope = float(np.clip(rng.normal(0, 0.03), -7 / ink.shape[1], 7 / ink.shape[1])) * strength
    side = int(abs(slant) * len(ink) / 2) + 4
    shape = (len(ink) + 20, ink.shape[1] + 2 * side)
    y = np.arange(shape[0], dtype=np.float32)[:, None] - (shape[0] - 1) / 2
    x = np.arange(shape[1], dtype=np.float32) - side

    def along(period: float, amount: float) -> Array:
        return noise_field((1, shape[1]), (2, period), rng) * (amount * strength)

    elastic = rng.uniform(0.2, 1.15) * strength
    columns = noise_field(shape, (11, 11), rng) * elastic + (x + along(16, 1.2 * elastic))
    columns += (slant + along(40, 0.05)) * y
    drift = along(110, rng.uniform(0, 1.8)) + slope * (x - ink.shape[1] / 2) + (len(ink) - 1) / 2
    rows = noise_field(shape, (11, 13), rng) * (0.8 * elastic) + drift
    rows += (1 + along(24, 0.06)) * y
    return np.asarray(cv2.remap(ink, columns, rows, cv2.INTER_LINEAR))


def cropped(ink: Array, characters: int, rng: Rng, clutter: float = 1.0) -> Crop:
    """The ink in a crop `HEIGHT` high, with what else such crops show.

    `clutter` scales the chance of rules, borders and neighbours; real crops bring their own.
    """
    ink = trimmed(ink).ink if ink.max() > 100 else ink
    is_cell = ink.shape[1] < _CELL_ASPECT * len(ink) and rng.random() < 0.45 * clutter
    is_loose = is_cell or rng.random() < 0.2 * clutter**2
    share = rng.uniform(0.3 if is_cell else 0.55, 0.85) if is_loose else rng.uniform(0.72, 1.03)
    legible = (0.8 if is_cell else 1) * _NARROWEST * characters / ink.shape[1]
    zoom = min(max(share, min(legible * len(ink) / HEIGHT, 1)) * HEIGHT / len(ink), 2.4)
    zoom = zoom if len(ink) > 12 else min(zoom, 1.2)  # a dash does not fill a crop
    stretch = log_uniform(rng, 0.78, 1.9 if characters < 9 and rng.random() < 0.2 else 1.25)
    ink = resized(ink, max(zoom * stretch, 0.8 * legible), zoom)
    ink = ink[:HEIGHT]
    top = round((HEIGHT - len(ink)) * rng.beta(1.5, 1.5))
    left, right = rng.integers(0, 36 if is_cell else 7, 2).tolist()
    is_by_margin = not is_cell and rng.random() < 0.08 * clutter
    left = int(rng.integers(8, 36)) if is_by_margin else left
    margins = (top, HEIGHT - len(ink) - top, left, right)
    crop = _in_another_pen(cv2.copyMakeBorder(ink, *margins, cv2.BORDER_CONSTANT), zoom, rng)
    if rng.random() < 0.05 * clutter and len(ink) > 20:  # a rule was taken out, and ink with it
        row = top + round(len(ink) * pick(rng, (rng.uniform(0.7, 0.97), rng.uniform(0, 0.15))))
        crop[row : row + pick(rng, (1, 2, 3))] *= rng.uniform(0, 0.4)
    if rng.random() < 0.2 * clutter:
        crop = np.maximum(crop, _neighbours(crop, top, top + len(ink), rng))
    if rng.random() < 0.12 * clutter**2 and not is_loose:
        crop = np.maximum(crop, _security_pattern(crop.shape, rng))
    if is_by_margin:
        crop = np.maximum(crop, _margin_rules(crop.shape, left, rng))
    printed = _print(crop.shape, top + len(ink), is_cell, clutter, rng)
    size = min(ink.shape[1] / max(characters, 1), 0.7 * len(ink)) / (2 * _NARROWEST)
    return Crop(crop if printed is None else np.maximum(crop, printed), min(size, 1))


def photographed(crop: Crop, rng: Rng, strength: float = 1.0) -> Array:
    """A grey photo or scan of a crop. Small writing is blurred most, so short crops are."""
    (darkness, size), shape = crop, crop.darkness.shape
    is_poor = rng.random() < (0.45 if shape[1] < _CELL_ASPECT * HEIGHT else 0.15) * strength**2
    contrast = log_uniform(rng, 0.14, 0.8) if is_poor else rng.uniform(0.45, 1)
    grey: Array = 1 - darkness * contrast
    if rng.random() < 0.12 * strength:  # the other side shows through
        back = cv2.blur(np.roll(darkness[:, ::-1], rng.integers(HEIGHT), 0), (4, 4))
        grey -= back * (contrast * rng.uniform(0.05, 0.3))
    if rng.random() < 0.4 * strength:
        grey *= 1 + noise_field(shape, (rng.uniform(3, 30),) * 2, rng) * (0.035 * contrast)
    if rng.random() < 0.08 * strength:  # the edge of a shadow
        edge = noise_field(shape, (60, 90), rng) * log_uniform(rng, 1, 15)
        grey *= 1 - rng.uniform(0.1, 0.45) * np.clip(edge, 0, 1)
    if is_poor or rng.random() < 0.3:
        grey = cv2.GaussianBlur(grey, (0, 0), 0.4 + size * rng.uniform(0, 1.2 if is_poor else 0.4))
    if is_poor and rng.random() < 0.15:  # a shaken camera, or one out of focus
        grey = cv2.blur(grey, (1 + rng.integers(1, 7, 2) * size**2).astype(int).tolist())
    if is_poor:
        grey = resized(grey, *(1 - size * rng.uniform(0, 0.45),) * 2)
    return exposed(grey, contrast, is_poor, rng, strength)


def exposed(grey: Array, contrast: float, is_poor: bool, rng: Rng, strength: float = 1.0) -> Array:
    """Light from 0 to 1 as a file holds it, with noise that leaves ink of `contrast` legible."""
    paper = rng.uniform(110, 250) if is_poor else rng.uniform(170, 275)
    row, column = rng.integers(len(_GRAIN) - len(grey)), rng.integers(_GRAIN.shape[1])
    rows = _GRAIN[row : row + len(grey)]
    grain = rows.take(np.arange(column, column + grey.shape[1]), 1, mode="wrap")
    noise = contrast * paper * log_uniform(rng, 0.003, 0.055) * strength
    photo: Array = np.clip(cv2.addWeighted(grey, paper, grain, noise, 0), 0, 255).astype(np.uint8)
    if rng.random() < 0.04 and not is_poor:  # a black and white scan
        photo = (photo > paper * (1 - 0.3 * float(1 - grey.min()))) * np.uint8(255)
    if rng.random() < (0.6 if is_poor else 0.15):
        quality = int(rng.uniform(30 if contrast > 0.4 else 60, 92))
        _, packed = cv2.imencode(".jpg", photo, (cv2.IMWRITE_JPEG_QUALITY, quality))
        photo = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return photo


def _in_another_pen(ink: Array, zoom: float, rng: Rng) -> Array:
    """Bolder or finer, with the pressure coming and going. Small writing keeps its pen's width."""
    change = rng.normal(max(0.8 - zoom, 0), 0.35)
    if change > 0.15:
        bolder = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        ink = cv2.addWeighted(ink, 1 - min(change, 1), bolder, min(change, 1), 0)
    if change < -0.2:
        finer = cv2.erode(ink, np.ones((2, 2), np.uint8))
        ink = finer if finer.sum() > 0.52 * ink.sum() else ink
    darkness = ink * np.float32(1 / max(int(ink.max()), 100))
    if change < -0.15:
        darkness += (darkness * darkness - darkness) * min(-1.6 * change, 1)
    if rng.random() < 0.6:
        pressure = noise_field(ink.shape, (log_uniform(rng, 3, 30),) * 2, rng)
        darkness *= np.maximum(1 - np.abs(pressure) * rng.uniform(0.05, 0.3), 0.45)
    if rng.random() < 0.045:  # another pen for a part, or one that runs dry
        part = slice(rng.integers(ink.shape[1]), None, pick(rng, (1, -1)))
        darkness[:, part] *= log_uniform(rng, 0.17, 0.6)
    return np.asarray(darkness)


def _neighbours(crop: Array, top: int, bottom: int, rng: Rng) -> Array:
    """The tails of the line above and the heads of the one below, made from this line."""
    others, ink = np.zeros_like(crop), crop[top:bottom, ::-1]
    for is_above, room in ((True, top), (False, HEIGHT - bottom)):
        shown = min(int(room + len(ink) * rng.uniform(-0.15, 0.18)), int(0.5 * len(ink)))
        if shown > 0 and rng.random() < 0.7:
            shifted = np.roll(ink, rng.integers(ink.shape[1]), 1)
            if is_above:
                others[:shown] = shifted[-shown:]
            else:
                others[-shown:] = shifted[:shown]
    return others


def _margin_rules(shape: tuple[int, int], left: int, rng: Rng) -> Array:
    """The single or double rule that a notebook has before the writing, or the page's edge."""
    canvas, lean = np.zeros(shape, np.uint8), round(rng.normal(0, 1.5))
    for x in rng.integers(0, left - 3, pick(rng, (1, 1, 2))).tolist():
        cv2.line(canvas, (x, -2), (x + lean, HEIGHT + 2), 255, pick(rng, (1, 1, 2, 4)), cv2.LINE_AA)
    return np.asarray(canvas * np.float32(log_uniform(rng, 0.2, 1) / 255))


def _security_pattern(shape: tuple[int, int], rng: Rng) -> Array:
    """Fine crossing waves, as on cheques."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    pattern = np.zeros(shape, np.float32)
    for _ in range(pick(rng, (1, 2, 2))):
        angle, period = rng.normal(0, 0.7), rng.uniform(3, 8)
        along = (y * np.cos(angle) + x * np.sin(angle)).astype(np.float32)
        along += noise_field(shape, (60, 60), rng) * rng.uniform(0, 6)
        pattern += np.maximum(np.sin(along * (6.28 / period)), 0) ** 2
    return np.asarray(pattern * rng.uniform(0.06, 0.25))


def _print(
    shape: tuple[int, ...], bottom: int, is_cell: bool, clutter: float, rng: Rng
) -> Array | None:
    """Rules, squares, a cell's borders and dust. `bottom` is the row where the writing ends."""
    width, lines = shape[1], list[list[tuple[float, float]]]()
    tilt = float(np.clip(rng.normal(0, 0.02) * width, -6, 6))
    lean = rng.normal(0, 1.2)
    draw = rng.random() / max(clutter, 1e-3)
    if is_cell and draw < 0.75:
        for y in (rng.uniform(-2, 8), HEIGHT - rng.uniform(-2, 9)):
            lines.append([(0, y - tilt / 2), (width, y + tilt / 2)])
        for x in (rng.triangular(-3, 0, 12), width - rng.triangular(-3, 0, 12)):
            lines.append([(x - lean, 0), (x + lean, HEIGHT)])
    elif draw < 0.24 or (is_cell and draw < 0.85):
        y = bottom - rng.uniform(-3, 11 if bottom > 36 else 4)
        for row in (y, y - rng.uniform(30, 60)):
            lines.append([(0, row - tilt / 2), (width, row + tilt / 2)])
    is_squared = not lines and (draw < 0.34 or (is_cell and draw < 0.92))
    if is_squared:
        period = rng.uniform(11, 50)
        for y in np.arange(-rng.uniform(0, period), HEIGHT + 6, period):
            lines.append([(0, y - tilt / 2), (width, y + tilt / 2)])
        for x in np.arange(-rng.uniform(0, period), width, period) if rng.random() < 0.8 else ():
            lines.append([(x - lean, 0), (x + lean, HEIGHT)])
    specks = rng.poisson(width / 200) if rng.random() < 0.15 * clutter else 0
    if not lines and not specks:
        return None
    canvas = np.zeros(shape, np.uint8)
    paths = list((np.array(lines) * 8).astype(np.int32))
    cv2.polylines(canvas, paths, False, 255, 1 + (is_cell and rng.random() < 0.3), cv2.LINE_AA, 3)
    printed = canvas * np.float32(
        log_uniform(rng, 0.12, 0.6 if is_squared else 1.3 if is_cell else 0.9) / 255
    )
    if not is_squared and rng.random() < 0.18:
        printed *= np.sin(np.arange(width, dtype=np.float32) * rng.uniform(0.7, 1.8)) > 0
    for _ in range(specks):  # finer or paler than a point
        top, left, side = rng.integers(HEIGHT), rng.integers(width), pick(rng, (1, 1, 2))
        printed[top : top + side, left : left + side] = rng.uniform(0.2, 0.9) / side
    return np.asarray(np.minimum(printed, 1.1))
