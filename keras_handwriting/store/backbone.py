"""The pretrained network that new alphabets start from."""

from pathlib import Path

import keras
import numpy as np

from keras_handwriting.models.modern import ALPHABET_WIDTHS, small_cnn

BACKBONE_FILE = Path(__file__).parents[1] / "presets" / "backbone.keras"
CREDIT = (
    "pretrained on Omniglot by Lake, Salakhutdinov and Tenenbaum (MIT), MNIST by LeCun, Cortes and "
    "Burges (CC BY-SA 3.0), characters by Schroeder and contributors (CC0), wblachowski (MIT) and "
    "CrowdFlower (CC0), and fonts under the OFL and Apache-2.0"
)


def on_backbone(shape: tuple[int, ...], classes: int) -> keras.Model:
    """Its head starts at zero, so that no random gradient spoils what it knows."""
    model = small_cnn(shape, classes, ALPHABET_WIDTHS)
    head = map(np.zeros_like, model.layers[-1].get_weights())
    model.set_weights([*keras.saving.load_model(BACKBONE_FILE).get_weights(), *head])
    return model
