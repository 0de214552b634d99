"""Lay a photo of a sheet over a form's reference, by their print."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.imaging.surfaces import Surface
from edge.layout.sheets.flat import Flat, Mapping, at_area, darkness, kernel, projected

_AREA = 1_000_000  # pixels, in which print is matched
_FEATURES = 3000
_DISTINCT = 0.8  # a feature's best match is nearer than this share of the next
_FEWEST_MATCHES = 8
_LANDMARKS = 240
# In pixels of that area.
_THICKEST = 15
_PATCH, _STRAY = 22, 14  # half a landmark's side, and how far bent paper may move it
_BEND = 160
_ALIKE = 0.55  # the correlation of a landmark with its match
_DESK = 0.65  # of the paper's light; what is darker around a photo of a reference is no print
_LEAST_FOUND = 0.5  # of the landmarks in view, on a sheet of this form
_FEWEST_FOUND = 12


class Features(NamedTuple):
    """What is matched of a picture. `points` are in `dark`, which `back` maps to the original."""

    dark: Array
    back: Array
    points: Array
    descriptors: Array

    @classmethod
    def of(cls, picture: Picture) -> "Features":
        grey, back = at_area(picture, _AREA, most=2)
        dark = darkness(grey, _THICKEST)
        full = max(float(np.percentile(dark[::2, ::2], 99)), 30)
        # A root makes a pale photo of the print look like a sharp scan of it.
        levels = (255 * np.minimum(np.arange(256) / full, 1) ** 0.75).astype(np.uint8)
        dark = cv2.GaussianBlur(cv2.LUT(dark, levels), (0, 0), 1)
        found, descriptors = cv2.SIFT.create(_FEATURES).detectAndCompute(dark, None)
        points = np.array([point.pt for point in found]).reshape(-1, 2) + 0.5
        return cls(dark, back, points, descriptors)


class Fit(NamedTuple):
    """`to_sheet` takes points of the flat reference. `found` is a share of its landmarks."""

    to_sheet: Mapping
    found: float
    landmarks: Array  # those in view, on the flat reference
    is_found: Array


@dataclass(frozen=True)
class Print:
    """The print of a reference."""

    features: Features
    landmarks: Array
    is_telling: Array  # those that another form with the same boxes would lack

    @classmethod
    def of(cls, flat: Flat, fields: Sequence[Box]) -> "Print":
        features = Features.of(Picture(Image.fromarray(flat.grey)))
        light = cv2.dilate(cv2.resize(flat.grey, features.dark.shape[::-1]), kernel(_PATCH, _PATCH))
        is_paper = (light > _DESK * np.percentile(light, 85)).view(np.uint8)
        is_paper = cv2.erode(is_paper, kernel(2 * _PATCH + 3, 2 * _PATCH + 3), borderValue=0)
        corners = cv2.goodFeaturesToTrack(
            features.dark, _LANDMARKS, 0.03, 1.3 * _PATCH, None, is_paper, 9
        )
        landmarks = np.zeros((0, 2), int) if corners is None else corners[:, 0].astype(int)
        boxes = np.reshape(fields, (-1, 1, 2, 2)) / features.back.diagonal()[:2]
        is_near = (
            (boxes[:, :, 0] - _STRAY < landmarks) & (landmarks < boxes[:, :, 1] + _STRAY)
        ).all(axis=2)
        return cls(features, landmarks, ~is_near.any(axis=0))

    @property
    def is_enough(self) -> bool:
        return (
            len(self.landmarks) >= 2 * _FEWEST_FOUND and len(self.features.points) > _FEWEST_MATCHES
        )

    def fit(self, sheet: Features) -> Fit | None:
        """None for a sheet that is not of this form."""
        homography = self._homography(sheet)
        if homography is None:
            return None
        places = projected(self.landmarks, homography)
        in_view = ((places > 0) & (places < sheet.dark.shape[::-1])).all(axis=1)
        landmarks, is_telling = self.landmarks[in_view], self.is_telling[in_view]
        shifts, likeness = self._shifts(sheet, homography, landmarks)
        is_found = likeness > _ALIKE
        if is_found.sum() < _FEWEST_FOUND:
            return None
        bends = [Surface.fitted(landmarks[is_found], one, _BEND) for one in shifts[is_found].T]

        def bent(points: Array) -> Array:
            return np.asarray(points + np.column_stack([bend(points) for bend in bends]))

        is_found &= np.hypot(*(bent(landmarks) - landmarks - shifts).T) < 2.5
        telling = is_found[is_telling] if is_telling.sum() >= _FEWEST_FOUND else is_found
        if telling.mean() < _LEAST_FOUND or is_found.sum() < _FEWEST_FOUND:
            return None
        to_matched, onward = np.linalg.inv(self.features.back), sheet.back @ homography
        return Fit(
            lambda points: projected(bent(projected(points, to_matched)), onward),
            float(is_found.sum() / len(self.landmarks)),
            projected(landmarks, self.features.back),
            is_found,
        )

    def _homography(self, sheet: Features) -> Array | None:
        if len(sheet.points) < _FEWEST_MATCHES:
            return None
        own, other = self.features.descriptors, sheet.descriptors
        # SIFT's descriptors all have one length, so a product ranks them as their distance does.
        distances = 2 - 2 * (own @ other.T) / np.float32(512**2)
        nearest = distances.argmin(axis=1)
        best = distances[np.arange(len(own)), nearest]
        distances[np.arange(len(own)), nearest] = np.inf
        matched = np.flatnonzero(best < _DISTINCT**2 * distances.min(axis=1))
        matched = matched[np.argsort(best[matched])]
        matched = matched[np.unique(nearest[matched], return_index=True)[1]]
        if len(matched) < _FEWEST_MATCHES:
            return None
        ends = self.features.points[matched], sheet.points[nearest[matched]]
        homography, _ = cv2.findHomography(
            *ends, cv2.USAC_MAGSAC, 6, maxIters=20_000, confidence=0.9999
        )
        return homography

    def _shifts(self, sheet: Features, homography: Array, landmarks: Array) -> tuple[Array, Array]:
        """How far each landmark lies from where the homography puts it, and how alike it is."""
        own = self.features.dark
        size = [side + 2 * _STRAY for side in own.shape[::-1]]
        offset = 0.5 - _STRAY
        between = (
            np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])
            @ homography
            @ [[1, 0, offset], [0, 1, offset], [0, 0, 1]]
        )
        other = cv2.warpPerspective(
            sheet.dark, between, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        )
        found = np.zeros((len(landmarks), 3))
        for row, (left, top) in zip(found, (landmarks - _PATCH).tolist(), strict=True):
            side, room = 2 * _PATCH + 1, 2 * (_PATCH + _STRAY) + 1
            row[:] = best_shift(
                other[top : top + room, left : left + room],
                own[top : top + side, left : left + side],
            )
        return found[:, :2], found[:, 2]


def best_shift(area: Array, patch: Array) -> tuple[int, int, float]:
    """Where a patch fits best, from the middle of a larger area. Of equals, the nearest wins."""
    likeness = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED)
    ys, xs = (np.linspace(-1, 1, side) for side in likeness.shape)
    row, column = np.unravel_index(
        (likeness - 0.08 * (xs**2 + ys[:, None] ** 2)).argmax(), likeness.shape
    )
    return int(column) - len(xs) // 2, int(row) - len(ys) // 2, float(likeness[row, column])
