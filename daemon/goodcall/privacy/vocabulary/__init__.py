"""Which words are generic, and which are names.

The `.txt` files beside this one are goodcall's own lists: words separated by white space, with `#` comment lines.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from goodcall.privacy.vocabulary import dictionary
from goodcall.privacy.vocabulary.inflection import stems, variants

_EVERYDAY_LISTS = ("nouns", "mass_nouns", "verbs", "adjectives", "adverbs", "function_words", "acronyms", "folders")
_DOUBLED = re.compile(r"(.)\1$")
_IZED = re.compile(r"^([a-z]{3,}i[sz])(?:ation|er)s?$")
_PREFIXES = ("re", "un", "de", "pre", "non", "sub", "mis", "over", "under", "auto", "multi")


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in _lines(name) for word in line.split())


@cache
def product_kinds() -> dict[str, str]:
    """Each well-known name, and the kind of thing that it names, which may be empty."""
    rows = (line.partition(":") for line in _lines("products"))
    return {name: kind for kind, _, names in rows for name in names.split()}


@cache
def _everyday_words() -> frozenset[str]:
    return frozenset(part for name in _EVERYDAY_LISTS for word in word_list(name) for part in word.lower().split("-"))


@lru_cache(maxsize=2048)
def is_everyday(word: str) -> bool:
    """Whether a lower-case word is common in talk about any software project."""
    known = _everyday_words()
    if word.endswith("ly") and not word_list("adjectives").isdisjoint((word[:-2], word[:-3] + "y", word[:-1] + "e")):
        return True
    return any(stem in known for spelling in variants(word) for stem in stems(spelling))


def is_generic(word: str) -> bool:
    """Whether a lower-case word is ordinary English. It may still be somebody's name for something."""
    if is_everyday(word) or any(dictionary.has_common_word(spelling) for spelling in variants(word)):
        return True
    roots = [word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
    return any(len(root) > 3 and is_everyday(root) for root in roots) or any(map(_is_derived, (word, *roots)))


def _is_derived(word: str) -> bool:
    """Such as "mergeable", "reviewability", "schemaless" and "summarization"."""
    if any(is_everyday(stem + "e") for stem in _IZED.findall(word)):
        return True
    for ending in ("able", "ability", "less", "ness"):
        root = word.removesuffix(ending)
        if root != word and len(root) > 3 and any(map(is_everyday, (root, root + "e", _DOUBLED.sub(r"\1", root)))):
            return True
    return False


def is_well_known_name(word: str) -> bool:
    """Whether a lower-case word, or its singular, is a well-known product, company, language or given name."""
    names = product_kinds()
    return word in names or (word.endswith("s") and word[:-1] in names and not is_everyday(word))
