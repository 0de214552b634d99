import numpy as np
import pytest

from edge.layout.maps import CELL, MAPS
from keras_handwriting.presets.text_mix import ALPHABET
from keras_handwriting.synthetic.pages.photos import photo_of
from keras_handwriting.synthetic.pages.sheets import Item, Sheet
from keras_handwriting.synthetic.pages.truth import true_maps
from keras_handwriting.synthetic.writing import lines, texts
from keras_handwriting.synthetic.writing.pen_hand import PenHand
from keras_handwriting.synthetic.writing.spliced_hand import SplicedHand, cut_up
from keras_handwriting.synthetic.writing.strips import steps_needed, strip_batches
from keras_handwriting.synthetic.writing.written import Written, in_a_row


@pytest.mark.parametrize("seed", range(3))
def test_a_pen_hand_writes_every_symbol_of_text(seed):
    hand = PenHand(np.random.default_rng(seed))
    assert [symbol for symbol in ALPHABET.strip() if hand(symbol).ink.max() < 128] == []
    assert hand("p").baseline < len(hand("p").ink) - 5


def test_strips_repeat_with_their_seed_and_have_room_for_their_labels():
    sources = {lines.written_by(PenHand, texts.number, combs=0.1): 9, lines.doodles: 1}
    (x, y), (again, _) = (
        next(strip_batches(sources, "0123456789 ", (24, 40, 256), np.random.default_rng(1)))
        for _ in range(2)
    )
    np.testing.assert_array_equal(x, again)
    assert (x.max(axis=(1, 2, 3)) > 200).all()
    assert y.max() == 11  # a point or a doodle is unknown
    assert all(0 < steps_needed(row[row >= 0].tolist()) <= 64 for row in y)


def test_a_line_is_cut_between_its_letters_and_joined_in_another_order():
    widths = {"a": 8, "e": 14, "n": 20}
    blocks = [Written(np.full((14, width), 255, np.uint8), 14) for width in widths.values()]
    ink = np.pad(in_a_row(blocks, [4] * 3).ink, 10)
    pieces = cut_up(ink, "aen", np.array([13.0, 31, 48]), np.ones(3, bool))
    hand = SplicedHand(pieces, {}, np.random.default_rng(0))
    for text in ("nna", "e", "aa"):
        area = hand(text).ink.sum() / 255
        assert area == pytest.approx(14 * sum(map(widths.get, text)), rel=0.15)


def test_a_blank_line_gives_no_pieces():
    assert cut_up(np.zeros((48, 60), np.uint8), "a", np.array([30.0]), np.ones(1, bool)) == {}


def test_the_true_core_lies_on_the_photographed_ink():
    sheet = Sheet(200, np.random.default_rng(0))
    sheet.write(Item(np.full((30, 120), 255, np.uint8), 0.5), 40, 70, 24)
    sheet.ink[sheet.ink > 0] = 255
    for seed in range(12):
        photo = photo_of(sheet, (160, 176), 24, np.random.default_rng(seed))
        core = true_maps(photo, sheet.places)[..., MAPS.index("core")] > 0.5
        cells = (slice(CELL // 2, None, CELL),) * 2
        rows, columns = (
            axis[cells][core].round().astype(int) for axis in (photo.down, photo.across)
        )
        assert photo.is_sideways or (sheet.ink[rows, columns] > 0).mean() > 0.9
