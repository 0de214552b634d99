"""What lies on either side of a network. Training and the device both come through here."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from edge.imaging.arrays import Array
from edge.imaging.boxes import Box
from edge.imaging.picture import Picture
from edge.recognition.acceptance import Pattern
from edge.results import Reading, ReasonCode
from edge.runtime.card import Card

if TYPE_CHECKING:
    from edge.layout.lines import Place


@dataclass(frozen=True)
class Prepared:
    """A uint8 tensor and a box for each character or line, and the ink `seen` in `view`."""

    tensors: list[Array]
    boxes: list[Box]
    view: Picture | None = None
    seen: Array | None = None
    parts: int = 1
    crowded: bool = False
    places: "Sequence[Place]" = ()  # of lines
    is_sideways: bool = False
    fault: ReasonCode | None = None  # of a character

    @classmethod
    def of(cls, tensor: Array) -> "Prepared":
        """A tensor that was prepared earlier."""
        return cls([tensor], [Box(0, 0, tensor.shape[1], tensor.shape[0])])


@dataclass(frozen=True)
class Reader(ABC):
    """How one kind of model is shown a picture, and how its logits are read."""

    card: Card

    @abstractmethod
    def prepare(self, picture: Picture, shape: tuple[int, ...]) -> Prepared:
        """The network's inputs. `shape` is its input's, which matters if the card has no frame."""

    @abstractmethod
    def decode(
        self, prepared: Prepared, logits: Sequence[Array], pattern: Pattern | None = None
    ) -> Reading:
        """The reading of a picture, given the network's output for each of its tensors."""

    def choose(
        self, prepared: Prepared, logits: Sequence[Array], choices: Sequence[str]
    ) -> Reading:
        """The reading as one of `choices`, in that one's spelling."""
        reading = self.decode(prepared, logits)
        for choice in choices:
            if choice.casefold().split() == reading.text.casefold().split():
                return replace(reading, text=choice)
        return reading.refused(ReasonCode.NOT_A_CHOICE)
