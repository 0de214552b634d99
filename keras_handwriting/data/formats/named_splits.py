"""Which image files their owner set aside for testing, by folder or in a table."""

import logging
import posixpath
import re

from edge.errors import InputError
from keras_handwriting.data.examples import Entry, listed

Folders = dict[str, list[str]]  # for each file, the folders above it
_SPLIT_WORD = re.compile(
    r"(?<![a-z])(train|test|val)(?:ing|id|idation)?(?: ?(?:set|data|images?))?(?![a-z])"
)
log = logging.getLogger(__name__)


def split_files(folders: Folders, entries: dict[str, Entry], source: str) -> list[Folders]:
    """The training files, then any test files. Folders that only name a split are taken out."""
    if any(entry.split for entry in entries.values()):
        splits = {name: split_in(entries[name].split or "train") for name in folders}
        if odd := next((name for name, split in splits.items() if not split), None):
            raise InputError(
                f"{source}: {odd} has the split '{entries[odd].split}'; write train, val or test"
            )
        return _divided(folders, splits)

    for level in range(max(map(len, folders.values()))):
        tops, words = _folders_at(folders, level)
        stray = next((name for name in folders if tops[name] not in words), None)
        if stray and not level and words and "train" not in words.values():
            words = _beside_classes(folders, words, bool(entries), source)
            if not words:
                continue
        elif stray and (
            len(set(words.values())) > 1
            or (not level and not entries and _holds_classes(folders, words))
        ):
            raise InputError(
                f"{source}: {stray} is in none of {listed(sorted(words))}; put it into one"
            )
        elif len(set(words.values())) < 2:
            continue
        others = {
            name: path[:level] + path[level + (tops[name] in words) :]
            for name, path in folders.items()
        }
        return _divided(others, {name: words.get(top, "train") for name, top in tops.items()})
    return [folders]


def is_wholly_split(folders: Folders) -> bool:
    """Whether every image lies in a split's folder, and some in the training split's."""
    levels = (_folders_at(folders, level) for level in range(max(map(len, folders.values()))))
    return any(
        words.keys() == set(tops.values()) and "train" in words.values() for tops, words in levels
    )


def split_in(name: str) -> str:
    match = _SPLIT_WORD.search(_spaced(name))
    return match[1] if match else ""


def split_of_table(name: str) -> str:
    """As in Test.csv or rec_gt_eval.txt."""
    return split_in(re.sub(r"\b(eval|dev)\b", "val", _spaced(posixpath.basename(name))))


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower()


def _folders_at(folders: Folders, level: int) -> tuple[dict[str, str], dict[str, str]]:
    """Each file's folder at that depth, and the splits that those folders name."""
    tops = {name: "".join(path[level : level + 1]) for name, path in folders.items()}
    return tops, {top: split for top in set(tops.values()) if (split := split_in(top))}


def _holds_classes(folders: Folders, tops: dict[str, str]) -> bool:
    return any(len(path) > 1 and path[0] in tops for path in folders.values())


def _beside_classes(
    folders: Folders, words: dict[str, str], has_table: bool, source: str
) -> dict[str, str]:
    """Which of these folders are splits. "valid" and "blood test" may well be classes."""
    splits = {
        top: split
        for top, split in words.items()
        if _holds_classes(folders, {top: split})
        or (split == "test" and (has_table or _SPLIT_WORD.fullmatch(_spaced(top))))
    }
    if splits and not has_table:
        log.warning(
            "%s: %s is taken as a split, not a class; to make it one, move all the class folders "
            "into train/",
            source,
            listed(sorted(splits)),
        )
    return splits


def _divided(folders: Folders, splits: dict[str, str]) -> list[Folders]:
    """Without a test split, the owner's validation images serve as one."""
    held = "test" if "test" in splits.values() else "val"
    parts = (
        {name: path for name, path in folders.items() if (splits[name] == held) == is_test}
        for is_test in (False, True)
    )
    return [part for part in parts if part]
