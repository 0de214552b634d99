"""Make a word's confidence mean the chance that it is right, and choose where to stop accepting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from edge import Card
from edge.imaging.arrays import Array
from edge.recognition.direction import reordered
from edge.recognition.text import TextReader
from edge.recognition.words import words_in
from edge.runtime.card import CAUTIOUS_THRESHOLD, TextFormat
from keras_handwriting.tasks.differences import words_right

_FEWEST_WORDS = 100
_THRESHOLDS = np.arange(0.9, 0.991, 0.005).round(3).tolist()
_WANTED_PRECISION = 0.98
_FEWEST_ACCEPTED = 20
# How hard each weight is held to its old value, so that few words change little but the first.
_STIFFNESS = np.array([1.0, 30, 30, 10, 30, 10])


def with_word_confidence(
    card: Card, format: TextFormat, logits: Sequence[Array], labels: Sequence[str]
) -> Card:
    """The card with weights fitted to the words of held-out lines, and a threshold."""
    reader, evidence, outcomes = TextReader(card, format), [], []
    for output, label in zip(logits, labels, strict=True):
        found = reader.search(output)
        words = words_in(found, [0] * len(found))
        for word, is_right in zip(
            words, words_right([one.text for one in words], reordered(label)), strict=True
        ):
            if not word.is_unknown:
                evidence.append(word.evidence)
                outcomes.append(is_right)
    cautious = replace(card, threshold=max(card.threshold, CAUTIOUS_THRESHOLD), calibrated=False)
    if len(outcomes) < _FEWEST_WORDS:
        return cautious
    right = np.array(outcomes)
    weights = _fitted(np.array(evidence), right, np.array(format.confidence))
    format = replace(format, confidence=tuple(weights.round(4).tolist()))
    confidence = expit(np.array(evidence) @ weights)
    for threshold in _THRESHOLDS:
        accepted = right[confidence >= threshold]
        if len(accepted) >= _FEWEST_ACCEPTED and accepted.mean() >= _WANTED_PRECISION:
            return replace(card, text=format, threshold=threshold, calibrated=True)
    return replace(cautious, text=format, threshold=_THRESHOLDS[-1])


def _fitted(evidence: Array, right: Array, old: Array) -> Array:
    def surprise(weights: Array) -> float:
        odds = evidence @ weights
        pull = _STIFFNESS @ (weights - old) ** 2 / 2
        return float(np.logaddexp(0, np.where(right, -odds, odds)).sum() + pull)

    return np.asarray(minimize(surprise, old).x)
