"""The table of presets. `edge` has their int8 files, and lists those that ship."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edge import Card, InputError
from edge.runtime.presets import PRESETS as SHIPPED
from keras_handwriting.data.samples import Samples
from keras_handwriting.store import replay


@dataclass(frozen=True)
class Preset:
    """`builder` is a module of `keras_handwriting.presets` that has `build(sources, run, size)`."""

    name: str
    builder: str
    replay: Callable[[Card, int], Samples]  # given the preset's card and a count

    @property
    def keras_file(self) -> Path:
        return Path(__file__).parents[1] / "presets" / f"{self.name}.keras"


PRESETS = {
    preset.name: preset
    for preset in (
        Preset("digits", builder="digits", replay=replay.digits),
        Preset("arabic", builder="arabic", replay=replay.arabic_letters),
        Preset("numbers", builder="numbers", replay=replay.number_lines),
        Preset("text", builder="text", replay=replay.text),
    )
}


def find_preset(name: str) -> Preset:
    if name not in SHIPPED:
        raise InputError(f"name must be one of {', '.join(SHIPPED)}, not '{name}'")
    return PRESETS[name]
