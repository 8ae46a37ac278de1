"""The leak gate: what no text in the main store may hold, whoever wrote it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, Self

from goodcall.privacy.homonyms import months_used_as_names, without_harmless_uses
from goodcall.privacy.names import mentions, names_in_turn, names_of_place, unmask, used_as_names
from goodcall.privacy.numbers import private_numbers
from goodcall.privacy.redaction import find_secrets
from goodcall.privacy.vocabulary import dictionary, is_coined, is_everyday, is_generic, is_well_known_name, word_list
from goodcall.terminal import one_line
from goodcall.turn import Turn

__all__ = ["Leak", "LeakContext", "LeakKind", "count_quotations", "find_leak", "mentions"]

QUOTATION_WORDS = 6
_QUOTATION_CHARACTERS = 12  # in scripts that put no spaces between words

LeakKind = Literal[
    "control", "secret", "redaction", "url", "path", "never_mention", "quotation", "identifier", "name", "unknown_word",
    "number", "empty", "filler", "too_long",
]  # fmt: skip
_MESSAGES: dict[LeakKind, str] = {
    "control": "It holds the invisible or control character {word}.",
    "secret": "It holds what looks like a secret, starting “{word}”.",
    "redaction": "It holds the redaction marker “{word}”.",
    "url": "It holds the address “{word}”.",
    "path": "It holds the path or file name “{word}”; say what the file is instead.",
    "never_mention": "It holds “{word}”, which is listed in never_mention.",
    "quotation": "It repeats “{word}” from the conversation; put that in other words.",
    "identifier": "It holds the identifier “{word}”; say what the thing is instead.",
    "name": "“{word}” is a name here, and an anonymized entry holds none; say what kind of thing it is instead.",
    "unknown_word": "“{word}” is not a known generic word, so it may be a name; use a plainer word.",
    "number": "It holds “{word}”, which could be a PIN, or a phone or account number; round it or leave it out.",
    "empty": "It is empty.",
    "filler": "“{word}” could be said of any decision; say what was decided, or why.",
    "too_long": "It is longer than {word} characters.",
}

_MARKER = re.compile(r"\[REDACTED[\w-]{0,40}\]?|\bREDACTED-[A-Z]+|\[(?:…|\.\.\.)\]", re.IGNORECASE)
_URL = re.compile(
    r"://|^www\.|\w@[\w-]+\.\w|^localhost:\d|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}"
    r"|\w\.(?:com|org|net|io|dev|ai|app|co|edu|gov|cloud|internal|local|xyz|me|us|uk|de|fr|jp)\b",
    re.IGNORECASE,
)
_PATH = re.compile(
    r"^(?:~|\.{1,2})?/[\w.]|\w/$|\\\w|^\.[a-z]{2}|/[^/]+/"
    r"|\w\.(?:[cm]?[jt]sx?|py[ic]?|go|rs|rb|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|sql|mdx?|rst|txt|jsonl?|ya?ml|toml|ini"
    r"|cfg|conf|env|lock|xml|html?|s?css|vue|svelte|csv|log|db|tf|proto|ipynb|pem|key|pdf|png|zip|gz|mod|exs?|lua)\b",
    re.IGNORECASE,
)
_FRAMEWORK_JS = re.compile(r"(?:Node|Next|Vue|Nuxt|Three|Chart|React|Express|Nest)\.js(?:'s)?")
_IDENTIFIER = re.compile(
    r"[_`@{}<>\[\]|=^*#]|\$[A-Za-z]|\w\(|::|^--?[A-Za-z]|[a-z][A-Z]|[A-Za-z]\.[A-Za-z]|\w\+\+|\d\.\d+\.\d"
)
_QUANTITY = re.compile(
    r"\d{1,7}(?:[kmgt]i?b?|[xshd]|ms|ns|st|nd|rd|th|xx|px|am|pm)?|utf8|base64|sha\d+|[il]1[08]n|a11y|p\d\d|ipv[46]|v\d"
)
# Generic, though they look like code or hold a name.
_TERM_OF_ART = re.compile(
    r"\b(?:O\((?:1|n|n\^?2|(?:n )?log n)\)|(?:N\+1|A/B|I/O|OAuth2?|D?DoS|ReDoS|WebSockets?|NaN|Markdown|Unicode"
    r"|English|OpenAPI|GraphQL|gRPC|mTLS|NoSQL|[SPI]aaS|IaC|DevOps|SemVer|ETags?|PoC|QoS|Wi-Fi|Boolean|Big-O|camelCase"
    r"|snake_case|(?:Ctrl|Cmd|Alt|Shift)[-+](?:[A-Z]|Enter|Tab)|UTF-(?:8|16)|SHA-\d{1,3}|HTTP/[123]|[A-Z]-(?:tree|axis))\b)"
)
# Pairs of opposites, though each starts with a common folder's name.
_PAIRS = {
    "client/server", "server/client", "frontend/backend", "backend/frontend", "public/private", "private/public",
    "source/target", "source/destination", "source/sink", "local/remote", "dev/prod", "staging/production",
}  # fmt: skip
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?")
_LONGEST_CHUNK = 80
_FEW_RUNS = 100  # up to here, searching for each run beats walking through the source


@dataclass(frozen=True)
class Leak:
    kind: LeakKind
    word: str = field(repr=False)  # the user's text, so it stays out of logs and tracebacks

    @property
    def message(self) -> str:
        """For the person editing, or the model's retry. Never log it."""
        return _MESSAGES[self.kind].format(word=one_line(self.word, _LONGEST_CHUNK))


@dataclass(frozen=True, repr=False)
class LeakContext:
    """What one turn's entry must not give away."""

    anonymized: bool
    sources: tuple[str, ...] = ()  # the user's and the agent's text, as `_spaced_words` gives it
    never_mention: tuple[str, ...] = ()
    repo: str | None = None
    place_names: tuple[str, ...] = ()
    turn_names: frozenset[str] = frozenset()
    named_months: frozenset[str] = frozenset()  # those that are somebody or something in this turn

    @classmethod
    def for_turn(cls, turn: Turn, *, anonymized: bool, repo: str | None, never_mention: Sequence[str]) -> Self:
        texts = (turn.text, turn.agent.words, *turn.agent.actions)
        sources = tuple(_spaced_words(text) for text in texts if text)
        names = names_of_place(turn, repo), names_in_turn(turn), months_used_as_names(unmask("\n".join(texts)))
        return cls(anonymized, sources, tuple(never_mention), repo, *names)

    def is_name(self, word: str) -> bool:
        """Whether a lower-case word is a well-known name, or one that this turn uses."""
        return is_well_known_name(word) or not self.turn_names.isdisjoint((word, word.removesuffix("s")))


def find_leak(text: str, context: LeakContext) -> Leak | None:
    """The first thing in `text` that may not be shared."""
    return next(_leaks(text, context), None)


def count_quotations(text: str, context: LeakContext) -> int:
    return sum(1 for _ in _quotations(unmask(text), context))


def _leaks(text: str, context: LeakContext) -> Iterator[Leak]:
    for character in text:
        if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp"):
            yield Leak("control", f"U+{ord(character):04X}")
    plain = unmask(text)
    yield from (Leak("redaction", marker) for marker in _MARKER.findall(plain))
    for secret in find_secrets(plain):
        yield Leak("secret", plain[secret.start : secret.start + 4])
    yield from _addresses(_chunks(plain), context)
    yield from (Leak("number", plain[start:end]) for start, end in private_numbers(plain))
    if word := mentions(text, context.never_mention):
        yield Leak("never_mention", word)
    yield from _quotations(plain, context)
    if context.anonymized:
        prose = _TERM_OF_ART.sub("term", plain)
        yield from (Leak("identifier", chunk) for chunk in _chunks(prose) if _is_identifier(chunk))
        yield from _names(prose, context)


def _chunks(text: str) -> list[str]:
    return [chunk.lstrip("(\"'“").rstrip(".,;:!?)\"'”") for chunk in re.split(r"[\s—–]+", text)]


def _addresses(chunks: list[str], context: LeakContext) -> Iterator[Leak]:
    for chunk in (chunk.strip("`*<>[]") for chunk in chunks):
        if _URL.search(chunk):
            yield Leak("url", chunk)
        elif not _FRAMEWORK_JS.fullmatch(chunk) and chunk != context.repo and _is_path(chunk):
            yield Leak("path", chunk)


def _is_path(chunk: str) -> bool:
    if re.fullmatch(r"\d[\d/]*", chunk):  # such as 502/503/504
        return False
    if _PATH.search(chunk):
        return True
    left, slash, right = chunk.lower().partition("/")
    if not (slash and left and right) or chunk.isupper() or (left[0].isdigit() and len(right) < 5):
        return False
    is_pair = all(is_everyday(word) for word in re.split("[/-]", chunk.lower()))  # such as read/write
    return not is_pair or (left in word_list("folders") and chunk.lower() not in _PAIRS)


def _is_identifier(chunk: str) -> bool:
    return chunk not in ("e.g", "i.e") and not _QUANTITY.fullmatch(chunk.lower()) and bool(_IDENTIFIER.search(chunk))


def _spaced_words(text: str) -> str:
    """The words of `text` in lower case, one space apart. Spelling out "isn't" does not make a quotation new."""
    folded = unmask(text).lower().replace("won't", "will not").replace("can't", "can not").replace("cannot", "can not")
    return " ".join(["", *re.findall(r"\w+", folded.replace("n't", " not")), ""])


def _runs(words: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(islice(words, start, None) for start in range(length)), strict=False)


def _quotations(text: str, context: LeakContext) -> Iterator[Leak]:
    own_runs = set(_runs(_spaced_words(text).split(), QUOTATION_WORDS))
    own_strings = {run for part in _UNSPACED.findall(text) for run in _runs(part, _QUOTATION_CHARACTERS)}
    for source in context.sources:
        if len(own_runs) < _FEW_RUNS:
            yield from (Leak("quotation", run) for run in sorted(map(" ".join, own_runs)) if f" {run} " in source)
        else:
            copied = filter(own_runs.__contains__, _runs(source.split(), QUOTATION_WORDS))
            yield from (Leak("quotation", " ".join(run)) for run in copied)
        if own_strings:
            copied = filter(own_strings.__contains__, _runs(source, _QUOTATION_CHARACTERS))
            yield from (Leak("quotation", "".join(run)) for run in copied)


def _names(text: str, context: LeakContext) -> Iterator[Leak]:
    if name := mentions(text, context.place_names):
        yield Leak("name", name)
    text = without_harmless_uses(text, context.named_months)
    yield from (Leak("name", word) for word in used_as_names(text) if word in word_list("two_faced"))
    for sentence in re.split(r"(?<=[.!?:]) ", text):
        written = re.findall(
            r"[^\W_]+", re.sub(r"n't\b|'(?:s|re|ve|ll|d|m)\b|\b(?:[Ww]on't|[Cc]an't|e\.g|i\.e)", " ", sentence)
        )
        for position, word in enumerate(written):
            if kind := _judge_word(word, context, starts_sentence=position == 0):
                yield Leak(kind, word)
    for first, second in _runs(re.findall(r"[a-z]+", text.lower()), 2):
        if is_well_known_name(first + second) and not (is_everyday(first) and is_everyday(second)):
            yield Leak("name", f"{first} {second}")


def _judge_word(word: str, context: LeakContext, *, starts_sentence: bool) -> LeakKind | None:
    lower = word.lower()
    if word.removesuffix("s") in word_list("acronyms") or word == "I" or _WEEKDAY.fullmatch(lower):
        return None
    if context.is_name(lower):
        return "name"
    if _QUANTITY.fullmatch(lower):
        return None
    if word != lower and not (starts_sentence and word == lower.capitalize()):
        return "name"
    if is_everyday(lower):
        return None
    if len(word) > _LONGEST_CHUNK or not word.isascii():
        return "unknown_word"
    # "china" and "hookpoint" are fair words until the conversation uses them too, perhaps as names typed in lower case.
    in_source = any(f" {lower} " in source for source in context.sources)
    if not is_generic(lower):
        is_writers_own = context.sources and not any(lower[:-2] in source for source in context.sources)
        return None if is_writers_own and is_coined(lower) and not dictionary.has_proper_noun(lower) else "unknown_word"
    return "name" if in_source and dictionary.has_proper_noun(lower) else None
