"""The pretrained models' Keras weights, and the code that rebuilds them."""
