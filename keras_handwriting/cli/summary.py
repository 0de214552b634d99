"""A model's figures, in a few lines."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from keras_handwriting.tasks.task import Task


def print_figures(figures: dict[str, Any], task: "Task", what: str) -> None:
    kinds = [
        f"{value:.2%} {kind}"
        for kind in ("int8", "float")
        if (value := figures[f"{kind}_accuracy"]) is not None
    ]
    title = "Accuracy" if task.is_classifier else "Exact"
    print(f"{title:10} {', '.join(kinds)}, on {figures['count']} {what}")
    for unit in task.error_rates:
        print(f"Errors     {figures[f'{unit}_error_rate']:.2%} of {unit}s")
    right = (
        f", and {figures['accepted_accuracy']:.2%} of those are right"
        if figures["accepted"]
        else ": the model is never sure yet, so train it longer or on more images"
    )
    print(f"Accepted   {figures['accepted']:.1%}{right}")
    if figures.get("accepted_words"):
        print(
            f"Words      {figures['accepted_words']:.1%} accepted, and "
            f"{figures['accepted_word_accuracy']:.2%} of those are right"
        )
