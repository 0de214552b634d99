"""The `convnet` recipe as a plain Keras script: python convnet.py MNIST.npz."""

import json
import sys
import time

import keras
import numpy as np
from keras import layers

if __name__ == "__main__":
    keras.utils.set_random_seed(0)
    data = np.load(sys.argv[1])
    x_train, x_test = (data[name][..., None] / np.float32(255) for name in ("x_train", "x_test"))
    model = keras.Sequential(
        [
            keras.Input((28, 28, 1)),
            layers.Conv2D(32, 3, activation="relu"),
            layers.Conv2D(64, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Dropout(0.25),
            layers.Flatten(),
            layers.Dense(128, activation="relu"),
            layers.Dropout(0.5),
            layers.Dense(10, activation="softmax"),
        ]
    )
    model.compile(
        keras.optimizers.Adadelta(1.0), "sparse_categorical_crossentropy", metrics=["acc"]
    )
    started = time.perf_counter()
    model.fit(x_train, data["y_train"], batch_size=128, epochs=12, verbose=0)
    seconds = time.perf_counter() - started
    accuracy = model.evaluate(x_test, data["y_test"], verbose=0)[1]
    print(json.dumps({"train_seconds": seconds, "float_accuracy": accuracy}))
