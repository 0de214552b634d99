"""What a TensorFlow.js export holds. The table of formats lists it without importing Keras."""

TFJS_FILES = ("weights.bin", "labels.json", "card.json", "model.json")  # the manifest comes last
