"""A query's words, as FTS5 phrases. Whatever was typed is only text."""

import itertools
import re
import unicodedata

from goodcall.privacy.vocabulary import word_list
from goodcall.store.search_index import UNSPACED, searchable

_MOST_TERMS = 40
_WORD = re.compile(rf"([{UNSPACED}]+)|(?:(?![{UNSPACED}])[^\W_])+")


def terms(query: str) -> list[str]:
    """The words that tell something, or all of them if none does. An unspaced script is taken in pairs."""
    words: list[str] = []
    for match in _WORD.finditer(unicodedata.normalize("NFKC", query).lower()):
        words += map("".join, itertools.pairwise(match[0])) if match[1] and len(match[0]) > 1 else [match[0]]
    telling = [word for word in words if word not in word_list("function_words")]
    return list(dict.fromkeys(telling or words))[:_MOST_TERMS]


def phrase(text: str) -> str:
    return '"' + searchable(text).replace('"', '""') + '"'
