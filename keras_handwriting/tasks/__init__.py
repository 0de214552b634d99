"""All that differs between kinds of recogniser: one module each, and a row in this table."""

from edge import Card, InputError
from keras_handwriting.data.examples import listed
from keras_handwriting.recipes import RECIPES, Recipe
from keras_handwriting.tasks.character import CharacterTask
from keras_handwriting.tasks.line import LineTask
from keras_handwriting.tasks.task import Task
from keras_handwriting.tasks.text import TextTask

# A card belongs to the first task that owns it.
TASKS: dict[str, Task] = {task.name: task for task in (CharacterTask(), TextTask(), LineTask())}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f"a recipe's task must be one of {listed(TASKS)}, not '{name}'")
    return TASKS[name]


def task_of(card: Card) -> Task:
    return next(task for task in TASKS.values() if task.owns(card))


def reads_lines(card: Card | None, recipe: str | Recipe | None = None) -> bool:
    """Whether the labels for a stored model, or else for a recipe, are text and not classes."""
    if card:
        return not task_of(card).is_classifier
    recipe = RECIPES.get(recipe) if isinstance(recipe, str) else recipe
    return recipe is not None and not task_named(recipe.task).is_classifier
