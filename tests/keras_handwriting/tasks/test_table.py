from dataclasses import replace

import pytest
from released import lines

import keras_handwriting as kh
from edge import InputError
from keras_handwriting.tasks import TASKS, task_of
from keras_handwriting.training.planning import make_plan


def plan_with(recipe, **changes):
    images, _ = lines(4)
    dataset = kh.data.load((images, ["14", "14", "70", "70"]))
    return make_plan(dataset, replace(kh.recipes.RECIPES[recipe], **changes), None, False, None)


def test_a_recipe_is_planned_by_its_task_and_not_by_its_name():
    line, character = plan_with("line", name="mine").card, plan_with("default", name="line").card
    assert (task_of(line), line.labels) == (TASKS["line"], tuple("0147"))
    assert (task_of(character), character.labels) == (TASKS["character"], ("14", "70"))


def test_an_unknown_task_is_named():
    with pytest.raises(InputError, match=r"one of .*character.*, not 'page'"):
        plan_with("line", task="page")
