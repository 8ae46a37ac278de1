"""Telling whether a text still quotes some passages."""

import re
from collections.abc import Iterable, Iterator

from goodcall.privacy.leaks import QUOTATION_WORDS

_QUOTED = re.compile(r'(?<=["“>])[^"“”<>\n]{8,400}+')
_CUT = re.compile(r"\[(?:…|\.\.\.)\]")
_FEWEST_WORDS = 3
_FEWEST_UNSPACED_CHARACTERS = 8


class Passages:
    def __init__(self, texts: Iterable[str]) -> None:
        worded = [words_of(text) for text in texts]
        self._runs = {run for words in worded for run in _runs(words)}
        self._text = "\n".join(map(" ".join, worded))

    def are_quoted_in(self, text: str) -> bool:
        """A long run of their words counts anywhere; a short one only where it is set off as a quotation."""
        if not self._runs.isdisjoint(_runs(words_of(text))):
            return True
        fragments = {part for quoted in _QUOTED.findall(text) for part in _CUT.split(quoted)}
        return any(self._holds(words_of(fragment)) for fragment in fragments)

    def _holds(self, words: list[str]) -> bool:
        fragment = " ".join(words)
        if fragment.isascii():
            return _FEWEST_WORDS <= len(words) < QUOTATION_WORDS and fragment in self._text
        return len(fragment) >= _FEWEST_UNSPACED_CHARACTERS and fragment in self._text


def words_of(text: str) -> list[str]:
    """Returns the words in lower case, without punctuation."""
    return re.findall(r"[^\W_]+", text.casefold())


def _runs(words: list[str]) -> Iterator[int]:
    return (hash(tuple(words[start : start + QUOTATION_WORDS])) for start in range(len(words) - QUOTATION_WORDS + 1))
