"""Generated handwriting: glyphs, pens, paper and the camera that photographs them."""
