import numpy as np
import pytest

from keras_handwriting.metrics import CharacterErrorRate, WordErrorRate, per_class
from keras_handwriting.tasks.differences import error_rate


def test_scores_per_class_count_an_image_without_ink_as_missed():
    matrix, scores = per_class("aaaab", ["a", "a", "c", "", "a"], "abc")
    assert matrix.tolist() == [[2, 0, 1], [1, 0, 0], [0, 0, 0]]
    np.testing.assert_allclose(scores, [[2 / 3, 1 / 2, 4 / 7, 4], [0, 0, 0, 1], [0, 0, 0, 0]])


@pytest.mark.parametrize(
    ("metric", "units"), [(CharacterErrorRate, list), (WordErrorRate, str.split)]
)
def test_the_keras_metrics_agree_with_the_reports(metric, units):
    rng, symbols = np.random.default_rng(0), " aب"
    truths, texts = (
        ["".join(rng.choice(list(symbols), rng.integers(9))) for _ in range(60)] for _ in range(2)
    )
    expected = error_rate([*map(units, truths)], [*map(units, texts)])
    assert float(metric()(truths, texts)) == pytest.approx(expected)

    targets, paths = np.full((60, 8), -1), np.full((60, 24), len(symbols))
    for target, path, truth, text in zip(targets, paths, truths, texts, strict=True):
        target[: len(truth)] = [*map(symbols.index, truth)]
        for repeat in (0, 1):
            path[repeat : 3 * len(text) : 3] = [*map(symbols.index, text)]
    halves = metric()
    for half in (slice(30), slice(30, None)):
        halves.update_state(targets[half], np.eye(4, dtype="float32")[paths[half]][:, None])
    assert float(halves.result()) == pytest.approx(expected)
