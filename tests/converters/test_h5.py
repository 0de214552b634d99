import resource

import keras
import numpy as np
import pytest

from converters import h5
from edge import Card, InputError


def test_a_full_disk_is_one_line_and_leaves_no_file(tmp_path):
    model = keras.Sequential(
        [keras.Input((8, 8, 1)), keras.layers.Flatten(), keras.layers.Dense(2)]
    )
    arguments = model, Card(("a", "b")), np.zeros((2, 8, 8, 1), np.uint8), tmp_path / "m.h5"
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(InputError, match=r"m\.h5: File too large"):
            h5.write(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())
    h5.write(*arguments)
    assert h5.stored_card(tmp_path / "m.h5").labels == ("a", "b")
    assert keras.saving.load_model(tmp_path / "m.h5").count_params() == 130
