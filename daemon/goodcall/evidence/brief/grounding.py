"""Checks that a model's story says no more than the entries that it cites."""

import re
from collections.abc import Iterator

from goodcall.moments.topics import topic_of
from goodcall.privacy.vocabulary import is_generic, is_well_known_name

_TOKEN = re.compile(r"\w++(?>[./-]\w++)*+")
_NUMBER = re.compile(r"\d++(?>[.,]\d++)*+")
_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred thousand
    million billion dozen half twice double triple tenfold percent
""".split()  # noqa: SIM905
_ALSO_WRITTEN = {word: str(value) for value, word in enumerate(_NUMBER_WORDS[:13])}
_CLAIMS_RESULT = re.compile(
    r"(?i)\b(?:merged|shipped|deployed|released|launched|adopted|saved|praised|sped up|rolled out|went live"
    r"|in production|passed|succeeded|eliminated|halved|doubled)\b"
)
_LEAST_HELD = 0.6  # of a result's word stems


def unfounded(text: str, source: str) -> Iterator[str]:
    """Each number, name or claim of a result that `text` has and `source` lacks."""
    folded = source.casefold()
    words, numbers = set(re.findall(r"[^\W_]+", folded)), set(_NUMBER.findall(source))
    numbers |= {digits for word, digits in _ALSO_WRITTEN.items() if word in words}
    yield from (number for number in _NUMBER.findall(text) if number not in numbers)
    for token in _TOKEN.finditer(text):
        lower = token[0].casefold()
        parts = lower.split("-")
        for part in (part.removesuffix("s") for part in parts):
            if part in _NUMBER_WORDS[2:] and part not in folded and _ALSO_WRITTEN.get(part) not in numbers:
                yield token[0]
        if re.search(r"[./_]", lower):
            is_held = lower in folded or lower.replace(".", "") in words  # as Node.js is typed nodejs
        else:
            is_held = all(_has_word(words, part) for part in parts)
        if not is_held and _is_name(token[0], opens_sentence=text[: token.start()].rstrip(' "“')[-1:] in ".!?:"):
            yield token[0]
    yield from (claim for claim in _CLAIMS_RESULT.findall(text) if claim.casefold()[:5] not in folded)


def is_held(result: str, outcome: str, source: str) -> bool:
    """Whether a result is drawn from the outcome, and mostly in the words of the entries."""
    stems = topic_of(result)
    return bool(stems & topic_of(outcome)) and len(stems & _stems(source)) >= _LEAST_HELD * len(stems)


def _stems(text: str) -> set[str]:
    return set().union(*map(topic_of, text.split("\n")))


def _has_word(words: set[str], word: str) -> bool:
    return not words.isdisjoint((word, word + "s", word.removesuffix("s")))


def _is_name(token: str, *, opens_sentence: bool) -> bool:
    lower = token.casefold()
    if token == "I" or lower in ("e.g", "i.e") or _NUMBER.fullmatch(token):
        return False
    if re.search(r"[._]", token) or is_well_known_name(lower) or any(map(str.isupper, token[1:])):
        return True
    return token[0].isupper() and not (opens_sentence and all(map(is_generic, re.split("[-/]", lower))))
