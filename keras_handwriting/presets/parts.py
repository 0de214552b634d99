"""What the pretrained recognisers share."""

import logging
from collections.abc import Callable

import numpy as np

from edge import Card
from edge.imaging.arrays import Array
from edge.recognition.frames import frame_character
from edge.runtime.card import Frame
from keras_handwriting.data.samples import Samples
from keras_handwriting.synthetic import pen
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.noncharacters import resembling

FRAME = Frame()
SHAPE = (FRAME.size, FRAME.size, 1)
DIGITS = tuple("0123456789")
log = logging.getLogger(__name__)

Writer = Callable[[Rng], tuple[Array, str]]


def preset_card(labels: tuple[str, ...], data: str, *credits: str) -> Card:
    return Card(labels, frame=FRAME, rejects=True, data=data, credit="; ".join(credits))


def generated(shape: Callable[[str, Rng], Array], labels: tuple[str, ...]) -> Writer:
    def write(rng: Rng) -> tuple[Array, str]:
        label = labels[rng.integers(len(labels))]
        return shape(label, rng), label

    return write


def framed(path: Array, rng: Rng) -> Array:
    return frame_character(pen.draw_alone(path, rng), FRAME)[..., None]


def drawn(write: Writer, count: int, rng: Rng) -> Samples:
    return Samples.of(
        (framed(path, rng), label) for path, label in (write(rng) for _ in range(count))
    )


def unlike(alphabets: dict[str, list[Array]], characters: Array, rng: Rng) -> list[tuple[str, int]]:
    """The name and index of each foreign letter, but for those that often pass for a character."""
    places = [(name, index) for name, frames in alphabets.items() for index in range(len(frames))]
    alike = resembling(
        np.stack([alphabets[name][index] for name, index in places]), characters, rng
    )
    names = np.array([name for name, _ in places])
    twins = {name for name in alphabets if alike[names == name].mean() > 0.3}
    log.info("Left out as look-alikes: %s", ", ".join(sorted(twins)))
    return [
        place
        for place, similar in zip(places, alike, strict=True)
        if not similar and place[0] not in twins
    ]
