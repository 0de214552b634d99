"""From prepared images to a calibrated Keras model."""
