"""The pretrained network that new alphabets start from."""

from pathlib import Path

import keras

BACKBONE_FILE = Path(__file__).parents[1] / "presets" / "backbone.keras"
CREDIT = (
    "pretrained on Omniglot by Lake, Salakhutdinov and Tenenbaum (MIT), MNIST by LeCun, Cortes and "
    "Burges (CC BY-SA 3.0), characters by Schroeder and contributors (CC0), wblachowski (MIT) and "
    "CrowdFlower (CC0), and fonts under the OFL and Apache-2.0"
)


def on_backbone(shape: tuple[int, ...], classes: int) -> keras.Model:
    """Its head starts at zero, so that no random gradient spoils what it knows."""
    backbone = keras.saving.load_model(BACKBONE_FILE)
    head = keras.layers.Dense(classes, kernel_initializer="zeros", name="logits")
    return keras.Model(backbone.input, head(backbone.output), name="small_cnn")
