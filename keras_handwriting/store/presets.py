"""The table of presets. `edge` has their int8 files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edge import Card, InputError
from keras_handwriting.data.samples import Samples
from keras_handwriting.store import replay


@dataclass(frozen=True)
class Preset:
    """The module of its name in `keras_handwriting.presets` builds it."""

    name: str
    replay: Callable[[Card, int], Samples]  # given the preset's card and a count

    @property
    def keras_file(self) -> Path:
        return Path(__file__).parents[1] / "presets" / f"{self.name}.keras"


PRESETS = {
    preset.name: preset
    for preset in (
        Preset("digits", replay.digits),
        Preset("arabic", replay.arabic_letters),
        Preset("numbers", replay.numbers),
        Preset("text", replay.text),
    )
}


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"name must be one of {', '.join(PRESETS)}, not '{name}'")
    return PRESETS[name]
