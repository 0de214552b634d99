"""From a run's options to its data and its plan."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from edge import InputError
from edge.recognition.direction import is_right_to_left
from keras_handwriting.data import Dataset, load
from keras_handwriting.data.unreadable import without_unreadable
from keras_handwriting.store import version_1
from keras_handwriting.store.backbone import on_backbone
from keras_handwriting.store.models import StoredModel, find_model
from keras_handwriting.store.settings import FROM_VERSION_1
from keras_handwriting.tasks import reads_lines
from keras_handwriting.tasks.plan import Plan
from keras_handwriting.training.composing import are_letters, composed, for_composed_lines
from keras_handwriting.training.own_model import with_model
from keras_handwriting.training.planning import make_plan


def chosen_by(options: dict[str, Any]) -> tuple[Dataset, Plan]:
    """`options` are `fit`'s, without those that were left out."""
    if options.get("epochs", 1) < 1 or not 0 <= options["seed"] < 2**32:
        raise InputError("--epochs must be at least 1, and --seed from 0 to 4294967295")
    base = _base(options)
    recipe, new_head, is_own = options.get("recipe"), "new_head" in options, "model" in options
    others = map(options.get, ("test", "labels", "rename"))
    lines = reads_lines(base.card if base else None, recipe)
    dataset = without_unreadable(load(options["data"], *others, lines=lines))

    is_composed = _wants_new_lines(options, base, dataset) and are_letters(dataset.train)
    if is_composed:
        dataset = composed(
            dataset, Path(options["text"]) if "text" in options else None, options["seed"]
        )
    elif "text" in options:
        raise InputError("--text goes with --recipe line, and images of single letters")
    is_new_script = is_composed or any(map(is_right_to_left, dataset.train.labels or ()))
    if recipe == "line" and is_new_script and not base:
        recipe, new_head = "text", not is_own
        base = find_model("text") if new_head else None

    plan = make_plan(dataset, recipe, base, new_head, options.get("input"))
    if is_composed and plan.new_head:
        plan = replace(plan, recipe=for_composed_lines(plan.recipe))
    if plan.recipe.build is on_backbone and (is_own or FROM_VERSION_1 in options):
        plan = make_plan(dataset, "scratch", None, False, "ink")
    if FROM_VERSION_1 in options and options.get("base") in version_1.CHARACTER_NETWORKS:
        plan = replace(plan, blank_base=version_1.CHARACTER_NETWORKS[options["base"]])
    if is_own:
        plan = with_model(plan, options["model"])
    return dataset, replace(plan, epochs=options.get("epochs"), seed=options["seed"])


def _wants_new_lines(options: dict[str, Any], base: StoredModel | None, dataset: Dataset) -> bool:
    """Whether a text model is to learn an alphabet that it does not have."""
    if "model" in options or FROM_VERSION_1 in options:
        return False
    if not base:
        return options.get("recipe") in ("line", "text")
    if not (base.card and base.card.text):
        return False
    # Cells that each hold a digit are lines to a model that reads digits, and no new alphabet.
    is_known = {*(dataset.train.labels or ())} <= {*base.card.labels}
    is_asked = "new_head" in options or "text" in options or options.get("recipe") == "line"
    return is_asked or not is_known


def _base(options: dict[str, Any]) -> StoredModel | None:
    if FROM_VERSION_1 in options and options.get("base") == "numbers":
        return version_1.numbers()
    return find_model(options["base"]) if "base" in options else None
