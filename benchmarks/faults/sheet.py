"""Draw MNIST's test digits and other things on a sheet, and photograph it."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

HEIGHT = 60
PAPER = (250, 248, 242)
# Each stroke's points, in digit heights from the sign's left and the digits' top.
_SIGNS = {
    "/": [[(0.5, -0.1), (0, 1.1)]],
    "-": [[(0, 0.52), (0.4, 0.5)]],
    "+": [[(0, 0.5), (0.5, 0.5)], [(0.25, 0.25), (0.25, 0.75)]],
    ".": [[(0, 0.95), (0.02, 0.96)]],
    ",": [[(0.1, 0.9), (0.08, 1.05), (0, 1.2)]],
    ":": [[(0, 0.3), (0.02, 0.31)], [(0, 0.8), (0.02, 0.81)]],
    "(": [[(0.25, -0.1), (0.06, 0.2), (0, 0.5), (0.06, 0.8), (0.25, 1.1)]],
    ")": [[(0, -0.1), (0.19, 0.2), (0.25, 0.5), (0.19, 0.8), (0, 1.1)]],
}


class Sheet:
    """A photo in the making. Each kind draws on it, and gives the text that may be accepted."""

    def __init__(self, bitmaps: dict[str, list[Image.Image]], rng: np.random.Generator) -> None:
        self.bitmaps, self.rng, self.right = bitmaps, rng, 0
        self.colour = [(20, 30, 120), (25, 25, 25), (10, 40, 150)][rng.integers(3)]
        self.image = Image.new("RGB", (560, 380), PAPER)
        self.draw = ImageDraw.Draw(self.image)

    def digits(self, pattern: str) -> str:
        return "".join(str(self.rng.integers(10)) if one == "9" else one for one in pattern)

    def write(
        self, pattern: str, left: int = 70, top: int = 110, height: int = HEIGHT, ink: float = 1
    ) -> str:
        text = self.digits(pattern)
        for symbol in text:
            if symbol in _SIGNS:
                for stroke in _SIGNS[symbol]:
                    self.stroke([(left + 3 + x * height, top + y * height) for x, y in stroke])
                width = 6 + height * max(x for stroke in _SIGNS[symbol] for x, _ in stroke)
            else:
                bitmap = self.bitmaps[symbol][self.rng.integers(len(self.bitmaps[symbol]))]
                width = max(round(bitmap.width * height / bitmap.height), 1)
                mask = bitmap.resize((width, height)).point(lambda level: int(level * ink))
                self.image.paste(self.colour, (left, top + int(self.rng.integers(-2, 3))), mask)
            left += round(width + height * self.rng.uniform(0.08, 0.25))
        self.right = left
        return text

    def stroke(self, points: list[tuple[float, float]]) -> None:
        self.draw.line(points, self.colour, 5, "curve")
        for x, y in points:
            self.draw.ellipse((x - 3, y - 3, x + 3, y + 3), self.colour)

    def rule(self, *ends: float) -> str:
        self.draw.line(ends, (60, 70, 100), 2)
        return ""

    def label(self, text: str, top: int, left: int = 28) -> str:
        self.draw.text((left, top), text, "black", ImageFont.load_default(24))
        return ""

    def cover(self, *box: float, colour: tuple[int, int, int] = (205, 150, 125)) -> str:
        self.draw.rounded_rectangle(box, 30, colour)
        return ""

    def change(self, how: Callable[[Image.Image], Image.Image]) -> str:
        self.image = how(self.image)
        return ""

    def cut(self, left: int, top: int, right: int, bottom: int) -> str:
        return self.change(lambda image: image.crop((left, top, right, bottom)))

    def blur(self, most: float) -> str:
        radius = self.rng.uniform(2, most)
        return self.change(lambda image: image.filter(ImageFilter.GaussianBlur(radius)))

    def photo(self) -> bytes:
        pixels = np.asarray(self.image.filter(ImageFilter.GaussianBlur(0.7)), np.float32)
        pixels *= np.linspace(self.rng.uniform(0.6, 1), 1, pixels.shape[1])[:, None]
        pixels += self.rng.normal(0, 2, (*pixels.shape[:2], 1))
        file = io.BytesIO()
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
        return file.getvalue()


Kind = Callable[[Sheet], str]


def nothing(*_: object) -> str:
    """For a sheet of which no reading may be accepted."""
    return ""
