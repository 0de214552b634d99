"""What a converted file is tried on, after training and on export."""

from collections.abc import Callable
from functools import partial

from converters.parity import Check
from edge import Card, Recognizer
from keras_handwriting.data.samples import Samples
from keras_handwriting.metrics import Evaluation
from keras_handwriting.tasks import task_of

RANGE_SAMPLES = 300  # inputs that set the int8 ranges


def check_on(
    card: Card,
    typical: Samples,
    held_out: Samples,
    split: str,
    evaluate: Callable[[Recognizer], Evaluation],
) -> Check:
    """The card's accuracy comes from `evaluate`, under the name `split`."""
    return Check(
        typical.stacked(RANGE_SAMPLES),
        held_out.prepared(),
        are_right=partial(task_of(card).are_right, labels=held_out.labels),
        figures=lambda recognizer: {"split": split} | evaluate(recognizer).figures(),
    )
