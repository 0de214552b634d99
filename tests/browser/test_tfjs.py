import json

import keras
import numpy as np
import pytest
from keras import layers

import keras_handwriting as kh
from converters import tfjs, web
from edge import Card, InputError

PREDICT = """async (inputs) => {
    await tf.setBackend("cpu");
    const files = [...document.querySelector("input").files];
    const model = await tf.loadLayersModel(tf.io.browserFiles(files));
    return model.predict(tf.tensor(inputs)).array();
}"""
RUN = """async (pixels) => {
    const [manifest, weights] = document.querySelector("input").files;
    const bytes = new Uint8Array(await weights.arrayBuffer());
    const network = loadNetwork(JSON.parse(await manifest.text()), bytes);
    return [...network({shape: [32, 32, 1], data: Float32Array.from(pixels)}).data];
}"""


def nested(shape, classes):
    inner = keras.Sequential([keras.Input((np.prod(shape),)), layers.Dense(classes, "tanh")])
    inputs = keras.Input(shape)
    return keras.Model(
        inputs, inner(layers.Reshape((int(np.prod(shape)),))(layers.Rescaling(1 / 255)(inputs)))
    )


def rare_layers(shape, classes):
    inputs = keras.Input(shape)
    x = layers.ZeroPadding2D(((1, 0), (2, 1)))(layers.Rescaling(1 / 128, -1)(inputs))
    kinds = ("relu6", "elu", "selu", "sigmoid", "softmax")
    x = layers.Concatenate()([layers.Conv2D(2, 2, activation=kind)(x) for kind in kinds])
    x = layers.AveragePooling2D(3, 2, "same")(layers.ReLU(0.9)(x))
    x = layers.Activation("tanh")(layers.GlobalMaxPooling2D()(x))
    return keras.Model(inputs, layers.Dense(classes)(x))


BUILDERS = {name: recipe.build for name, recipe in kh.recipes.RECIPES.items()}
BUILDERS |= {"nested": nested, "rare": rare_layers}


@pytest.mark.parametrize("build", BUILDERS.values(), ids=BUILDERS)
def test_tensorflow_js_and_the_pages_own_runner_match_keras(page, tfjs_file, tmp_path, build):
    rng = np.random.default_rng(0)
    keras.utils.set_random_seed(0)
    model = build((32, 32, 1), 3)
    for weight in model.weights:
        if len(weight.shape) == 1:  # biases and batch norm start at values that hide mistakes
            weight.assign(weight + rng.uniform(0, 0.2, weight.shape).astype(np.float32))
    tfjs.write(model, Card(("a", "ب", "c")), tmp_path)
    inputs = rng.integers(0, 256, (2, 32, 32, 1)).astype(np.float32)
    page.set_content("<input type=file multiple>")
    page.add_script_tag(path=tfjs_file)
    page.set_input_files("input", [tmp_path / "model.json", tmp_path / "weights.bin"])
    np.testing.assert_allclose(page.evaluate(PREDICT, inputs.tolist()), model(inputs), atol=1e-4)
    page.add_script_tag(path=web.ASSETS / "network.js")
    own = page.evaluate(RUN, inputs[0].ravel().tolist())
    np.testing.assert_allclose(own, np.ravel(model(inputs[:1])), atol=1e-4)
    assert json.loads((tmp_path / "labels.json").read_text("utf-8")) == ["a", "ب", "c"]


@pytest.mark.parametrize(
    "layer", [layers.LayerNormalization(name="odd"), layers.ReLU(negative_slope=0.1, name="odd")]
)
def test_an_unsupported_layer_is_refused_by_name(tmp_path, layer):
    with pytest.raises(InputError, match=rf"'odd' \({type(layer).__name__}\)"):
        tfjs.write(keras.Sequential([keras.Input((4,)), layer]), Card(("a",)), tmp_path)
    assert not list(tmp_path.iterdir())
