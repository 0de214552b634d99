"""Glyphs as pen paths: clouds of (x, y) points, centred on 0 with a longer side of 1."""

import zipfile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from edge.imaging.arrays import Array

Rng = np.random.Generator
_SPACING = 0.01


def normalised(points: Array) -> Array:
    low, high = points.min(axis=0), points.max(axis=0)
    centred: Array = (points - (low + high) / 2) / max(float((high - low).max()), 1e-6)
    return centred.astype(np.float32)


def stroke(knots: ArrayLike, smooth: bool = True) -> Array:
    """Closely spaced points on a curve, or on straight lines, through `knots`."""
    knots = np.asarray(knots, np.float64)
    steps = np.hypot(*np.diff(knots, axis=0).T) + 1e-6
    along = np.concatenate([[0], np.cumsum(steps)])
    wanted = np.linspace(0, along[-1], int(along[-1] / _SPACING) + 2)
    if smooth and len(knots) > 2:
        return np.asarray(CubicSpline(along, knots, bc_type="natural")(wanted))
    return np.stack([np.interp(wanted, along, axis) for axis in knots.T], axis=1)


def from_knots(shape: str, rng: Rng) -> Array:
    """A written shape, slightly different each time.

    `shape` lists smooth strokes separated by "|". A knot is two digits, x then y, on a grid that
    runs from 0 to 9 rightwards and downwards.
    """
    # Strokes that share a knot move together, so corners stay joined.
    shifts = rng.normal(0, rng.uniform(0.1, 0.35), (10, 10, 2))
    strokes = []
    for knots in shape.split("|"):
        grid = np.array([list(map(int, knot)) for knot in knots.split()])
        strokes.append(stroke((grid + shifts[grid[:, 0], grid[:, 1]]) / 9))
    return np.concatenate(strokes)


def traced(bitmap: Array) -> Array:
    """The centre line of a small bright-on-black glyph."""
    large = Image.fromarray(bitmap).resize((bitmap.shape[1] * 4, bitmap.shape[0] * 4), 3)
    rows, columns = np.nonzero(skeletonize(np.asarray(large) > 0.4 * bitmap.max()))
    return normalised(np.stack([columns, rows], axis=1)) if len(rows) else np.zeros((1, 2))


def omniglot(archive: Path) -> dict[str, list[Array]]:
    """Pen trajectories from Omniglot's `strokes_*.zip`, by "alphabet/character"."""
    glyphs: dict[str, list[Array]] = {}
    with zipfile.ZipFile(archive) as files:
        for name in sorted(files.namelist()):
            if not name.endswith(".txt") or name.startswith("__MACOSX"):
                continue
            pieces = files.read(name).decode().replace("START", "").split("BREAK")
            paths = [
                np.array([line.split(",")[:2] for line in piece.split()], float) * (1, -1)
                for piece in pieces
                if piece.strip()
            ]
            side = max(float(np.ptp(np.concatenate(paths), axis=0).max()), 1)
            points = [stroke(np.vstack([path, path[-1:]]) / side, smooth=False) for path in paths]
            character = "/".join(name.split("/")[-3:-1])
            glyphs.setdefault(character, []).append(normalised(np.concatenate(points)))
    return glyphs


def distorted(points: Array, rng: Rng, slant: float | None = None, amount: float = 1.0) -> Array:
    """The glyph in another hand: slanted, turned, stretched and slightly bent."""
    slant = rng.normal(0.08, 0.16) * amount if slant is None else slant
    angle, stretch = rng.normal(0, 0.07 * amount), np.exp(rng.normal(0, 0.15 * amount))
    waves = np.sin(points @ rng.normal(0, 3.5, (2, 2)) + rng.uniform(0, 6.3, 2))
    points = points + waves * rng.normal(0, 0.03 * amount, 2)
    cos, sin = np.cos(angle), np.sin(angle)
    return normalised(points @ np.array([[stretch, 0], [-slant, 1]]) @ [[cos, sin], [-sin, cos]])


def broken(points: Array, rng: Rng) -> Array:
    """The glyph with a few gaps in its long strokes, mostly near their ends. Dots stay whole."""
    tree = KDTree(points)
    near, around = (tree.query_ball_point(points, r, return_length=True) for r in (0.1, 0.24))
    on_stroke = around > 1.4 * near
    # Less of the path lies around a point where its stroke ends.
    chances = on_stroke / around**3.0
    if not chances.any():
        return points
    gaps = rng.choice(points, rng.integers(1, 4), p=chances / chances.sum())
    distances = np.linalg.norm(points[:, None] - gaps, axis=2)
    kept = (distances > rng.uniform(0.04, 0.08, len(gaps))).all(axis=1) | ~on_stroke
    return normalised(points[kept]) if kept.mean() > 0.5 else points


def straight_strokes(rng: Rng) -> Array:
    """One to three long pen strokes, often level or upright, as in a crossed 7."""
    parts = []
    for _ in range(rng.integers(1, 4)):
        angle = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)]) + rng.normal(0, 0.08)
        half = np.array([np.cos(angle), np.sin(angle)]) * rng.uniform(0.25, 0.5)
        middle = rng.uniform(-0.25, 0.25, 2)
        parts.append(stroke([middle - half, middle + rng.normal(0, 0.012, 2), middle + half]))
    return normalised(np.concatenate(parts))


def dash(rng: Rng) -> Array:
    tilt = rng.normal(0, 0.08)
    return normalised(stroke([(-0.5, tilt), (0, rng.normal(0, 0.03)), (0.5, -tilt)]))


def scribble(rng: Rng) -> Array:
    """A tangle, a zigzag or a spiral."""
    count = int(rng.integers(6, 16))
    kind = rng.integers(3)
    if kind == 0:
        knots = rng.uniform(0, 1, (count, 2))
    elif kind == 1:
        knots = np.stack(
            [np.linspace(0, 1, count), np.arange(count) % 2 * rng.uniform(0.3, 1.2)], 1
        )
        knots = (knots + rng.normal(0, 0.06, knots.shape))[:, :: rng.choice([1, -1])]
    else:
        turns = np.linspace(0, rng.uniform(12, 26), 3 * count)
        radii = np.linspace(rng.uniform(0, 0.4), 0.5, len(turns))[:, None]
        drift = np.linspace(0, 1, len(turns))[:, None] * rng.normal(0, 0.4, 2)
        knots = np.stack([np.cos(turns), np.sin(turns)], axis=1) * radii + drift
    return normalised(stroke(knots, smooth=kind == 2 or rng.random() < 0.6))


def invented_letter(rng: Rng) -> Array:
    """A few stems, bars, bowls and hooks that meet, as in a script that nobody writes."""
    parts: list[Array] = []
    for _ in range(rng.integers(2, 5)):
        kind = rng.integers(5)
        if kind < 2:  # a stem or a bar, most often along one side
            place = rng.choice([0, 1, rng.random()])
            ends = np.array([(place, rng.uniform(-0.1, 0.2)), (place, rng.uniform(0.7, 1.1))])
            parts.append(stroke(ends[:, :: 1 - 2 * kind] + rng.normal(0, 0.03, (2, 2))))
            continue
        if kind == 2:
            turns = rng.uniform(0, 6.3) + np.linspace(0, rng.uniform(3, 6.5), 8)
            part = stroke(np.stack([np.cos(turns), np.sin(turns)], 1) * rng.uniform(0.12, 0.4, 2))
        else:
            part = stroke(rng.uniform(0, 0.8, (rng.integers(2, 6), 2)))
        if parts:
            joined = parts[rng.integers(len(parts))]
            part = part - part[0] + joined[rng.integers(len(joined))]
        parts.append(part)
    return normalised(np.concatenate(parts))
