"""Model builders. Each gives an uncompiled `keras.Model` made of built-in layers only.

    model = kh.models.small_cnn((32, 32, 1), classes=10)

Models take pixels in 0..255 and output logits.
"""

from keras_handwriting.models.classic import batchnorm_cnn, cifar_cnn, convnet, lenet, mlp
from keras_handwriting.models.modern import line_cnn, resnet, small_cnn
from keras_handwriting.models.text import text_cnn

__all__ = [
    "batchnorm_cnn",
    "cifar_cnn",
    "convnet",
    "lenet",
    "line_cnn",
    "mlp",
    "resnet",
    "small_cnn",
    "text_cnn",
]
