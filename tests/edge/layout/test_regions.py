"""From maps whose truth is known to lines, their order and their crops."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from edge import Box
from edge.imaging.picture import Picture
from edge.layout import lines
from edge.layout.crops import with_margins
from edge.layout.maps import CELL, MAPS, Maps
from edge.layout.order import in_rows
from edge.layout.regions import Region
from edge.layout.sizes import find_regions

PAGE = Picture(Image.new("L", (600, 360), 220))


def maps_of(*marked, factor=1):
    """Each line is (left, right, its middle row at the left, slope, height, its other maps)."""
    view = PAGE.reduced(factor)
    y, x = (np.mgrid[: view.image.height // CELL, : view.image.width // CELL] + 0.5) * CELL * factor
    maps = dict(zip(MAPS, np.zeros((len(MAPS), *x.shape), np.float32), strict=True))
    for left, right, middle, slope, height, *others in marked:
        away = np.where((left < x) & (x < right), np.abs(y - middle - slope * (x - left)), np.inf)
        maps["body"][away < 0.4 * height] = 1
        for name in () if "no core" in others else ("core", *others):
            maps[name][away < 0.2 * height] = 1
        maps["above"][away < height] = maps["below"][away < height] = height / 2 / factor
    return Maps(view, **maps)


def found(*sizes):
    return [one for row in in_rows(find_regions(list(sizes))) for one in row]


def test_a_line_has_its_box_and_a_gap_in_its_core_is_mended():
    (line,) = found(maps_of((40, 200, 100, 0, 32), (208, 400, 100, 0, 32)))
    assert (line.box, line.fault) == (Box(40, 84, 400, 116), None)


def test_writing_that_cannot_be_read_is_there_with_its_reason():
    maps = maps_of(
        (40, 300, 40, 0, 30),
        (40, 300, 100, 0, 30, "struck"),
        (0, 300, 160, 0, 30),
        (40, 300, 220, 0, 6, "no core"),
        (40, 300, 368, 0, 50, "no core"),
    )
    assert [one.fault for one in found(maps)] == [
        None,
        "struck_out",
        "cut_off",
        "too_small",
        "cut_off",
    ]


def test_each_line_comes_from_one_size():
    block, large, dot = (40, 300, 80, 0, 110), (40, 500, 260, 0, 90), (100, 112, 250, 0, 12)
    small = [(40, 300, y, 0, 30) for y in (44, 80, 116)]
    regions = found(maps_of(*small, dot), maps_of(block, large, (40, 300, 44, 0, 33), factor=3))
    assert [round(one.height) for one in regions] == [30, 30, 30, 90]


def test_a_sloping_line_is_cut_level_and_print_can_be_passed_over(monkeypatch):
    image = PAGE.image.copy()
    ImageDraw.Draw(image).line((60, 100, 460, 220), 0, 4)
    maps = maps_of((60, 460, 100, 0.3, 40), (60, 200, 300, 0, 24, "printed"))
    monkeypatch.setattr(lines, "regions_of", lambda picture: find_regions([maps]))
    (crop,) = lines.find_lines(Picture(image), with_print=False).images
    darkest = np.asarray(crop)[:, crop.width // 5 : -crop.width // 5].argmin(axis=0)
    assert darkest == pytest.approx(crop.height / 2, abs=3)
    assert len(lines.find_lines(Picture(image), with_print=True).images) == 2


def rows_of(*boxes):
    rows = in_rows([Region.of(Box(*box)) for box in boxes])
    return [[boxes.index(tuple(region.box)) for region in row] for row in rows]


def test_columns_of_prose_come_one_after_the_other_below_their_heading():
    columns = [(x, y, x + 300, y + 30) for x in (0, 360) for y in (60, 100, 140, 180)]
    assert rows_of((100, 0, 560, 30), *columns) == [[index] for index in range(9)]


def test_short_items_come_row_by_row():
    items = [(x, y, x + 60, y + 30) for y in (0, 50, 100) for x in (0, 200)]
    assert rows_of(*items) == [[0, 1], [2, 3], [4, 5]]


def test_a_line_beside_a_crop_narrows_it_but_one_above_does_not():
    line = Box(200, 100, 300, 140)

    def right_end(*others):
        return with_margins(
            Region.of(line), np.array([line, *others], float), PAGE.extent
        ).box.right

    assert right_end(Box(210, 66, 330, 106)) == right_end() > right_end(Box(330, 95, 400, 135))
