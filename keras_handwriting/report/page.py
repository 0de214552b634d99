"""Fill the report's template."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
import keras
import numpy as np

from edge.outputs.files import replacing
from keras_handwriting.data.samples import Samples, main_tensor
from keras_handwriting.data.splits import balanced
from keras_handwriting.metrics import Evaluation, per_class
from keras_handwriting.report import plots
from keras_handwriting.tasks.differences import differences

_TILES = 36
_LARGEST_TABLE = 50  # classes


def write_report(
    path: Path,
    title: str,
    evaluation: Evaluation,
    figures: dict[str, Any],
    samples: Samples | None = None,
) -> None:
    """`figures` are the evaluation's, or a run's metrics; `samples` are training inputs."""
    confidences = np.array([reading.confidence for reading in evaluation.readings])
    mistakes = [index for index in np.argsort(-confidences).tolist() if not evaluation.right[index]]
    history = figures.get("history")
    shown = samples.spread(_TILES) if samples else Samples([], [])
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0], ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda value: "n/a" if value is None else f"{value:.2%}"
    page = environment.get_template("template.html").render(
        title=title,
        card=evaluation.card,
        task=evaluation.task,
        figures=figures,
        samples=[
            (plots.thumbnail(tensor), label)
            for tensor, label in zip(shown.tensors, shown.labels, strict=True)
        ],
        predictions=_tiles(evaluation, balanced(evaluation.labels, _TILES)),
        mistakes=_tiles(evaluation, mistakes[:_TILES]),
        mistake_count=len(mistakes),
        curves={
            name: plots.curves(history, name)
            for name in ("loss", "accuracy")
            if history and name in history[0]
        },
        acceptance=plots.acceptance(confidences, evaluation.right, evaluation.card.threshold),
        quantisation=_quantisation(evaluation),
        classes=_classes(evaluation) if evaluation.task.is_classifier else None,
        layers=[] if evaluation.model is None else _layers(evaluation.model),
    )
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8", errors="backslashreplace")


def _tiles(evaluation: Evaluation, indices: Iterable[int]) -> list[dict[str, Any]]:
    return [
        {
            "image": None
            if (tensor := main_tensor(evaluation.images[index])) is None
            else plots.thumbnail(tensor),
            "reading": evaluation.readings[index],
            "label": evaluation.labels[index],
            "differences": []
            if evaluation.task.is_classifier or evaluation.right[index]
            else differences(evaluation.readings[index].text, evaluation.labels[index]),
            "right": evaluation.right[index],
            "name": evaluation.names[index] if evaluation.names else f"image {index + 1}",
        }
        for index in indices
    ]


def _quantisation(evaluation: Evaluation) -> dict[str, int] | None:
    if not (evaluation.int8 and evaluation.floats):
        return None
    before = evaluation.task.are_right(evaluation.floats, evaluation.labels)
    return {
        "lost": int((before & ~evaluation.right).sum()),
        "gained": int((~before & evaluation.right).sum()),
    }


def _classes(evaluation: Evaluation) -> dict[str, Any]:
    truths, texts = list(evaluation.labels), [reading.text for reading in evaluation.readings]
    present = {*truths, *texts}
    labels = [label for label in evaluation.card.labels if label in present]
    matrix, scores = per_class(truths, texts, labels)
    return {
        "labels": labels,
        "scores": list(zip(labels, *scores.T, strict=True)),
        "matrix": matrix.tolist(),
        "heat_map": plots.heat_map(matrix) if len(labels) > _LARGEST_TABLE else None,
        "confusions": Counter(
            pair for pair in zip(truths, texts, strict=True) if pair[0] != pair[1]
        ).most_common(8),
    }


def _layers(model: keras.Model) -> list[dict[str, Any]]:
    """A row for each layer, with the size of its block in the diagram."""
    rows = []
    for layer in model.layers:
        if isinstance(layer, keras.Model):
            rows += _layers(layer)
            continue
        shape = list(getattr(layer.output, "shape", []))[1:]
        rows.append(
            {
                "kind": type(layer).__name__,
                "shape": "\u00d7".join(str(size or "W") for size in shape),
                "parameters": layer.count_params(),
                "height": round(18 + 16 * math.sqrt(shape[0] or 1)) if len(shape) == 3 else 18,
                "width": round(4 + 2.5 * math.sqrt(min(shape[-1] or 1, 256))) if shape else 4,
            }
        )
    return rows
