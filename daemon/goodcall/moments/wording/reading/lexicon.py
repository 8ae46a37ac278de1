"""The parts of speech that a word may have."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from goodcall.moments.wording.word_classes import WEEKDAYS, words
from goodcall.privacy.vocabulary import dictionary, is_everyday, is_generic, word_list
from goodcall.privacy.vocabulary.inflection import gerund, participle, past, stems, variants, with_s

_SHORT_FORMS = {
    "db": "database", "dbs": "databases", "prod": "production", "deps": "dependencies", "dep": "dependency",
    "impl": "implementation", "attr": "attribute", "pkg": "package", "dir": "directory", "dirs": "directories",
    "func": "function", "fn": "function", "msg": "message", "perf": "performance", "informations": "information",
    "compat": "compatibility", "param": "parameter", "params": "parameters", "chars": "characters",
    "config": "configuration", "configs": "configurations", "repo": "repository", "repos": "repositories",
    "env": "environment", "var": "variable", "vars": "variables", "arg": "argument", "args": "arguments",
    "temp": "temporary", "tmp": "temporary", "max": "maximum", "info": "information", "lib": "library",
}  # fmt: skip
_ALSO_CONTENT = words("do does did done doing have has had having second")
_NOUN_ENDING = re.compile(r"(?:[st]ion|ility|i[sz]er)s?$")
_PREFIX = re.compile(r"^(?:sub|pre|auto)(?=[a-z]{4})")
_PHRASAL_OPENERS = words("non re un pre post auto self cross per multi well sub over under")


class Readings(NamedTuple):
    spelling: str
    noun: str = ""  # its singular
    plural: bool = False
    mass: bool = False
    verb: str = ""  # its base form
    forms: frozenset[str] = frozenset()  # of base, s, past, participle, gerund
    adjective: bool = False
    adverb: bool = False
    guessed: bool = False  # from the dictionary, not from our own lists

    @property
    def is_known(self) -> bool:
        return bool(self.noun or self.verb or self.adjective or self.adverb)


@cache
def _acronyms() -> dict[str, str]:
    return {acronym.lower(): acronym for acronym in word_list("acronyms") if acronym not in ("OK", "TODO")}


@lru_cache(maxsize=1024)
def look_up(word: str) -> Readings:
    """The readings of a lower-case word. Function words have none: the grammar knows them by sight."""
    word = _SHORT_FORMS.get(word, word)
    singular = word.removesuffix("s")
    if singular in WEEKDAYS:
        return Readings(word.capitalize(), noun=singular, plural=word != singular, mass=True)
    if word in word_list("function_words") and word not in _ALSO_CONTENT:
        return Readings(word)
    if word in word_list("adverbs") and not _listed(word).is_known:
        return Readings(word, adverb=word.endswith("ly"))
    for spelling in variants(word) if word != "readme" else ():
        if (found := _listed(spelling)).is_known:
            return found._replace(spelling=word)
    if acronym := _acronyms().get(word) or _acronyms().get(singular):
        plural = acronym.lower() != word
        return Readings(acronym + "s" * plural, noun=acronym, plural=plural, mass=acronym not in _COUNTED_ACRONYMS)
    if "-" in word:
        return _hyphenated(word)
    guess = _guessed(word)
    if not guess.is_known and word[:2] in ("re", "un") and len(word) > 5 and (root := _listed(word[2:])).verb:
        return Readings(word, verb=word[:2] + root.verb, forms=root.forms)
    return guess


_COUNTED_ACRONYMS = words("API CDN CLI DOM GUI ID IDE LLM ORM OS PR README SDK TUI UI URL UUID VM WAL")


def _listed(word: str) -> Readings:
    bases = list(stems(word))
    nouns = [base for base in bases if base in word_list("nouns") and word in (base, with_s(base))]
    mass = word in word_list("mass_nouns")
    noun = word if mass else next(iter(nouns), "")
    verb = next((base for base in reversed(bases) if base in word_list("verbs")), "")
    adjective = word in word_list("adjectives") or _is_compared(word)
    adverb = word.endswith("ly") and not (noun or verb or adjective) and is_everyday(word)
    return Readings(word, noun, bool(noun) and noun != word, mass, verb, _forms(word, verb), adjective, adverb)


def _forms(word: str, verb: str) -> frozenset[str]:
    if not verb:
        return frozenset()
    spellings = {
        "base": verb,
        "s": with_s(verb),
        "past": past(verb),
        "participle": participle(verb),
        "gerund": gerund(verb),
    }
    return frozenset(form for form, spelling in spellings.items() if spelling == word)


def _is_compared(word: str) -> bool:
    root = word.removesuffix("er") if word.endswith("er") else word.removesuffix("est")
    roots = (root, root + "e", root[:-1], root[:-1] + "y")
    return (
        root != word
        and word not in word_list("nouns")
        and len(root) > 2
        and not word_list("adjectives").isdisjoint(roots)
    )


def _hyphenated(word: str) -> Readings:
    parts = word.split("-")
    if (joined := _listed("".join(parts))).is_known:
        return joined
    if len(parts) > 3 or not all(part.isdigit() or is_everyday(part) for part in parts):
        return Readings(word)
    last = look_up(parts[-1])
    if len(parts) == 2 and parts[0] == "sub" and last.noun:
        return Readings(word, noun=f"sub-{last.noun}", plural=last.plural)
    if len(parts) == 2 and parts[0] in ("auto", "re", "pre", "double") and last.forms & {"base", "s"}:
        return last._replace(spelling=word, noun=last.noun and word, verb=f"{parts[0]}-{last.verb}", adjective=True)
    describes = last.adjective or bool(last.forms & {"participle", "gerund"}) or parts[-1] == "only"
    opens = (
        parts[0] in _PHRASAL_OPENERS or parts[0].isdigit() or parts[0] in ("single", "one", "two", "in", "on", "off")
    )
    # Two nouns with a hyphen are as likely a package or a command as a description.
    return Readings(word, adjective=describes or opens)


def _guessed(word: str) -> Readings:
    """A word of the user's own field, such as "mortgage". The affixes that the dictionary allows it show its class."""
    found = Readings(word, guessed=True)
    for base in stems(word):
        affixes = dictionary.affixes_of(base) or ""
        if dictionary.has_proper_noun(base):
            return Readings(word)
        if "M" in affixes and word in (base, with_s(base)) and not found.noun:
            found = found._replace(noun=base, plural=word != base, mass=word == base and "S" not in affixes)
        if "D" in affixes and "G" in affixes:
            found = found._replace(verb=base, forms=_forms(word, base))
        if word == base and ("Y" in affixes or "P" in affixes):
            found = found._replace(adjective=True)
    if not found.is_known and _NOUN_ENDING.search(word) and is_generic(word):
        return found._replace(noun=word.removesuffix("s"), plural=word.endswith("s"), mass=word.endswith(("n", "y")))
    if not found.is_known and (root := _PREFIX.sub("", word)) != word and (listed := _listed(root)).noun:
        return found._replace(
            noun=word.removesuffix("s") if listed.plural else word, plural=listed.plural, mass=listed.mass
        )
    if not found.is_known and dictionary.has_common_word(word):
        return found._replace(
            adverb=word.endswith("ly"), adjective=word.endswith(("able", "ible", "ive", "ous", "al", "ed", "less"))
        )
    return found


@lru_cache(maxsize=256)
def corrected(word: str) -> str | None:
    """The everyday word that a misspelling must be: the only one that the likeliest kind of slip explains."""
    if not (3 < len(word) < 20 and word.isascii() and word.isalpha()):
        return None
    for guesses in _slips(word):
        if found := {guess for guess in guesses if is_everyday(guess)}:
            return found.pop() if len(found) == 1 else None
    return None


def _slips(word: str) -> Iterator[list[str]]:
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    swapped = [left + right[1] + right[0] + right[2:] for left, right in cuts if len(right) > 1]
    doubled = [left + rest for left, right in cuts for rest in (left[-1] + right, right.removeprefix(left[-1]))]
    yield [*swapped, *doubled, word.removesuffix("e")]
    yield [left + letter + right for left, right in cuts for letter in ascii_lowercase]
    if len(word) > 5:
        yield [left + vowel + right[1:] for left, right in cuts if right[:1] in tuple("aeiou") for vowel in "aeiou"]
        yield [left + right[1:] for left, right in cuts if len(right) > 1]
