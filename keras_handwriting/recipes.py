"""A recipe is a model builder with its training settings. One loop runs them all.

longer = dataclasses.replace(kh.recipes.RECIPES["default"], epochs=lambda images, classes: 50)
kh.fit("my-letters/", recipe=longer)
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import keras
from keras import optimizers

from keras_handwriting import models
from keras_handwriting.backend import fastest_dtype
from keras_handwriting.models.blocks import Shape
from keras_handwriting.models.modern import FEW_CLASSES
from keras_handwriting.optimizers import LARGEST_GRADIENT, ConvolutionMuon, warm_cosine


@dataclass(frozen=True)
class Recipe:
    name: str
    build: Callable[[Shape, int], keras.Model]
    optimizer: Callable[[int], optimizers.Optimizer]  # given the number of steps in the whole run
    epochs: Callable[[int, int], float]  # given the numbers of training images and classes
    batch_size: int
    validation: float = 0.05  # share of the training data
    augmentation: float = 0.0  # strength; 1 is the usual amount
    label_smoothing: float = 0.0
    keep_best: bool = False  # end with the epoch of lowest validation loss, not the last
    settle_statistics: bool = False  # measure batch norms' statistics afresh after each epoch
    task: str = "character"  # or "line" or "text"
    binarised: float = 0.0  # share of a batch: ink as a black and white scan leaves it
    half_precision: bool = False  # compute in bfloat16, on a processor where that is quicker


def muon(peak: float, decay: float = 0.1) -> Callable[[int], optimizers.Optimizer]:
    return lambda steps: ConvolutionMuon(warm_cosine(peak, steps), decay)


def quick_muon(peak: float, decay: float) -> Callable[[int], optimizers.Optimizer]:
    """For a large network without batch norm, whose rare large gradients must be clipped."""
    return lambda steps: ConvolutionMuon(
        warm_cosine(peak, steps), decay, fastest_dtype(), global_clipnorm=LARGEST_GRADIENT
    )


def _adam(rate: float = 0.001) -> Callable[[int], optimizers.Optimizer]:
    return lambda steps: optimizers.Adam(rate)


def _fixed(epochs: int) -> Callable[[int, int], float]:
    return lambda images, classes: epochs


def showing(thousand: float, power: float = 0.5) -> Callable[[int, int], float]:
    """A set of 1,000 is shown as `thousand` images in all. Larger sets get fewer epochs."""
    return lambda images, classes: max(thousand * (images / 1000) ** power / images, 1)


def default_epochs(images: int, classes: int) -> float:
    if classes > FEW_CLASSES:
        return max(showing(75_000)(images, classes), 25_000 / images, min(800_000 / images, 21))
    return max(showing(11_500, 0.75)(images, classes), 25_000 / images)


modern = partial(Recipe, augmentation=1.0, label_smoothing=0.05)
RECIPES = {
    recipe.name: recipe
    for recipe in (
        modern("default", models.small_cnn, muon(0.006), default_epochs, 64),
        modern("scratch", models.small_cnn, muon(0.006), default_epochs, 64),
        modern("resnet", models.resnet, muon(0.006), showing(50_000), 128, 0.04),
        Recipe(
            "line", models.line_cnn, muon(0.004), showing(40_000), 16, augmentation=1.0, task="line"
        ),
        Recipe(
            "text",
            partial(models.text_cnn, widths=(24, 48, 64, 96, 160), dilations=(1, 2, 4, 8)),
            quick_muon(0.0015, 0.05),
            showing(60_000),
            12,
            augmentation=1.0,
            task="text",
            half_precision=True,
        ),
        Recipe("mlp", models.mlp, _adam(), _fixed(10), 200, validation=0.2),
        # The tutorial dates from when Adadelta's rate defaulted to 1.
        Recipe("convnet", models.convnet, lambda steps: optimizers.Adadelta(1.0), _fixed(12), 128),
        Recipe("lenet", models.lenet, _adam(1e-4), showing(2000 * 50, 0), 50, validation=2 / 42),
        Recipe(
            "batchnorm-cnn",
            models.batchnorm_cnn,
            _adam(),
            _fixed(15),
            20,
            keep_best=True,
            settle_statistics=True,
        ),
        Recipe("cifar-cnn", models.cifar_cnn, _adam(), _fixed(10), 32, validation=0.02),
    )
}


def fitted(recipe: Recipe, images: int, classes: int) -> Recipe:
    """A large alphabet with plenty of data has variety enough, and underfits if given more."""
    is_rich = (
        recipe in (RECIPES["default"], RECIPES["scratch"])
        and classes > FEW_CLASSES
        and images > 25_000
    )
    return replace(recipe, augmentation=0.55) if is_rich else recipe
