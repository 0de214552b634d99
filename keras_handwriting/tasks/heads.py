"""Replace the last layer of a base model, for other labels."""

import logging
from collections.abc import Sequence

import keras
from keras import layers

from edge import Card, InputError
from keras_handwriting.data.examples import listed
from keras_handwriting.store.models import StoredModel

log = logging.getLogger(__name__)


def needs_new_head(base: StoredModel, card: Card, labels: Sequence[str], forced: bool) -> bool:
    """Whether `labels` get a head of their own. If so, the log says why."""
    new = [label for label in labels if label not in card.labels]
    if forced or new:
        why = f", since it does not know {listed(new)}" if new else ""
        log.info("Starting from %s with a new head%s", base.name, why)
    return forced or bool(new)


def with_new_head(model: keras.Model, outputs: int) -> keras.Model:
    old = [layer for layer in model.layers if layer.weights][-1]
    if not isinstance(old, layers.Conv2D | layers.Dense):
        raise InputError(
            f"{model.name}: does not end in a Dense or Conv2D layer, so it cannot get a new head; "
            "train it without --from"
        )
    size = {"filters" if isinstance(old, layers.Conv2D) else "units": outputs}
    head = type(old).from_config(old.get_config() | size)
    return keras.Model(model.input, head(old.input), name=model.name)


def with_outputs(model: keras.Model, columns: Sequence[int]) -> keras.Model:
    """A model whose outputs are these columns of `model`'s. The other layers are shared."""
    changed = with_new_head(model, len(columns))
    changed.layers[-1].set_weights([one[..., columns] for one in model.layers[-1].get_weights()])
    return changed
