"""Which image files their owner set aside for testing, by folder or in a table."""

import re

from edge.errors import InputError
from keras_handwriting.data.examples import Entry, listed

Folders = dict[str, list[str]]  # for each file, the folders above it
_SPLIT_WORD = re.compile(
    r"(?<![a-z])(train|test|val)(?:ing|id|idation)?(?:set|data|images?)?(?![a-z])"
)


def split_files(
    folders: Folders, entries: dict[str, Entry], scheme: str | None, source: str
) -> list[Folders]:
    """The training files, then any test files. Folders that only name a split are taken out."""
    if any(entry.split for entry in entries.values()):
        splits = {name: _split_in(entries[name].split or "train") for name in folders}
        if odd := next((name for name, split in splits.items() if not split), None):
            raise InputError(
                f"{source}: {odd} has the split '{entries[odd].split}'; write train, val or test"
            )
        return _divided(folders, splits)

    for level in range(max(map(len, folders.values()))):
        tops = {name: "".join(path[level : level + 1]) for name, path in folders.items()}
        words = {top: split for top in set(tops.values()) if (split := _split_in(top))}
        stray = next((name for name in folders if tops[name] not in words), None)
        if set(words.values()) == {"test"} and stray and not level and scheme != "folders":
            if not (entries or scheme):
                raise InputError(
                    f"{source}: {listed(words)} could be a class or the test split; pass "
                    "--labels folders, or move the other images into train/"
                )
        elif len(set(words.values())) < 2:
            continue
        elif stray:
            raise InputError(
                f"{source}: {stray} is in none of {listed(sorted(words))}; put it into one"
            )
        others = {
            name: path[:level] + path[level + (tops[name] in words) :]
            for name, path in folders.items()
        }
        return _divided(others, {name: words.get(top, "train") for name, top in tops.items()})
    return [folders]


def _split_in(name: str) -> str:
    match = _SPLIT_WORD.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return match[1] if match else ""


def _divided(folders: Folders, splits: dict[str, str]) -> list[Folders]:
    """Without a test split, the owner's validation images serve as one."""
    held = "test" if "test" in splits.values() else "val"
    parts = (
        {name: path for name, path in folders.items() if (splits[name] == held) == is_test}
        for is_test in (False, True)
    )
    return [part for part in parts if part]
