"""Short labels for long text, made only of the text's own words."""

import re
from collections.abc import Iterator

from goodcall.outline.text_rules import DELIMITER, INLINE_CODE, PARENTHESES

CONNECTIVE = re.compile(r"\b(?:because|since|so that|given that|as a result|which means)\b", re.IGNORECASE)
HEDGE = re.compile(
    r"\b(?:may|might|could|maybe|perhaps|possibl[ey]|probabl[ey]|(?:un)?likely|apparently|presumably|seem(?:s|ed)?"
    r"|appear(?:s|ed)? to|suggest(?:s|ed)?|suspect(?:ed)?|think|believe|guess|roughly|approximately|unclear|unsure"
    r"|uncertain|unverified|untested|unconfirmed|correlat\w{1,4}|associated|potentially|sometimes|usually|should)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"(?:`[^`]{1,200}+`|\S)++")
_FILLER = re.compile(
    r"(?:(?:the|an?|i|i've|we|we've|also|so|and|but|now|then|ok|okay|well|just),? ){1,3}", re.IGNORECASE
)
_PREDICATE = re.compile(
    r"(?:is|are|was|were|has|have|had|will|would|can|could|may|might|should|must|does|do|did)(?:n['’]t|not)?"
    r"|now|still|already|only|never|always|probably|likely|seems?|appears?|can['’]t|won['’]t"
)
_LOOSE_END = re.compile(
    r"an?|the|to|of|in|on|at|by|as|for|with|from|into|and|or|but|so|if|that|which|when|is|are|was|were|be|its?|this|we|i"
    r"|my|our|your|their|than|via|also|both|not|will|would|can|could|should|\W++",
    re.IGNORECASE,
)
_NO_SUBJECT = re.compile(r"\b(?:it|this|that|these|those|there|they|you|we|i|no|not|none|what|why|how|if|when)\b", re.I)
_LOOKED_AT = 400


def masked(text: str) -> str:
    """`text` with its inline code blanked, at the same length."""
    return INLINE_CODE.sub(lambda code: "x" * len(code[0]), text)


def capitalized(text: str) -> str:
    """Only an ordinary first word is changed, never a name such as iOS or read_file."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]++(?:-[a-z]++)?[ …]", text) else text


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Ways to cut `text` into a head and a tail that explains it. A relation's own words stay in the tail."""
    plain = masked(text[:_LOOKED_AT])
    outer = PARENTHESES.sub(lambda aside: "x" * len(aside[0]), plain)
    cuts = [(link.start(), link.start()) for link in CONNECTIVE.finditer(outer)]
    for mark in DELIMITER.finditer(outer):
        if outer[mark.end() : mark.end() + 1] == " ":
            cuts.append((mark.start(), mark.start() if mark[0] == "→" else mark.end()))
    cuts += [(stop.start(), stop.end()) for stop in re.finditer(r"(?<=[\w)]{3})\. (?=[A-Z])", outer)]
    if text.endswith(")"):
        cuts += [(aside.start(), aside.start()) for aside in PARENTHESES.finditer(plain) if aside.end() == len(text)]
    for end, start in sorted(cuts)[:1]:
        head, tail = text[:end].rstrip(" ,"), text[start:].strip()
        if head and tail and head.count('"') % 2 == 0 and head.count("(") == head.count(")"):
            yield head, tail


def openings(text: str, most_words: int) -> Iterator[str]:
    """Labels for `text`, best first: its subject, then ever fewer of its first words, marked as cut short."""
    text = text[:_LOOKED_AT]
    filler = _FILLER.match(text)
    words = _WORD.findall(text[filler.end() if filler else 0 :])[: most_words + 1]
    verb = next((index for index, word in enumerate(words) if _PREDICATE.fullmatch(word)), 0)
    subject = " ".join(words[:verb])
    is_telling = " " in subject or not subject.isalpha() or subject[:1].isupper()
    if (
        subject
        and is_telling
        and not _NO_SUBJECT.search(subject)
        and _is_whole(subject)
        and not re.search(r"[,.]( |$)", subject)
    ):
        yield subject
    pause = next((index for index, word in enumerate(words[1:], 2) if word[-1] in ",:;.?!"), most_words)
    for count in range(min(most_words, len(words), pause), 0, -1):
        label = " ".join(words[:count]).rstrip(",:;.?!…")
        if label and not _LOOSE_END.fullmatch(words[count - 1]) and _is_whole(label):
            yield label + "…"


def _is_whole(label: str) -> bool:
    return label.count("`") % 2 == label.count('"') % 2 == 0 and label.count("(") == label.count(")")
