"""From folders of handwriting to one file for a Raspberry Pi, with your own model and `model.fit`.

    python examples/folders_to_pi.py my-letters/ letters.tflite

`my-letters/` has a folder of images for each letter. Copy the file to the Pi, and there:

    python -m edge --model letters.tflite photo.jpg
"""

import sys

import keras
import numpy as np
from keras import layers

import keras_handwriting as kh
from edge import Recognizer

data, out = sys.argv[1:]
keras.utils.set_random_seed(0)

# Framing finds the ink and evens out its size, place and pen, just as the device will.
train = kh.data.load(data).train
labels = sorted(set(train.labels))
x = kh.frame(train.images)
y = np.array([labels.index(label) for label in train.labels])

model = keras.Sequential(
    [
        keras.Input((32, 32, 1)),
        kh.layers.RandomHandwriting(),
        layers.Rescaling(1 / 255),
        layers.Conv2D(16, 3, activation="relu"),
        layers.MaxPooling2D(),
        layers.Conv2D(32, 3, activation="relu"),
        layers.MaxPooling2D(),
        layers.Flatten(),
        layers.Dense(len(labels), activation="softmax"),
    ]
)
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(x, y, epochs=6, verbose=2)

# One int8 file, checked against the model, with its labels and its threshold inside.
kh.export(model, "tflite", out, data=data, input="ink", label_order=labels)

reading = Recognizer(out).read(train.images[0])
print(f"The first image is {train.labels[0]}; read {reading.text} at {reading.confidence:.0%}")
