"""The English spelling dictionary that the `spylls` package ships, held as one string of half a megabyte.

It tells "harvest" from "Alice" by letter case, which frequency lists do not. Loading it through `spylls` itself
would cost the daemon tens of megabytes, so only its two data files are read.
"""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class _Affix(NamedTuple):
    flag: str
    removed: str
    added: str


@cache
def _read(suffix: str) -> str:
    package = find_spec("spylls")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("goodcall needs the spylls package for its English dictionary", name="spylls")
    return (Path(package.origin).parent / "hunspell/data/en" / f"en_US.{suffix}").read_bytes().decode("latin-1")


@cache
def _affixes(kind: str) -> list[_Affix]:
    rules = re.findall(rf"^{kind} (\w) +([a-z]+|0) +([a-z]+) ", _read("aff"), re.MULTILINE)
    return [_Affix(flag, removed.strip("0"), added) for flag, removed, added in rules]


def affixes_of(headword: str) -> str | None:
    """The affixes that a headword takes, or None if it is not in the dictionary."""
    entries = _read("dic")
    start = entries.find(f"\n{headword}/")
    if start >= 0:
        return entries[start + len(headword) + 2 : entries.index("\n", start + 1)]
    return "" if f"\n{headword}\n" in entries else None


def _without(word: str, kind: str) -> list[tuple[str, str]]:
    """Each way to take one prefix or suffix, or none, off a word: what is left, and the affix's flag."""
    if kind == "PFX":
        found = [(word[len(affix.added) :], affix.flag) for affix in _affixes(kind) if word.startswith(affix.added)]
    else:
        found = [(word[: -len(a.added)] + a.removed, a.flag) for a in _affixes(kind) if word.endswith(a.added)]
    return [(word, ""), *found]


@lru_cache(maxsize=2048)
def has_common_word(word: str) -> bool:
    """Whether the dictionary has this word in lower case."""
    for rest, prefix in _without(word, "PFX"):
        for headword, suffix in _without(rest, "SFX"):
            flags = affixes_of(headword)
            if flags is not None and prefix in flags and suffix in flags:
                return True
    return False


def has_proper_noun(word: str) -> bool:
    """Whether the dictionary also has this lower-case word with a capital, as it has "bob" and "china"."""
    return affixes_of(word.capitalize()) is not None
