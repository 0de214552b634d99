"""Recognise images that are already plain ink on a flat background, and so skip the finder."""

import numpy as np

from edge.imaging.arrays import Array, dilate, max_pool
from edge.imaging.boxes import Box, bounds
from edge.ink.strokes import INK_LEVEL, pen_width

THUMBNAIL = 40  # up to this size an image is taken to be one cut-out character
_FLAT = 3  # grey levels that a flat background may vary by


def clean_ink(pixels: Array) -> Array | None:
    """Ink from 0 to 1 whatever its colour and polarity, or None if the image needs the finder."""
    contrast = _contrast(pixels)
    peak = int(contrast.max())
    if peak <= _FLAT:
        return np.zeros(contrast.shape, np.float32)
    marked = contrast > max(_FLAT, peak // 25)
    if max(contrast.shape) <= THUMBNAIL and np.count_nonzero(marked) < 0.85 * marked.size:
        is_clean = np.count_nonzero(contrast <= 1) > 0.15 * marked.size or _is_crisp(
            contrast, marked
        )
    else:
        is_clean = _is_crisp(contrast, marked) and not _has_print(contrast > peak // 4)
    if not is_clean:
        return None
    ink: Array = contrast * marked * np.float32(1 / peak)
    return ink


def sheet_within(ink: Array) -> Box | None:
    """The inside of clean "ink" that is so solid that it may be paper on an even background."""
    solid = ink > INK_LEVEL
    box = bounds(solid) if max(ink.shape) > THUMBNAIL else None
    if box is None or min(box.width, box.height) < 12:
        return None
    fill = np.count_nonzero(solid) / (box.width * box.height)
    is_sheet = fill > 0.92 or (fill > 0.6 and pen_width(solid) > 0.33 * box.side)
    return box.grown(-2, (ink.shape[1], ink.shape[0])) if is_sheet else None


def _contrast(pixels: Array) -> Array:
    """Each pixel's distance from the background, which is the commonest level along the border."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    brightness = border if border.ndim == 1 else border.sum(axis=1, dtype=np.intp) // 3
    counts = np.bincount(brightness)
    level = int(counts.argmax())
    background = border[int((brightness == level).argmax())]
    if pixels.ndim == 2:
        return np.asarray(np.maximum(pixels, background) - np.minimum(pixels, background))
    bands, paper = pixels.transpose(2, 0, 1).copy(), background[:, None, None]
    return np.asarray((np.maximum(bands, paper) - np.minimum(bands, paper)).max(axis=0))


def _is_crisp(contrast: Array, marked: Array) -> bool:
    """Whether all faint marks hug a stroke, as soft edges do and shadows do not."""
    strokes = contrast > int(contrast.max()) * 0.35
    if np.count_nonzero(marked) > 0.6 * marked.size:
        return False
    # An enlarged image has edges as soft as its pen is wide.
    edges = (strokes[1:] != strokes[:-1], strokes[:, 1:] != strokes[:, :-1])
    pen = 2 * np.count_nonzero(strokes) // max(sum(map(np.count_nonzero, edges)), 1)
    stray = np.count_nonzero(marked & ~_surroundings(strokes, min(max(int(pen), 3), 12)))
    return bool(stray <= 0.1 * np.count_nonzero(strokes)) and not _has_slab(strokes)


def _surroundings(mask: Array, reach: int) -> Array:
    """All pixels within `reach` of the mask. On one flat row, each step can double the reach."""
    height, width = mask.shape
    padded = np.zeros((height + 2 * reach, width + 2 * reach), bool)
    padded[:height, :width] = mask
    flat = padded.ravel()
    for stride in (1, padded.shape[1]):
        covered = 1
        while covered <= 2 * reach:
            step = min(covered, 2 * reach + 1 - covered)
            flat[step * stride :] |= flat[: -step * stride]
            covered += step
    return padded[reach:-reach, reach:-reach]


def _has_slab(strokes: Array) -> bool:
    """Whether something solid lies along the border, such as a table or a hard shadow."""
    sides = (strokes[0], strokes[-1], strokes[:, 0], strokes[:, -1])
    return sum(map(np.count_nonzero, sides)) > 0.2 * sum(map(len, sides))


def _has_print(strokes: Array) -> bool:
    """Whether a straight line crosses the whole image, or four of them make a box."""
    box = bounds(strokes)
    if box is None:
        return False
    inside = strokes[box.slices]
    spans = (box.width == strokes.shape[1], box.height == strokes.shape[0] and not _fills(inside))
    sides = 0
    for marks, edge_to_edge in zip((inside, inside.T), spans, strict=True):
        cover = _cover(marks)
        if edge_to_edge and cover.max() > 0.9:
            return True
        straight = (cover > 0.75).nonzero()[0]
        is_open = len(straight) > 1 and cover[straight[0] : straight[-1]].min() < 0.4
        sides += 2 * (is_open and straight[-1] - straight[0] > 0.5 * len(cover))
    return sides == 4


def _fills(strokes: Array) -> bool:
    """Whether writing runs from top to bottom, as in a tight crop, where a stem does so too."""
    stems = dilate(strokes).mean(axis=0) > 0.6
    return bool(strokes[:, ~stems].any(axis=1).mean() > 0.85)


def _cover(strokes: Array) -> Array:
    """For each row, how much of the width is marked within a narrow band, which allows for tilt."""
    cover: Array = dilate(max_pool(strokes, max(strokes.shape[1] // 48, 1))).mean(axis=1)
    return cover
