"""Tell a model that has learned nothing from one that is merely weak."""

import keras
import numpy as np
from scipy.stats import binom

from converters.parity import keras_logits
from edge import Card, Reading
from keras_handwriting.data.samples import Samples, decode_each
from keras_handwriting.tasks import task_of
from keras_handwriting.tasks.plan import Material

_TRIED = 512
_HOPELESS_ERROR_RATE = 0.9  # of characters
_DOUBT = 0.05


def shortfall(model: keras.Model, card: Card, material: Material) -> str | None:
    """Why the model is no better than guessing, with the next step, or None if it is better."""
    task = task_of(card)

    def read(samples: Samples) -> list[Reading]:
        return decode_each(card, samples.tensors, keras_logits(model, samples.tensors))

    seen = material.train.spread(_TRIED)
    if not task.is_classifier:
        rate = task.figures(read(seen), seen.labels)["character_error_rate"]
        if rate < _HOPELESS_ERROR_RATE:
            return None
        return (
            f"it gets {rate:.0%} of the characters in its training lines wrong; train for more "
            "--epochs, or start --from a preset"
        )
    chance = 1 / len(card.labels)
    bar = min(2 * chance, chance + 0.2 * (1 - chance))
    for name, samples, advice in (
        ("training", seen, "train for more --epochs, or leave that option out"),
        ("validation", material.validation.spread(_TRIED), "check the labels, or add images"),
    ):
        if not samples:
            continue
        right, labels = task.are_right(read(samples), samples.labels), np.array(samples.labels)
        # By class, since always to name the commonest one is guessing too.
        recall = np.mean([right[labels == label].mean() for label in set(samples.labels)])
        # A few validation images may all be wrong by bad luck.
        is_sure = binom.cdf(recall * len(right), len(right), (1 + chance) / 2) < _DOUBT
        if recall < bar and (is_sure or samples is seen):
            return (
                f"it reads {recall:.0%} of its {name} images, and chance is {chance:.0%}; {advice}"
            )
    return None
