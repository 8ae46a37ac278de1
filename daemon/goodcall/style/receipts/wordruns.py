"""Comparing texts by their runs of words, so that case, punctuation and markup make no difference."""

import re

_RUN = 5
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]++")

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(_WORD.findall(text.lower().replace("'", "").replace("’", "")))


def runs_of(words: Words) -> set[int]:
    return {hash(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}


def share_within(words: Words, runs: set[int]) -> float:
    """The share of `words` that lie in one of `runs`."""
    starts = (start for start in range(len(words) - _RUN + 1) if hash(words[start : start + _RUN]) in runs)
    return len({index for start in starts for index in range(start, start + _RUN)}) / max(len(words), 1)
