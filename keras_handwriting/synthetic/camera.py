"""What light, a lens and a JPEG encoder do to a sheet of paper."""

import io

import numpy as np
from PIL import Image, ImageFilter

from edge.imaging.arrays import Array
from keras_handwriting.synthetic.glyphs import Rng
from keras_handwriting.synthetic.paper import smooth_noise
from keras_handwriting.synthetic.pen import log_uniform


def photograph(sheet: Array, contrast: float, rng: Rng) -> Image.Image:
    """A photo or scan of `sheet` (RGB in 0..1), whose noise leaves ink of `contrast` legible."""
    shape = sheet.shape[:2]
    if rng.random() < 0.15:  # a scanner: even light, and paper that may be bleached white
        light = np.full(shape, rng.uniform(1, 1 + contrast / 2), np.float32)
    else:
        light = _light(shape, rng)
    levels = np.clip(sheet * light[..., None] * 255, 0, 255).astype(np.uint8)
    image = Image.fromarray(levels)
    if rng.random() < 0.6:
        image = image.filter(ImageFilter.GaussianBlur(log_uniform(rng, 0.25, 0.6 + 0.7 * contrast)))
    if rng.random() < 0.25:
        image = image.filter(ImageFilter.UnsharpMask(1.5, int(rng.integers(40, 160)), 0))
    grain = min(log_uniform(rng, 0.3, 7), 16 * contrast * float(light.mean()))
    noise = rng.standard_normal((*shape, rng.choice([1, 1, 3])), np.float32) * grain
    image = Image.fromarray(np.clip(np.asarray(image) + noise, 0, 255).astype(np.uint8))
    if rng.random() < 0.2:
        image = image.convert("L")
    if rng.random() < 0.4:
        file = io.BytesIO()
        quality = rng.integers(35 if contrast > 0.4 else 75, 96)
        image.save(file, "JPEG", quality=int(quality), subsampling=int(rng.choice([0, 2])))
        image = Image.open(file)
    return image.convert("RGB")


def _light(shape: tuple[int, int], rng: Rng) -> Array:
    light: Array = 1 + smooth_noise(shape, rng.uniform(50, 200), rng) * rng.uniform(0, 0.08)
    if rng.random() < 0.3:  # the shadow of a hand or the phone
        edge = smooth_noise(shape, rng.uniform(70, 250), rng) - rng.uniform(0, 1)
        light = light * (1 - rng.uniform(0.1, 0.5) * np.clip(edge * log_uniform(rng, 1, 20), 0, 1))
    return light * rng.uniform(0.45, 1.05)
