"""Turn ink into the tensor that a recogniser sees, free of position, size and pen width.

The frame is a stored format: models in the field were trained on exactly this arithmetic.
"""

import math

import numpy as np

from edge.imaging.arrays import Array, dilate, erode, max_pool
from edge.imaging.boxes import bounds
from edge.ink.strokes import INK_LEVEL, pen_width
from edge.runtime.card import Frame

_OVERSAMPLING = 2  # pen width is adjusted at this multiple of the frame's resolution

# Limits on scaling and levelling.
_MOST_PEN_ZOOM = 1.5  # how much larger a fat pen may make a character
_LEAST_LINE_PENS = 3  # a line's height, in pen widths
_LONGEST_LINE = 400  # in heights
_SLOPES = np.linspace(-0.3, 0.3, 61)[:, None]
_LEVELLING_GAIN = 0.92  # a slope must shrink the height to this
_FULL_INK = 0.85  # of the strongest pixel


def frame_character(ink: Array, frame: Frame) -> Array:
    """Centre `ink` (0 is paper, 1 is ink) in a uint8 square, bright on black."""
    box = bounds(ink > INK_LEVEL)
    if box is None:
        return np.zeros((frame.size, frame.size), np.uint8)
    ink = _limited(ink[box.grown(1, (ink.shape[1], ink.shape[0])).slices], box.side, frame)
    (top, bottom), (left, right) = _extent(ink.max(axis=1)), _extent(ink.max(axis=0))
    side, pen = max(bottom - top, right - left), pen_width(ink)
    # Scale by the pen's path rather than its outline, so that a marker and a pencil agree.
    scale = (frame.box - frame.thinnest_pen) / max(side - pen, side / _MOST_PEN_ZOOM)
    size = (frame.size, frame.size)
    return _redraw(ink, ((top + bottom) / 2, (left + right) / 2), scale, pen, size, frame)


def frame_line(ink: Array, frame: Frame) -> Array:
    """Level a line of ink and scale it to the frame's height. Its width follows, unsqueezed."""
    box = bounds(ink > INK_LEVEL)
    if box is None:
        return np.zeros((frame.size, frame.size), np.uint8)
    ink = _levelled(ink[box.grown(1, (ink.shape[1], ink.shape[0])).slices])
    top, bottom = _extent(ink.max(axis=1))
    ink = _limited(ink, int(bottom - top), frame)
    (top, bottom), (left, right) = _extent(ink.max(axis=1)), _extent(ink.max(axis=0))
    # A lone dash is no taller than its pen, and must not be blown up to a character's height.
    pen, height = pen_width(ink), bottom - top
    scale = (frame.box - frame.thinnest_pen) / max(
        height - pen, _LEAST_LINE_PENS * pen, (right - left) / _LONGEST_LINE
    )
    step = frame.size // 2
    width = math.ceil((right - left) * scale / step + 1) * step
    centre = ((top + bottom) / 2, (left + right) / 2)
    return _redraw(ink, centre, scale, pen, (frame.size, width), frame)


def _levelled(ink: Array) -> Array:
    """Slide the columns up or down by the slope that makes the line least tall."""
    height, width = ink.shape
    inked = ink > INK_LEVEL
    columns = np.flatnonzero(inked.any(axis=0))
    tops, bottoms = inked.argmax(axis=0)[columns], height - inked[::-1].argmax(axis=0)[columns]
    heights = (bottoms - _SLOPES * columns).max(axis=1) - (tops - _SLOPES * columns).min(axis=1)
    best = int(heights.argmin())
    if width < 2 * heights[best] or heights[best] > _LEVELLING_GAIN * heights[len(_SLOPES) // 2]:
        return ink
    shifts = np.rint(-_SLOPES[best] * np.arange(width)).astype(np.intp)
    shifts -= shifts.min()
    level = np.zeros((height + int(shifts.max()), width), np.float32)
    level[np.arange(height)[:, None] + shifts, np.arange(width)] = ink
    return level


def _limited(ink: Array, side: int, frame: Frame) -> Array:
    """Bring large ink near the working resolution, where a hairline would otherwise fade."""
    factor = side // (frame.box * _OVERSAMPLING)
    return max_pool(ink, factor) if factor > 1 else ink


def _extent(profile: Array) -> tuple[float, float]:
    """Where the ink starts and ends, to a fraction of a pixel."""
    inked = (profile > INK_LEVEL).nonzero()[0]
    first, last = int(inked[0]), int(inked[-1])
    start = first + 1 - float(profile[max(first - 1, 0) : first + 1].sum())
    end = last + float(profile[last : last + 2].sum())
    return min(start, first + 0.5), max(end, last + 0.5 + 1e-3)


def _redraw(
    ink: Array,
    centre: tuple[float, float],
    scale: float,
    pen: float,
    shape: tuple[int, int],
    frame: Frame,
) -> Array:
    fine = scale * _OVERSAMPLING
    drawn = _resampled(ink.T, shape[1] * _OVERSAMPLING, centre[1], fine)
    drawn = _resampled(drawn.T, shape[0] * _OVERSAMPLING, centre[0], fine)
    drawn = np.minimum(drawn / max(_FULL_INK * float(drawn.max()), 1e-6), 1)
    wanted = min(max(pen * scale, frame.thinnest_pen), frame.thickest_pen)
    drawn = _widened(drawn, (wanted - pen * scale) * _OVERSAMPLING / 2)
    drawn = drawn[0::2] + drawn[1::2]
    drawn = drawn[:, 0::2] + drawn[:, 1::2]
    framed: Array = (drawn * (255 / 4) + 0.5).astype(np.uint8)
    return framed


def _resampled(ink: Array, rows: int, centre: float, scale: float) -> Array:
    """Scale the first axis with a triangle filter, putting `centre` in the middle of `rows`."""
    positions = (np.arange(rows, dtype=np.float32) + (0.5 - rows / 2)) / scale + (centre - 0.5)
    reach = max(1.0, 1 / scale)
    # Taps, not a matrix product: BLAS would start threads, which compete with other readers.
    taps = np.arange(1 - math.ceil(reach), math.ceil(reach) + 1, dtype=np.float32)[:, None]
    sources = np.floor(positions) + taps
    weights = np.maximum(reach - np.abs(positions - sources), 0)
    weights *= ((sources >= 0) & (sources < len(ink))) / weights.sum(axis=0)
    gathered = ink.take(sources.astype(np.intp), axis=0, mode="clip")
    return np.asarray(np.einsum("tr,trc->rc", weights, gathered))


def _widened(ink: Array, radius: float) -> Array:
    """Move every outline outwards by `radius` pixels, or inwards if that is negative."""
    for step in range(min(math.ceil(abs(radius)), 4)):
        amount = min(abs(radius) - step, 1.0)
        square = step % 2 == 1  # alternating a plus and a square keeps the pen round
        if radius > 0:
            ink = ink + (dilate(ink, square) - ink) * amount
        else:
            thinner = erode(ink, square)
            # Thin only where a core remains close by, so that dots and fine strokes survive.
            core = dilate(thinner)
            ink = ink + (thinner - ink) * (core * core) * amount
    return ink
