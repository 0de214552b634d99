import numpy as np

from keras_handwriting.models import text_cnn
from keras_handwriting.presets.narrowing import copy_strongest

SHAPE = (40, 32, 1)


def test_a_network_without_its_idle_channels_gives_the_same_outputs():
    rng = np.random.default_rng(0)
    narrow, wide = (text_cnn(SHAPE, 5, (width,) * 5, (1, 2)) for width in (6, 8))
    for layer in (one for one in wide.layers if one.weights):
        weights = [rng.normal(0, 0.2, one.shape) for one in layer.get_weights()]
        for one in weights if layer.filters == 8 else ():
            one[..., [1, 4]] = 0
        layer.set_weights(weights)
    copy_strongest(wide, narrow)
    images = rng.uniform(0, 255, (2, *SHAPE)).astype(np.float32)
    assert np.allclose(narrow(images), wide(images), atol=1e-3)
