"""Set validation data aside."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

_WANTED = 200  # small sets give up to a tenth to get this many, which is enough to calibrate
_MOST = 12_000
_MOST_FOR_WRITERS = 0.4  # of the data, so that both of two writers are trained on


def split_validation(
    labels: Sequence[str], writers: Sequence[str] | None, share: float, seed: int
) -> tuple[list[int], list[int]]:
    """Indices for training and for validation: whole writers where known, else from each class.

    Every class keeps an image for training. For lines, pass one label for all.
    """
    rng = np.random.default_rng(seed)
    share = min(max(share, min(_WANTED / len(labels), 0.1)), _MOST / len(labels))
    held = (writers and _by_writer(labels, writers, share, rng)) or _by_class(labels, share, rng)
    return [index for index in range(len(labels)) if index not in held], sorted(held)


def balanced(labels: Sequence[str], most: int, seed: int = 0) -> list[int]:
    """Up to `most` random indices that take the classes in turn."""
    seen: Counter[str] = Counter()
    turns = {}
    for index in np.random.default_rng(seed).permutation(len(labels)).tolist():
        seen[labels[index]] += 1
        turns[index] = seen[labels[index]]
    return sorted(turns, key=turns.__getitem__)[:most]


def _by_class(labels: Sequence[str], share: float, rng: np.random.Generator) -> set[int]:
    held: set[int] = set()
    for members in _groups(labels).values():
        count = min(max(round(share * len(members)), 1), len(members) - 1)
        held.update(rng.permutation(members)[:count].tolist())
    return held


def _by_writer(
    labels: Sequence[str], writers: Sequence[str], share: float, rng: np.random.Generator
) -> set[int]:
    """Empty if no writer can be spared."""
    groups = list(_groups(writers).values())
    left, held = Counter(labels), set[int]()
    for group in (groups[index] for index in rng.permutation(len(groups))):
        if len(held) >= 0.9 * share * len(labels):
            break
        theirs = Counter(labels[index] for index in group)
        spared = all(left[label] > count for label, count in theirs.items())
        if spared and len(held) + len(group) <= _MOST_FOR_WRITERS * len(labels):
            held.update(group)
            left -= theirs
    return held


def _groups(keys: Sequence[str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key].append(index)
    return groups
