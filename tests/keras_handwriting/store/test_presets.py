import pytest

import keras_handwriting as kh
from edge import InputError, Recognizer
from edge.runtime import presets as shipped
from keras_handwriting.store.models import find_model
from keras_handwriting.store.presets import PRESETS
from keras_handwriting.tasks.differences import error_rate


def test_the_table_has_a_row_for_each_preset_that_edge_ships():
    assert {*shipped.PRESETS} == {*PRESETS}
    assert all(one.keras_file.exists() for one in PRESETS.values())


@pytest.mark.parametrize("name", shipped.PRESETS)
def test_a_preset_replays_what_it_reads(name):
    samples, recognizer = find_model(name).replay(40), Recognizer(name)
    readings = [recognizer.read_prepared(one) for one in samples.prepared()]
    assert len(samples) == 40
    assert error_rate(samples.labels, [reading.text for reading in readings]) < 0.25


def test_an_unknown_name_is_an_error():
    with pytest.raises(InputError, match=r"one of digits, .*, not 'greek'"):
        kh.from_preset("greek")
