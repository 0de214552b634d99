"""Propose a form's fields from the boxes and bubbles that are printed on it."""

from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box, around
from edge.imaging.picture import Picture
from edge.layout.sheets.flat import above_paper, at_area, darkness, kernel, projected
from edge.layout.sheets.writing import level_rules, upright_rules

_AREA = 3_000_000  # pixels, as are the next four
_SMALLEST, _LARGEST_CHECKBOX, _HIGHEST = 20, 90, 450
_TOUCHING = 12
_SQUARE = 1.35  # a box no wider than this many heights holds one character
_WORDY = 5  # and one wider than this, words
_SLIMMEST = 1.8  # height over width; the hole of a written 0 is slimmer than a comb's box


class Proposal(NamedTuple):
    box: Box
    kind: str
    is_filled: bool


def proposals(picture: Picture) -> list[Proposal]:
    """In reading order. Where most boxes are empty, the others hold headings, and are left out."""
    grey, back = at_area(picture, _AREA, most=3)
    dark, paper = above_paper(darkness(cv2.GaussianBlur(grey, (3, 3), 0.7), 25))
    ink = (dark > 1.5 * paper) & (dark > cv2.dilate(dark, kernel(7, 7)) // 4)
    # Writing that touches a box parts its inside, which the rules alone do not.
    rules = (
        cv2.max(level_rules(dark, 1.6 * _SMALLEST), upright_rules(dark, 1.6 * _SMALLEST))
        > 1.5 * paper
    )
    boxes = _distinct([*_holes(ink), *_holes(rules)])
    found = []
    for run in _runs(boxes):
        box, inked = around(run), [_inside(dark, one) > 4 * paper for one in run]
        is_small = len(run) == 1 and box.side < min(
            _LARGEST_CHECKBOX, _SQUARE * min(box.width, box.height)
        )
        kind = (
            "checkbox"
            if is_small and not _has_neighbour(box, boxes)
            else "text"
            if box.width > _WORDY * box.height
            else "number"
        )
        corners = projected(np.reshape(box, (2, 2)), back).round().astype(int).ravel().tolist()
        found.append(
            Proposal(
                Box(*corners).within(picture.extent), kind, any(one.mean() > 0.01 for one in inked)
            )
        )
    is_blank = 2 * sum(one.is_filled for one in found) < len(found)
    return [one for one in found if not (is_blank and one.is_filled and one.kind != "checkbox")]


def _holes(ink: Array) -> list[Box]:
    """Those that are four-sided or round, and wider than a bold letter's."""
    contours, family = cv2.findContours(ink.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    boxes = []
    for index, contour in enumerate(contours):
        left, top, width, height = cv2.boundingRect(contour)
        if (
            (parent := family[0, index, 3]) < 0
            or min(width, height) < _SMALLEST
            or height > min(_HIGHEST, _SLIMMEST * width)
        ):
            continue
        hull = cv2.convexHull(contour)
        area, outer = cv2.contourArea(hull), cv2.boundingRect(contours[parent])
        _, sides, _ = cv2.minAreaRect(hull)
        may_be_zero = outer[2] < 2 * width and height > 1.2 * width
        is_box = (
            area > (0.97 if may_be_zero else 0.9) * np.prod(sides) and area > 0.7 * width * height
        )
        is_bubble = (
            abs(area / width / height - 0.76) < 0.05 and cv2.contourArea(contour) > 0.9 * area
        )
        is_bubble = (
            is_bubble
            and outer[2] < 1.22 * width
            and outer[3] < 1.22 * height
            and 0.9 < width / height < 2.2
        )
        if (is_box and cv2.contourArea(contour) > 0.6 * area) or is_bubble:
            boxes.append(Box(left, top, left + width, top + height))
    return boxes


def _distinct(boxes: list[Box]) -> list[Box]:
    """Of two that overlap, the larger stays, unless it is a frame around much smaller ones."""
    edges = np.array(sorted(boxes, key=lambda box: -box.width * box.height), int).reshape(-1, 4)
    areas = (edges[:, 2:] - edges[:, :2]).prod(axis=1)
    shared = (
        (
            np.minimum(edges[:, None, 2:], edges[:, 2:])
            - np.maximum(edges[:, None, :2], edges[:, :2])
        )
        .clip(0)
        .prod(axis=2)
    )
    holds = np.triu(shared > 0.7 * areas, 1)
    is_frame = (
        holds
        & (edges[:, None, :2] < edges[:, :2] - _TOUCHING).all(axis=2)
        & (edges[:, None, 2:] > edges[:, 2:] + _TOUCHING).all(axis=2)
    ).any(axis=1)
    return [Box(*one) for one in edges[~is_frame & ~holds[~is_frame].any(axis=0)].tolist()]


def _runs(boxes: list[Box]) -> list[list[Box]]:
    """The boxes in reading order, with those of a comb together."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.top):
        if not rows or box.top > rows[-1][0].top + min(box.height, rows[-1][0].height) / 2:
            rows.append([])
        rows[-1].append(box)
    runs: list[list[Box]] = []
    for box in (box for row in rows for box in sorted(row)):
        last = runs[-1][-1] if runs else box
        is_next = abs(box.left - last.right) < _TOUCHING and np.allclose(
            (box.top, box.bottom, box.width), (last.top, last.bottom, last.width), atol=_TOUCHING
        )
        if not (runs and is_next and box.width < _SQUARE * box.height):
            runs.append([])
        runs[-1].append(box)
    return runs


def _has_neighbour(box: Box, boxes: list[Box]) -> bool:
    gaps = np.maximum(np.array(boxes)[:, :2], box[:2]) - np.minimum(np.array(boxes)[:, 2:], box[2:])
    return bool((gaps.max(axis=1) < _TOUCHING / 2).sum() > 1)


def _inside(image: Array, box: Box) -> Array:
    rim = min(box.width, box.height) // 5
    return image[box.top + rim : box.bottom - rim, box.left + rim : box.right - rim]
