"""Write a character model as one web page on which people draw."""

import base64
import hashlib
import json
from pathlib import Path

import jinja2
import keras

from converters import tfjs
from converters.files import replacing
from edge import Card, InputError

TFJS_VERSION = "4.22.0"
TFJS_URL = f"https://cdn.jsdelivr.net/npm/@tensorflow/tfjs@{TFJS_VERSION}/dist/tf.min.js"
TFJS_INTEGRITY = "sha384-vE8hbVJ4lezako5rlvE7bY0BVzWlFhZncPlckrqNwcUQpVtgbENTgZ8TBbnPjZre"
ASSETS = Path(__file__).parent


def write(
    model: keras.Model, card: Card, title: str, path: Path, local_tfjs: Path | None = None
) -> None:
    """With `local_tfjs`, that `tf.min.js` goes inside the page, which then needs no network."""
    if card.task != "character" or card.frame is None:
        raise InputError(
            f"{title}: the drawing page needs a model of single characters with ink input"
        )
    manifest, weights = tfjs.artifacts(model)
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(ASSETS), autoescape=True)
    page = environment.get_template("page.html").render(
        title=title,
        model={
            "manifest": manifest,
            "weights": base64.b64encode(weights).decode(),
            "card": json.loads(card.to_json()),
        },
        tfjs_url=_inlined(local_tfjs) if local_tfjs else TFJS_URL,
        integrity=None if local_tfjs else TFJS_INTEGRITY,
    )
    with replacing(path) as scratch:
        scratch.write_text(page, "utf-8")


def _inlined(path: Path) -> str:
    script = path.read_bytes()
    if "sha384-" + base64.b64encode(hashlib.sha384(script).digest()).decode() != TFJS_INTEGRITY:
        raise InputError(
            f"{path}: not dist/tf.min.js of @tensorflow/tfjs {TFJS_VERSION}; get {TFJS_URL}"
        )
    return "data:text/javascript;base64," + base64.b64encode(script).decode()
