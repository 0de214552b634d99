import numpy as np
from PIL import Image, ImageFilter

from edge.layout.sheets.flat import darkness


def test_the_light_seams_of_a_sharpened_photo_do_not_make_paper_look_dark():
    sheet = np.full((120, 120), 170, np.uint8)
    sheet[:, 50:53] = sheet[:, 72:75] = 30
    sharpened = np.asarray(Image.fromarray(sheet).filter(ImageFilter.UnsharpMask(1.5, 150, 0)))
    between, stroke = darkness(sharpened, 29, seam=7)[60, [62, 51]]
    assert between < 5 < 200 < stroke
    assert darkness(sharpened, 29)[60, 62] > 30
