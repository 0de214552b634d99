import numpy as np

from keras_handwriting.metrics import per_class


def test_scores_per_class_count_an_image_without_ink_as_missed():
    matrix, scores = per_class("aaaab", ["a", "a", "c", "", "a"], "abc")
    assert matrix.tolist() == [[2, 0, 1], [1, 0, 0], [0, 0, 0]]
    np.testing.assert_allclose(scores, [[2 / 3, 1 / 2, 4 / 7, 4], [0, 0, 0, 1], [0, 0, 0, 0]])
