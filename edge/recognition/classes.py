"""Decode a classifier's output: one logit for each label."""

import numpy as np

from edge.imaging.arrays import Array, softmax
from edge.imaging.boxes import Box
from edge.recognition.acceptance import judged
from edge.results import Candidate, Reading
from edge.runtime.card import Card

_ALTERNATIVES = 9


def probabilities(logits: Array, rejects: bool, temperature: float = 1.0) -> Array:
    """Each label's probability. With `rejects`, a last one is for "none of these"."""
    if rejects:
        logits = np.concatenate([logits, np.zeros_like(logits[..., :1])], axis=-1)
    return softmax(logits / temperature)


def likeliest_class(logits: Array, card: Card, box: Box) -> Reading:
    chances = probabilities(logits, card.rejects, card.temperature).tolist()
    ranking = np.argsort(-logits, kind="stable")[: _ALTERNATIVES + 1].tolist()
    best, *others = [Candidate(card.labels[index], chances[index]) for index in ranking]
    reading = Reading(best.text, best.confidence, alternatives=tuple(others), box=box)
    return judged(reading, card.threshold)
