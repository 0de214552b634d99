"""Image in, reading out."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from edge.errors import InputError
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.inputs.images import ImageSource, decode
from edge.recognition.acceptance import Pattern
from edge.recognition.kinds import reader_for
from edge.recognition.orientation import checked_turn, turned_back, upright
from edge.recognition.reader import Prepared
from edge.results import Reading
from edge.runtime.card import Card, read_card
from edge.runtime.interpreter import Network
from edge.runtime.presets import model_file

Region = tuple[int, int, int, int]


class Recognizer:
    """Reads images with one model. It is safe to share between threads.

        Recognizer("numbers", pattern="[0-9]{8}").read("form.jpg", crop=(40, 10, 400, 90))

    `model` is a preset, a run folder, a `.tflite` file or its bytes. With `pattern`, a regular
    expression, only readings that match it in full are accepted; on a page, each line must match.
    `threshold` replaces the card's. A model of text favours `words`, such as names, in its search.
    `rotate` turns each image clockwise by so many degrees; without it, a page's writing decides.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | bytes = "digits",
        pattern: str | None = None,
        *,
        threshold: float | None = None,
        words: Iterable[str] = (),
        rotate: int | None = None,
    ) -> None:
        self._rotate = checked_turn(rotate)
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"threshold must be from 0 to 1, not {threshold}")
        name = "model bytes" if isinstance(model, bytes) else str(model_file(model))
        try:
            content = model if isinstance(model, bytes) else Path(name).read_bytes()
            self._pattern = None if pattern is None else re.compile(pattern)
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from error
        except (re.error, OverflowError) as error:
            raise InputError(f"pattern '{pattern}' is not a regular expression: {error}") from error
        self.card: Card = read_card(content, name)
        if threshold is not None:
            self.card = replace(self.card, threshold=threshold)
        self._reader = reader_for(self.card, word_list(words))
        self._network = Network(content, name)
        self.input_shape = self._network.input_shape
        if self._network.output_size != self.card.outputs:
            raise InputError(
                f"{name}: the card's {len(self.card.labels)} labels do not fit the model"
            )

    def read(self, image: ImageSource, crop: Region | None = None) -> Reading:
        """Read a path, bytes, a Pillow image, or an RGB or grey array.

        `crop` is (left, top, right, bottom) in pixels of the upright image.
        """
        return self.examine(image, crop)[0]

    def examine(self, image: ImageSource, crop: Region | None = None) -> tuple[Reading, Prepared]:
        """The reading, and what the model was shown to come to it."""
        picture = cropped(image, crop)
        return turned_back(
            upright(picture, self.prepare, self.read_prepared, self._rotate), picture
        )

    def prepare(self, image: ImageSource, crop: Region | None = None) -> Prepared:
        """What the model will see of the image as it lies."""
        return self._reader.prepare(cropped(image, crop), self.input_shape)

    def read_prepared(
        self, prepared: Prepared, pattern: Pattern | None = None, choices: Sequence[str] = ()
    ) -> Reading:
        """`pattern` replaces the recogniser's own. With `choices`, only those are accepted."""
        logits = [self._network(tensor) for tensor in prepared.tensors]
        if choices:
            return self._reader.choose(prepared, logits, choices)
        return self._reader.decode(prepared, logits, pattern or self._pattern)


def word_list(words: Iterable[str]) -> list[str]:
    if isinstance(words, str | os.PathLike):
        raise InputError(f"words takes a list of words, not '{words}'; read a file's lines first")
    return [*words]


def cropped(image: ImageSource, crop: Region | None) -> Picture:
    picture = decode(image)
    if crop is None:
        return picture
    picture = picture.at_full_size()
    region = picture.from_original(Box(*crop)).grown(0, picture.image.size)
    if region.width <= 0 or region.height <= 0:
        size = picture.extent
        raise InputError(f"the crop {tuple(crop)} is outside the {size.width}x{size.height} image")
    return picture.cropped(region)
