"""Measures of ink, which runs from 0 for paper to 1."""

import numpy as np

from edge.imaging.arrays import Array

INK_LEVEL = 0.25  # a pixel above this is part of a stroke


def pen_width(ink: Array) -> float:
    """Mean stroke width in pixels: twice the area over the outline's length."""
    padded = np.zeros((ink.shape[0] + 2, ink.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = ink
    down, across = padded[1:] - padded[:-1], padded[:, 1:] - padded[:, :-1]
    down, across = down[:, 1:] + down[:, :-1], across[1:] + across[:-1]
    outline = float(np.sqrt(down * down + across * across).sum()) / 2
    return 2 * float(ink.sum()) / max(outline, 1e-6)
