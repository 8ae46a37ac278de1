"""Which words are generic, and which are names.

The `.txt` files beside this one are goodcall's own lists: words separated by white space, with `#` comment lines.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from goodcall.privacy.vocabulary import dictionary
from goodcall.privacy.vocabulary.inflection import stems, variants

_EVERYDAY_LISTS = (
    "nouns", "mass_nouns", "verbs", "adjectives", "adverbs", "function_words", "acronyms", "folders", "technical",
)  # fmt: skip
_DOUBLED = re.compile(r"(.)\1$")
_IZED = re.compile(r"^([a-z]{3,}i[sz])(?:ation|er)s?$")
_PREFIXES = ("re", "un", "de", "pre", "non", "sub", "mis", "over", "under", "auto", "multi")
_LEARNED_PREFIXES = ("anti", "co", "counter", "cross", "inter", "intra", "meta", "micro", "post", "pseudo", "semi")
_ENDINGS = (
    "s", "ed", "ing", "er", "ers", "or", "ors", "ly", "y", "ish", "ful", "ness", "less", "able", "ably", "ability",
    "ity", "ize", "izes", "ized", "izing", "ization", "ation", "ion", "al", "ally", "ment", "wise",
)  # fmt: skip
_LONGEST_COINAGE = 24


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
    if not word_list("adjectives").isdisjoint(_uncompared(word)):
        return True
    if word.endswith("ly") and not word_list("adjectives").isdisjoint((word[:-2], word[:-3] + "y", word[:-1] + "e")):
        return True
    return any(stem in known for spelling in variants(word) for stem in stems(spelling))


def _uncompared(word: str) -> tuple[str, ...]:
    """What a word would be the comparative or superlative of."""
    root = re.sub("(?:er|est)$", "", word)
    return () if root == word else (root, root + "e", root[:-1] + "y", _DOUBLED.sub(r"\1", root))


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


def is_coined(word: str) -> bool:
    """Whether a lower-case word is built from ordinary ones, as "unfollowable" and "hookpoint" are. So are brands."""
    if len(word) > _LONGEST_COINAGE:
        return False
    roots = {word, *(word.removeprefix(prefix) for prefix in (*_PREFIXES, *_LEARNED_PREFIXES))}
    bare = {root.removesuffix(ending) for root in roots for ending in _ENDINGS if root.endswith(ending)}
    roots |= {spelling for root in bare for spelling in (root, root + "e", root[:-1] + "y", _DOUBLED.sub(r"\1", root))}
    if any(len(root) > 3 and is_generic(root) and not is_well_known_name(root) for root in roots):
        return True
    return any(is_everyday(word[:cut]) and is_everyday(word[cut:]) for cut in range(3, len(word) - 1))


def is_well_known_name(word: str) -> bool:
    """Whether a lower-case word, or its singular, is a well-known product, company, language or given name."""
    names = product_kinds()
    return word in names or (word.endswith("s") and word[:-1] in names and not is_everyday(word))
