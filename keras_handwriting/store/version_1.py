"""The presets as version 1 had them, for its unfinished runs. A checkpoint has the weights."""

from functools import partial

from edge import Card
from edge.runtime.card import Frame
from keras_handwriting import models
from keras_handwriting.store import replay
from keras_handwriting.store.models import StoredModel
from keras_handwriting.store.presets import Preset

CHARACTER_NETWORKS = {
    "digits": partial(models.small_cnn, widths=(32, 56, 80)),
    "arabic": partial(models.small_cnn, widths=(32, 64, 96)),
}
_NUMBERS_CREDIT = (
    "MNIST by Yann LeCun, Corinna Cortes and Christopher J. C. Burges (CC BY-SA 3.0); "
    "AHCD by Ahmed El-Sawy, Mohamed Loey and Hazem El-Bakry (no licence stated); "
    "Omniglot by Brenden Lake, Ruslan Salakhutdinov and Joshua Tenenbaum (MIT)"
)


def numbers() -> StoredModel:
    """It saw a line's ink, and not the grey crop."""
    card = Card(tuple("0123456789.-"), "line", frame := Frame(), credit=_NUMBERS_CREDIT)
    network = models.line_cnn((frame.size, frame.size, 1), card.outputs)
    preset = Preset("numbers", replay.inked_numbers)
    return StoredModel(preset.name, card, preset=preset, in_memory=network)
