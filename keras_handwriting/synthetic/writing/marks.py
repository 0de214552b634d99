"""What stands between and over the characters: a form's combs, and the strokes that cancel."""

import cv2
import numpy as np

from edge.imaging.arrays import Array
from keras_handwriting.synthetic import glyphs
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.writing.written import (
    CAPITAL,
    Hand,
    Written,
    pick,
    placed,
    trimmed,
)


def in_comb(text: str, hand: Hand, rng: Rng) -> Written:
    """One character a box. A space is an empty box; the dividers may be as dark as the ink."""
    first = pick(rng, (0, 0, 0, 1, 2))
    pieces = {first + place: hand(one) for place, one in enumerate(text) if one != " "}
    widest = max(piece.ink.shape[1] for piece in pieces.values())
    pitch = round(max(widest * rng.uniform(0.9, 1.3), CAPITAL * rng.uniform(0.7, 1.5)))
    height, boxes = round(CAPITAL * rng.uniform(1.1, 1.8)), first + len(text) + pick(rng, (0, 0, 2))
    comb, weight = np.zeros((height + 4, pitch * boxes + 4), np.uint8), pick(rng, (1, 1, 2, 2, 3))
    level = pick(rng, (255, int(rng.uniform(70, 255))))
    top = pick(rng, (2, 2, 2, round(height * rng.uniform(0.4, 0.85))))
    apart = pick(rng, (0, 0, 0, int(rng.integers(2, 5))))
    sides = [y for y in (2, height) if y >= top and rng.random() < 0.8]
    has_ends = rng.random() < 0.7
    for box in range(boxes):
        left, right = 2 + box * pitch + apart, 2 + (box + 1) * pitch - apart
        for x in (x for x in (left, right) if has_ends or apart + 2 < x < boxes * pitch - apart):
            comb[top : height + 1, x - weight // 2 : x + (weight + 1) // 2] = level
        for y in sides:
            comb[y - weight // 2 : y + (weight + 1) // 2, left:right] = level
    lefts = [
        2 + (box + 0.5 + rng.normal(0, 0.07)) * pitch - piece.ink.shape[1] / 2
        for box, piece in pieces.items()
    ]
    baseline = round(height - (height - CAPITAL) * rng.uniform(0.2, 0.7))
    return placed([Written(comb, baseline), *pieces.values()], [0, *lefts])


def struck_out(piece: Written, rng: Rng) -> Written:
    """Lines through it, a cross over it, or a zigzag."""
    ink = np.pad(piece.ink, 6)
    height, width = ink.shape
    kind = rng.random()
    if kind < 0.25 or (kind < 0.5 and width < CAPITAL * 1.3):
        ends = np.array([[(0, 1), (1, 0)], [(0, 0), (1, 1)]])[: 1 + (width < 45 or kind < 0.15)]
        paths = ends * 0.8 + 0.1 + rng.normal(0, 0.05, ends.shape)
    elif kind < 0.7:
        middle = (piece.baseline + 6 - 0.33 * CAPITAL) / height
        rows = rng.normal(middle, 0.07, (pick(rng, (1, 2, 2, 3)), 2))
        paths = np.stack([np.broadcast_to([0.0, 1.0], rows.shape), rows], axis=-1)
    else:
        turns = np.arange(max(int(width / rng.uniform(3, 9)), 5))
        zigzag = np.stack([turns / turns[-1], 0.2 + 0.6 * (turns % 2)], axis=1)
        zigzag = zigzag[:, ::-1] if width < 60 and rng.random() < 0.5 else zigzag
        paths = (zigzag + rng.normal(0, (3 / width, 0.07), zigzag.shape))[None]
    return trimmed(stroked(ink, paths * (width, height), rng), piece.baseline + 6)


def circled(piece: Written, rng: Rng) -> Written:
    margin = int(rng.uniform(5, 12) + 0.1 * piece.ink.shape[1])
    ink = np.pad(piece.ink, margin + 3)
    turns = rng.uniform(0, 6.3) + np.linspace(0, rng.uniform(5.9, 7), 30)
    middle = np.array(ink.shape[::-1]) / 2
    ring = np.stack([np.cos(turns), np.sin(turns)], 1) * np.linspace(1, 0.92, 30)[:, None]
    path = middle + ring * (middle - 3)
    return trimmed(stroked(ink, path[None], rng), piece.baseline + margin + 3)


def doodle(rng: Rng) -> Written:
    """A scribble, or a letter of a script that nobody writes."""
    points = glyphs.scribble(rng) if rng.random() < 0.5 else glyphs.invented_letter(rng)
    points = (points + 0.5) * CAPITAL * (rng.uniform(0.8, 2), 1) + 3
    ink = np.zeros((CAPITAL + 7, int(points[:, 0].max()) + 4), np.uint8)
    ink[points[:, 1].astype(int), points[:, 0].astype(int)] = 255
    return trimmed(cv2.blur(cv2.dilate(ink, np.ones((2, 2), np.uint8)), (2, 2)), CAPITAL + 3)


def stroked(ink: Array, paths: Array, rng: Rng) -> Array:
    lines = list((paths * 8).astype(np.int32))
    return np.asarray(cv2.polylines(ink, lines, False, 255, pick(rng, (1, 2, 2)), cv2.LINE_AA, 3))
