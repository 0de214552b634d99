"""Decide, from the data and the options, what kind of model a run trains."""

from dataclasses import replace

from edge import InputError
from edge.runtime.card import InputKind
from keras_handwriting.data import Dataset, Examples
from keras_handwriting.data.examples import listed
from keras_handwriting.recipes import RECIPES, Recipe
from keras_handwriting.store.models import StoredModel
from keras_handwriting.tasks import task_named, task_of
from keras_handwriting.tasks.plan import Plan


def make_plan(
    dataset: Dataset,
    recipe: str | Recipe | None,
    base: StoredModel | None,
    new_head: bool,
    kind: InputKind | None,
) -> Plan:
    if isinstance(recipe, str):
        if recipe not in RECIPES:
            raise InputError(f"recipe must be one of {listed(RECIPES)}, not '{recipe}'")
        recipe = RECIPES[recipe]
    if kind not in (None, "ink", "pixels"):
        raise InputError(f"input must be 'ink' or 'pixels', not '{kind}'")
    if new_head and not base:
        raise InputError("--new-head needs --from, the model whose head is replaced")
    if base:
        plan = _from_base(dataset.train, base, recipe, new_head, kind)
    else:
        task = task_named((recipe or RECIPES["default"]).task)
        plan = task.plan_new(dataset.train, recipe, kind)
    if dataset.test and dataset.test.labels:
        task_of(plan.card).check_labels(dataset.test, plan.card)
    data = dataset.name
    if base:
        data += f", from {base.preset.name if base.preset else base.card and base.card.data}"
    credit = "; ".join(filter(None, [dataset.train.credit, plan.card.credit]))
    return replace(
        plan, card=replace(plan.card, data=data, credit=credit, accuracy={}, familiar=None)
    )


def _from_base(
    train: Examples,
    base: StoredModel,
    recipe: Recipe | None,
    new_head: bool,
    kind: InputKind | None,
) -> Plan:
    card = base.card
    if card is None or not (base.run or base.preset):
        raise InputError(f"{base.name}: --from takes a preset or a run folder")
    task = task_of(card)
    if recipe and recipe.name not in task.implied_recipes:
        raise InputError(f"--from keeps the network of {base.name}; leave out --recipe")
    if kind not in (None, card.input, "ink" if card.text else None):
        raise InputError(f"{base.name} takes {card.input} input; leave out --input {kind}")
    return task.plan_from(train, base, card, new_head)
