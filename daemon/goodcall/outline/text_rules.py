"""The rules about one node's own words. The linter reports them, and repair steers by them."""

import re
from collections.abc import Iterator

from goodcall.outline.markers import ATTRIBUTE, BULLET, CONCEPT, ENUMERATORS, EXPLANATION

INLINE_CODE = re.compile(r"`[^`]*+`")
PARENTHESES = re.compile(r"\(([^()]*+)\)")
DELIMITER = re.compile(r":(?!//)|[;→]|\s[-–—](?=\s)")

_ASIDE = re.compile(r"\(([^)]*+)\)")
_ENTITY = re.compile(r"&#?\w{1,32};")
_DOUBLE_QUOTED = re.compile(r'"[^"]*+"')
_SINGLE_QUOTED = re.compile(r"(?<!\w)'[^']*+'(?!\w)")
_SECOND_MARKER = re.compile(r"[•→↪▸-]\s")
_CONNECTIVE = re.compile(r"\b(?:because|since|so\s++that)\b", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"(?:What|Why|How|When|Where|Which|Who)\b")
COUNT = re.compile(
    r"\d|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|twenty|multiple|several|few|many|some|various|numerous|countless)(?!\S)",
    re.IGNORECASE,
)
_LONGEST_TAIL = 2


def word_cap(family: str, depth: int) -> int | None:
    if depth == 0:
        return 3 if family == CONCEPT else None
    if family in ENUMERATORS:
        return 6 if depth >= 2 else None
    return 4 if family == ATTRIBUTE else 5 if (family, depth) == (BULLET, 1) else None


def text_problems(family: str, depth: int, text: str) -> Iterator[tuple[str, str]]:
    """Each rule that `text` breaks, with its message."""
    if family == EXPLANATION:
        if is_chain(text):
            yield "R9", "this explanation chains several facts with → or ;. Give each fact its own node"
        return
    cap, words = word_cap(family, depth), len(text.split())
    if cap and words > cap:
        yield "R7", f"{words} words, where {cap} are allowed. Keep a short label and move the rest to a ↪ below it"
    if _has_long_tail(_without_literals(text)):
        yield "R9", "3 or more words follow a delimiter or stand in parentheses. Move them to a child node"
    if _SECOND_MARKER.match(text):
        yield "R10", "the text starts with a second marker. Keep one marker and delete the other"
    if link := _CONNECTIVE.search(_SINGLE_QUOTED.sub("…", _DOUBLE_QUOTED.sub("…", text))):
        yield "R12", f"'{' '.join(link[0].lower().split())}' starts a reason. Move the reason to a ↪ below the claim"
    if family == ATTRIBUTE and _QUESTION_WORD.match(text):
        yield "R14", "this attribute asks a question. Name the property instead, such as Purpose or Mechanism"
    if family == CONCEPT and depth == 0 and COUNT.match(text):
        yield "R15", "this concept starts with a count. Name the thing, and let its children show how many"


def is_chain(text: str) -> bool:
    prose = _without_literals(text)
    return prose.count("→") >= 2 or sum(bool(piece.strip()) for piece in prose.split(";")) >= 3


def is_comma_list(text: str) -> bool:
    return PARENTHESES.sub(" ", _DOUBLE_QUOTED.sub(" ", INLINE_CODE.sub(" ", text))).count(",") >= 2


def _without_literals(text: str) -> str:
    return _ENTITY.sub(" ", INLINE_CODE.sub("", text))


def _has_long_tail(text: str) -> bool:
    closed = text.rfind(")") + 1  # looking no further keeps the search linear
    if any(len(aside.split()) > _LONGEST_TAIL for aside in _ASIDE.findall(text, 0, closed)):
        return True
    rest = _ASIDE.sub("", text[:closed]) + text[closed:]
    delimiter = DELIMITER.search(rest)
    return bool(delimiter and len(rest[delimiter.end() :].split()) > _LONGEST_TAIL)
