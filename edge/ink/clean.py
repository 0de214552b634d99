"""Recognise images that are already plain ink on a flat background, and so skip the finder."""

import numpy as np

from edge.imaging.arrays import Array, dilate, max_pool
from edge.imaging.boxes import Box, bounds
from edge.ink.strokes import INK_LEVEL, pen_width

THUMBNAIL = 40  # up to this size an image is taken to be one cut-out character
_FLAT = 3  # grey levels that a flat background may vary by

# Marks and strokes, against the strongest contrast.
_MARK_DIVISOR = 25
_PRINT_DIVISOR = 4
_STROKE_LEVEL = 0.35

# Clean images, in shares of their area.
_THUMBNAIL_MARKED = 0.85
_THUMBNAIL_BARE = 0.15
_MOST_MARKED = 0.6
_MOST_STRAY = 0.1  # of the strokes' area
_NARROWEST_EDGE = 3  # pixels
_WIDEST_EDGE = 12
_SLAB_BORDER = 0.2  # of the border's length

# Sheets of paper, by how much of their box they fill.
_SMALLEST_SHEET = 12  # pixels
_SHEET_INSET = 2
_SHEET_FILL = 0.92
_TILTED_SHEET_FILL = 0.6
_TILTED_SHEET_PEN = 0.33  # of its side

# Printed lines, by how much of a row they cover.
_TILT_BANDS = 48
_RULE_COVER = 0.9
_BOX_SIDE_COVER = 0.75
_BOX_INSIDE_COVER = 0.4
_BOX_SPAN = 0.5
_BOX_PEN, _BOX_SKEW = 0.065, 0.02  # of its side
_BOX_RIM_DIVISOR = 10
_STEM_COVER = 0.6
_TIGHT_CROP_ROWS = 0.85


def clean_ink(pixels: Array) -> Array | None:
    """Ink from 0 to 1 whatever its colour and polarity, or None if the image needs the finder."""
    contrast = _contrast(pixels)
    peak = int(contrast.max())
    if peak <= _FLAT:
        return np.zeros(contrast.shape, np.float32)
    marked = contrast > max(_FLAT, peak // _MARK_DIVISOR)
    if (
        max(contrast.shape) <= THUMBNAIL
        and np.count_nonzero(marked) < _THUMBNAIL_MARKED * marked.size
    ):
        is_clean = np.count_nonzero(contrast <= 1) > _THUMBNAIL_BARE * marked.size or _is_crisp(
            contrast, marked
        )
    else:
        is_clean = _is_crisp(contrast, marked) and not _has_print(contrast > peak // _PRINT_DIVISOR)
    if not is_clean:
        return None
    ink: Array = contrast * marked * np.float32(1 / peak)
    return ink


def sheet_within(ink: Array) -> Box | None:
    """The inside of clean "ink" that is so solid that it may be paper on an even background."""
    solid = ink > INK_LEVEL
    box = bounds(solid) if max(ink.shape) > THUMBNAIL else None
    if box is None or min(box.width, box.height) < _SMALLEST_SHEET:
        return None
    fill = np.count_nonzero(solid) / (box.width * box.height)
    is_sheet = fill > _SHEET_FILL or (
        fill > _TILTED_SHEET_FILL and pen_width(solid) > _TILTED_SHEET_PEN * box.side
    )
    return box.grown(-_SHEET_INSET, (ink.shape[1], ink.shape[0])) if is_sheet else None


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
    strokes = contrast > int(contrast.max()) * _STROKE_LEVEL
    if np.count_nonzero(marked) > _MOST_MARKED * marked.size:
        return False
    # An enlarged image has edges as soft as its pen is wide.
    edges = (strokes[1:] != strokes[:-1], strokes[:, 1:] != strokes[:, :-1])
    pen = 2 * np.count_nonzero(strokes) // max(sum(map(np.count_nonzero, edges)), 1)
    stray = np.count_nonzero(
        marked & ~_surroundings(strokes, min(max(int(pen), _NARROWEST_EDGE), _WIDEST_EDGE))
    )
    return bool(stray <= _MOST_STRAY * np.count_nonzero(strokes)) and not _has_slab(strokes)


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
    return sum(map(np.count_nonzero, sides)) > _SLAB_BORDER * sum(map(len, sides))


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
        if edge_to_edge and cover.max() > _RULE_COVER:
            return True
        straight = (cover > _BOX_SIDE_COVER).nonzero()[0]
        is_open = len(straight) > 1 and cover[straight[0] : straight[-1]].min() < _BOX_INSIDE_COVER
        sides += 2 * (is_open and straight[-1] - straight[0] > _BOX_SPAN * len(cover))
    return sides == 4 and _is_printed_box(inside)


def _is_printed_box(strokes: Array) -> bool:
    """Unlike a square letter, it is thin and true, and there is something in it."""
    rows, columns = np.nonzero(strokes)
    ways = (rows + columns, columns - rows, -rows - columns, rows - columns)
    first, second, third, fourth = (columns[way.argmin()] + 1j * rows[way.argmin()] for way in ways)
    skew = max(abs(first + third - second - fourth), abs(abs(third - first) - abs(fourth - second)))
    rim, side = min(strokes.shape) // _BOX_RIM_DIVISOR + 2, max(strokes.shape)
    is_thin = pen_width(strokes) < _BOX_PEN * side
    return bool(is_thin and skew < _BOX_SKEW * side + 1 and strokes[rim:-rim, rim:-rim].any())


def _fills(strokes: Array) -> bool:
    """Whether writing runs from top to bottom, as in a tight crop, where a stem does so too."""
    stems = dilate(strokes).mean(axis=0) > _STEM_COVER
    return bool(strokes[:, ~stems].any(axis=1).mean() > _TIGHT_CROP_ROWS)


def _cover(strokes: Array) -> Array:
    """For each row, how much of the width is marked within a narrow band, which allows for tilt."""
    cover: Array = dilate(max_pool(strokes, max(strokes.shape[1] // _TILT_BANDS, 1))).mean(axis=1)
    return cover
