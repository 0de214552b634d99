"""Where a reading differs from its label, in characters and in words."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein


def error_rate(truths: Sequence[Sequence[str]], texts: Sequence[Sequence[str]]) -> float:
    """The edits that would put `texts` right, for each character or word of `truths`."""
    return sum(map(Levenshtein.distance, truths, texts)) / max(sum(map(len, truths)), 1)


def words_right(words: Sequence[str], label: str) -> list[bool]:
    """Which of a reading's words the label has in that place."""
    right = [False] * len(words)
    for block in Levenshtein.opcodes(words, label.split()).as_matching_blocks():
        right[block.a : block.a + block.size] = [True] * block.size
    return right


def differences(text: str, label: str) -> list[tuple[str, str]]:
    """The reading in parts, each with what the label has in its place."""
    parts: list[tuple[str, str]] = []
    for edit in Levenshtein.opcodes(text, label):
        read, due = text[edit.src_start : edit.src_end], label[edit.dest_start : edit.dest_end]
        if read != due and parts and parts[-1][0] != parts[-1][1]:
            before = parts.pop()
            read, due = before[0] + read, before[1] + due
        parts.append((read, due))
    return parts
