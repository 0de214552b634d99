"""The report's pictures, as data URLs. Labels are left to the browser, which shapes any script."""

import base64
import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from PIL import Image

from edge.imaging.arrays import Array

_BLUE, _ORANGE = "#2457c5", "#d9730d"


def thumbnail(tensor: Array) -> str:
    file = io.BytesIO()
    Image.fromarray(tensor[..., 0] if tensor.shape[2] == 1 else tensor).save(file, "PNG")
    return _url(file, "png")


def curves(history: Sequence[dict[str, float]], figure: str) -> str:
    """Training and validation "loss" or "accuracy" by epoch."""
    axes = _axes("epoch", figure)
    for key, name, colour in (
        (figure, "training", _BLUE),
        (f"val_{figure}", "validation", _ORANGE),
    ):
        if key in history[0]:
            axes.plot(
                range(1, len(history) + 1),
                [row[key] for row in history],
                "o-",
                ms=3,
                color=colour,
                label=name,
            )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if figure == "accuracy":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return _svg(axes)


def acceptance(confidences: Array, right: Array, threshold: float) -> str:
    """Accuracy among the most confident readings, as more of them are accepted."""
    order = np.argsort(-confidences, kind="stable")
    counts = np.arange(1, len(order) + 1)
    shares, accuracies = counts / len(order), np.cumsum(right[order]) / counts
    axes = _axes("share accepted", "accuracy of those accepted")
    axes.plot(shares, accuracies, color=_BLUE)
    if accepted := int((confidences >= threshold).sum()):
        axes.plot(
            shares[accepted - 1],
            accuracies[accepted - 1],
            "o",
            color=_ORANGE,
            label=f"threshold {threshold:g}",
        )
        axes.legend(frameon=False, loc="lower left")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _svg(axes)


def heat_map(matrix: Array) -> str:
    """A confusion matrix too large for a table."""
    axes = _axes("class read", "true class")
    axes.grid(False)
    axes.imshow(np.sqrt(matrix), cmap="Blues")
    return _svg(axes)


def _axes(across: str, up: str) -> Axes:
    axes = Figure((5.2, 3.3), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    return axes


def _svg(axes: Axes) -> str:
    file = io.BytesIO()
    figure = axes.get_figure(root=True)
    if figure:
        figure.savefig(file, format="svg", metadata={"Date": None})
    return _url(file, "svg+xml")


def _url(file: io.BytesIO, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
