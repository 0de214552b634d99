"""Train a text model for hours, in stages that each can be interrupted and carried on."""

import itertools
import json
import logging
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np

from converters import tflite
from converters.parity import keras_logits
from edge import Card
from edge.outputs.files import replacing
from edge.runtime.card import TextFormat
from keras_handwriting import losses
from keras_handwriting.backend import fastest_dtype
from keras_handwriting.data.samples import Samples
from keras_handwriting.optimizers import LARGEST_GRADIENT, ConvolutionMuon, Ramp
from keras_handwriting.presets.size import Size
from keras_handwriting.recipes import RECIPES
from keras_handwriting.store.copies import copy_weights, uncompiled
from keras_handwriting.store.runs import Run
from keras_handwriting.synthetic.writing.strips import Source, framed, strip_batches
from keras_handwriting.synthetic.writing.written import weighted
from keras_handwriting.tasks.differences import error_rate
from keras_handwriting.tasks.plan import Material, Plan
from keras_handwriting.training.loop import Epoch, train
from keras_handwriting.training.networks import compute_in
from keras_handwriting.workflows.delivery import deliver

_EPOCH = 250  # steps between checkpoints
_TYPICAL = 1000
_WARMUP = 60
_DECAY = 0.05
log = logging.getLogger(__name__)


class Stage(NamedTuple):
    """`sources` is given the model as the stage before left it."""

    sources: Callable[[keras.Model], dict[Source, float]]
    steps: int
    first_rate: float
    last_rate: float


def train_in_stages(
    model: keras.Model,
    labels: Sequence[str],
    stages: Sequence[Stage],
    strips: tuple[int, int, int],
    watched: Mapping[str, Samples],
    folder: Path,
) -> list[Epoch]:
    """Train `model` on batches of the shape `strips`, and return each epoch's figures.

    `folder` keeps each stage's result, so a second call carries on where the first was stopped.
    """
    history: list[Epoch] = []
    for number, stage in enumerate(stages, 1):
        weights = folder / f"stage-{number}.keras"
        figures = weights.with_suffix(".json")
        if not figures.exists():
            log.info("Stage %d of %d", number, len(stages))
            checkpoint = weights.with_suffix(".npz")
            epochs = _train(model, labels, stage, number, strips, watched, checkpoint)
            with replacing(weights) as scratch:
                model.save(scratch)
            with replacing(figures) as scratch:
                scratch.write_text(json.dumps(epochs))
            checkpoint.unlink()
        model.load_weights(weights)
        history += json.loads(figures.read_text())
    return history


def _train(
    model: keras.Model,
    labels: Sequence[str],
    stage: Stage,
    seed: int,
    strips: tuple[int, int, int],
    watched: Mapping[str, Samples],
    checkpoint: Path,
) -> list[Epoch]:
    learner, dtype = uncompiled(model), fastest_dtype()
    copy_weights(model, learner)
    compute_in(learner, dtype)
    sources = stage.sources(learner)
    rate = Ramp(stage.first_rate, stage.last_rate, stage.steps, _WARMUP)
    optimizer = ConvolutionMuon(rate, _DECAY, dtype, global_clipnorm=LARGEST_GRADIENT)
    learner.compile(optimizer, losses.ctc)
    epochs = math.ceil(stage.steps / _EPOCH)
    history = train(
        learner,
        partial(strip_batches, sources, labels, strips),
        epochs=epochs,
        steps=stage.steps // epochs,
        seed=seed,
        validate=lambda: {name: _errors(learner, labels, one) for name, one in watched.items()},
        checkpoint=checkpoint,
    )
    copy_weights(learner, model)
    return history


def _errors(model: keras.Model, labels: Sequence[str], samples: Samples) -> float:
    """The network's own character error rate: its likeliest path, without a language model."""
    paths = (logits[0].argmax(axis=-1) for logits in keras_logits(model, samples.tensors))
    letters = [*(label.strip() for label in labels), "", ""]
    texts = ["".join(letters[index] for index, _ in itertools.groupby(path)) for path in paths]
    return error_rate([label.replace(" ", "") for label in samples.labels], texts)


def deliver_lines(
    run: Run,
    card: Card,
    model: keras.Model,
    history: list[Epoch],
    sources: dict[Source, float],
    held_out: Samples,
    size: Size,
) -> None:
    """Calibrate on `held_out`, and export with the ranges that lines from `sources` have."""
    rng, format = np.random.default_rng(0), card.text or TextFormat()
    lines = (weighted(rng, sources)(rng) for _ in range(size(_TYPICAL)))
    typical = Samples.of((framed(line, format, rng), line.label) for line in lines)
    plan = Plan(RECIPES["text"], card, model.input_shape[1:])
    with tflite.converter() as convert:
        deliver(run, plan, Material(typical, held_out), model, history, convert)
