"""What code can tell of whether a rule claims more than its quotes."""

import re
from collections.abc import Sequence
from itertools import pairwise

from goodcall.style.receipts.sentences import NEGATION
from goodcall.style.receipts.wordruns import Words, words_of

_PARTICULAR = re.compile(
    r"`[^`]{1,80}`|\b\d++\b|\b\w{1,60}+(?>(?:[._]|://)\w{1,60}+)++|\b\w{1,60}_\w++|(?<=[a-z,] )[A-Z][a-z]\w*+"
)
_ABSOLUTE = re.compile(r"(?i)\b(?:always|never|every time|under no circumstances)\b")
_SAID_ABSOLUTELY = re.compile(r"(?i)\b(?:always|n?ever|every|each|whenever|from now on|going forward|any)\b")
_FORBIDS = re.compile(r"(?i)\W*(?:never|do not|don['’]t|avoid)\b")


def overclaim(rule: str, quotes: Sequence[str]) -> str | None:
    """How `rule` goes beyond `quotes`, if code can see that it does."""
    said = " ".join(quotes)
    said_words = words_of(said)
    for particular in _PARTICULAR.findall(rule):
        if particular not in ("e.g", "i.e") and not _is_named(particular, said_words):
            return f"it names “{particular}”, and no quote does"
    if not said.isascii() and sum(map(str.isascii, said)) < len(said) / 2:
        return None  # the checks below know only English
    if _ABSOLUTE.search(rule) and not _SAID_ABSOLUTELY.search(said):
        return "it says always or never, and no quote does"
    if (
        not (NEGATION.search(rule) or " only " in rule)
        and all(map(_FORBIDS.match, quotes))
        and _echoes_prohibition(rule, quotes)
    ):
        return "its quotes forbid what it asks for"
    return None


def _is_named(particular: str, said: Words) -> bool:
    """Whether the quotes have a name, be it in the plural, as a possessive, or with its words run together or apart."""
    joined = (one + other for one, other in pairwise(said) if not (one + other).isdigit())
    forms = {form for word in (*said, *joined) for form in _singulars(word)}
    words = words_of(particular)
    return all(not forms.isdisjoint(_singulars(word)) for word in words)


def _singulars(word: str) -> set[str]:
    return {word, re.sub(r"(?<=\D\D)s$", "", word), re.sub(r"(?<=[sxh])es$", "", word), re.sub(r"ies$", "y", word)}


def _echoes_prohibition(rule: str, quotes: Sequence[str]) -> bool:
    """Whether the rule's verb is the very one that a quote forbids."""
    verb = [word for word in words_of(rule) if word != "always"][:1]
    return any(list(words_of(_FORBIDS.sub("", quote, count=1))[:1]) == verb for quote in quotes)
