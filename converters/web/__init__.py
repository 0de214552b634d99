"""Write a model as one web page on which people draw. It needs no network."""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

import jinja2
import keras
import numpy as np

from converters import tfjs
from edge import Card, InputError
from edge.outputs.files import replacing
from edge.outputs.web import ASSETS as SHARED_ASSETS
from edge.recognition import beam, language, text, words

ASSETS = Path(__file__).parent


def write(model: keras.Model, card: Card, title: str, path: Path) -> None:
    if card.input == "pixels":
        raise InputError(
            f"{title}: takes plain pixels, so it cannot read drawings; train it with --input ink"
        )
    manifest, weights = tfjs.artifacts(model)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([ASSETS, SHARED_ASSETS]), autoescape=True
    )
    page = environment.get_template("page.html").render(
        title=title,
        is_line=card.task == "line",
        model={
            "title": title,
            "fingerprint": hashlib.sha256(weights + ascii(card.labels).encode()).hexdigest(),
            "manifest": manifest,
            "weights": _encoded(weights),
            "card": json.loads(card.to_json()),
            "ngram": _ngram() if card.text and card.text.language_weight else None,
            "tuning": _tuning(),
        },
    )
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8", errors="backslashreplace")


def _ngram() -> dict[str, Any]:
    with np.load(language.LANGUAGE_FILE) as stored:
        arrays = {name: _encoded(stored[name].tobytes()) for name in stored if name != "alphabet"}
        return {"alphabet": str(stored["alphabet"]), "arrays": arrays}


def _tuning() -> dict[str, Any]:
    """The constants of `edge`'s search, so that the page follows when they change."""
    return {
        name.lstrip("_"): value
        for module in (beam, language, text, words)
        for name, value in vars(module).items()
        if name.isupper() and isinstance(value, int | float | tuple)
    }


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()
