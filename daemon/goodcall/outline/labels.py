"""Short labels for long text, made only of the text's own words."""

import re
from collections.abc import Iterator

from goodcall.outline.text_rules import COUNT, DELIMITER, INLINE_CODE, PARENTHESES

UNTITLED = "Note"
"""The label of last resort."""

CONNECTIVE = re.compile(r"\b(?:because|since|so that|given that|as a result|which means)\b", re.IGNORECASE)
HEDGE = re.compile(
    r"\b(?:may|might|could|maybe|perhaps|possibl[ey]|probabl[ey]|(?:un)?likely|apparently|presumably|seem(?:s|ed)?"
    r"|appear(?:s|ed)? to|suggest(?:s|ed)?|suspect(?:ed)?|think|believe|guess|roughly|approximately|unclear|unsure"
    r"|uncertain|unverified|untested|unconfirmed|correlat\w{1,4}|associated|potentially|sometimes|usually|should)\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"(?>`[^`]{1,200}+`|\S)++")
_FILLER = re.compile(
    r"(?:(?:the|an?|i|i've|we|we've|also|so|and|but|now|then|ok|okay|well|just),? ){1,3}", re.IGNORECASE
)
_PREDICATE = re.compile(
    r"(?:is|are|was|were|has|have|had|will|would|can|could|may|might|should|must|does|do|did)(?:n['’]t|not)?"
    r"|now|still|already|only|never|always|probably|likely|seems?|appears?|can['’]t|won['’]t"
)
_LOOSE_END = re.compile(
    r"an?|the|to|of|in|on|at|by|as|for|with|from|into|and|or|but|so|if|that|which|when|is|are|was|were|be|its?|this|we|i"
    r"|my|our|your|their|than|via|also|both|not|will|would|can|could|should"
    r"|about|after|before|between|over|under|until|without|less|more|most|very|each|every|some|any|has|have|had|\W++",
    re.IGNORECASE,
)
_NO_SUBJECT = re.compile(r"\b(?:it|this|that|these|those|there|they|you|we|i|no|not|none|what|why|how|if|when)\b", re.I)
_STARTS_PHRASE = re.compile(
    r"to|in|on|at|for|with|from|into|via|using|under|after|before|across|and|but|that|which|[-–—]|\(.*"
)
_QUALIFIER = re.compile(
    r"(?i)\b(?:no|not|never|none|nothing|without|but|if|unless|until|when|only|except|would)\b|n['’]t\b|\?"
)
_QUESTION_OPENING = re.compile(r"(?:What|Which|Who)(?:['’]s| is| are| was| were)? (?:(?:I|we|you|it|the) )?")
_ASKS_FOR = {"Why": "Reason", "How": "Mechanism", "When": "Timing", "Where": "Location"}
_LOOKED_AT = 400


def masked(text: str) -> str:
    """`text` with its inline code blanked, at the same length."""
    return INLINE_CODE.sub(lambda code: "x" * len(code[0]), text)


def capitalized(text: str) -> str:
    """Capitalizes an ordinary first word, but never a name such as iOS or read_file."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]++(?:-[a-z]++)?(?:[ …]|$)", text) else text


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
        if head and tail and _is_whole(head) and not _ends_in_a_quotation(head):
            yield head, tail


def openings(text: str, most_words: int) -> Iterator[str]:
    """Labels for `text`, best first: its subject, its first phrase, then its first words, marked as cut short."""
    text = text[:_LOOKED_AT]
    filler = _FILLER.match(text)
    words = _WORD.findall(text[filler.end() if filler else 0 :])
    yield from _subject(words[: most_words + 1])
    pause = next((index for index, word in enumerate(words[1:], 2) if word[-1] in ",:;.?!"), most_words)
    labels = {
        count: label
        for count in range(min(most_words, len(words), pause), 0, -1)
        if (label := " ".join(words[:count]).rstrip(",:;.?!…"))
        and not _LOOSE_END.fullmatch(words[count - 1])
        and _is_whole(label)
    }
    # Without its ellipsis a label reads as a claim, which a qualifier further on could make untrue.
    mark = "…" if HEDGE.search(text) or _QUALIFIER.search(text) else ""
    phrases = (label for count, label in labels.items() if _ends_phrase(words, count))
    yield from (label + ("…" if _ends_in_a_quotation(label) else mark) for label in phrases)
    yield from (label + "…" for label in labels.values())


def without_count(text: str) -> str:
    """Drops a leading count, which a concept may not have: "Two options" gives just the noun."""
    first, _, rest = text.partition(" ")
    is_count = first.isdigit() or (first.isalpha() and COUNT.fullmatch(first))
    return rest if is_count and rest[:1].isalpha() and not _LOOSE_END.fullmatch(rest.partition(" ")[0]) else text


def property_names(heading: str) -> Iterator[str]:
    """Labels for a heading that asks a question, which an attribute may not do: "What is next" gives "Next"."""
    if opening := _QUESTION_OPENING.match(heading):
        yield from map(capitalized, openings(heading[opening.end() :], 4))
    elif name := _ASKS_FOR.get(heading.partition(" ")[0].rstrip("?")):
        yield name


def _subject(words: list[str]) -> Iterator[str]:
    verb = next((index for index, word in enumerate(words) if _PREDICATE.fullmatch(word)), 0)
    subject = " ".join(words[:verb])
    is_telling = " " in subject or not subject.isalpha() or subject[:1].isupper()
    is_one_phrase = _is_whole(subject) and not _ends_in_a_quotation(subject) and not re.search(r"[,.]( |$)", subject)
    if subject and is_telling and is_one_phrase and not _NO_SUBJECT.search(subject):
        yield subject


def _ends_phrase(words: list[str], count: int) -> bool:
    if count == len(words):
        return True
    return count > 1 and (words[count - 1][-1] in ",:;." or bool(_STARTS_PHRASE.fullmatch(words[count])))


def _ends_in_a_quotation(label: str) -> bool:
    return label.count("“") > label.count("”")


def _is_whole(label: str) -> bool:
    return label.count("`") % 2 == label.count('"') % 2 == 0 and label.count("(") == label.count(")")
