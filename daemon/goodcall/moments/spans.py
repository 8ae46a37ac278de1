"""Marking where a turn states its decision and its reason, whether or not it can be worded."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

import msgspec

from goodcall.text import sentence_spans
from goodcall.turn import Span, Turn

MAX_SENTENCES = 40
_LONGEST_SCAN = 20_000  # characters of each stretch of own words

# A line break that only wraps a sentence: it comes before a lower-case word, and after a long line or before a link.
_WRAPPED = re.compile(r"\n(?<=[^\n]{60}\n)(?= {0,4}[a-z])|\n(?= {0,4}(?:unless|except|because|otherwise|if|when|but) )")
_LONGEST_CLAUSE = 600  # characters that are weighed
_BREAK = re.compile(
    r",? (?=(?:because|since|given|otherwise|so|but|(?:that|this) way|to avoid|to prevent|as (?:it|we|they))\b)"
    r"|(?:[,;:]| -|(?<!\.)\.\.++) "
    r"(?=(?:i|we|you|it|its|they|this|that|there|the|those|these|can|could|let'?s|nobody|no)\b)",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"(?i)(?:but |so |and )?(?:if|when|once)\b[^,]*$")
_LEADS_IN = re.compile(r"(?i)(?:(?:so(?! that)|but|and|also|because|since|given(?: that)?|ok|no|yeah|yes),? )*")
DECIDING = re.compile(
    r"\b(?:don'?t|do not|never|instead|rather|should(?:n'?t)?|must|let'?s|no need|remove|revert|drop|keep|leave"
    r"|skip|use|prefer|can we|could we|won'?t|wouldn'?t|what if|why)\b",
    re.IGNORECASE,
)
# Signs that a clause is the reason, and the weight of each.
_SIGNS = tuple(
    (re.compile(sign, re.IGNORECASE), weight)
    for sign, weight in (
        (r"^(?:because|since|given|otherwise|so that|(?:so )?(?:that|this) way|to avoid|to prevent|as )", 4),
        (r"^but\b", 1),
        (r"\b(?:already|only|anyway|anymore|yet|still|never|nobody|always|same|twice)\b", 1),
        (r"\b(?:not|no|cannot)\b|n'?t\b", 1),
        (r"\b(?:would|will|might|won'?t|means)\b|'d\b", 1),
        (r"\b(?:too|break|fail|slow|risk|expensive|confus|wrong|stale|lost|leak|miss|redundant|duplicat|fragile)", 1),
        (r"\b(?:is|are|has|have|does|it's|that's|there's|seems?|isn'?t|doesn'?t|aren'?t)\b", 1),
        (r"\b(?:if|when)\b", 1),
        (r"^(?:\S+ ){5}", 1),
        (r"\b(?:(?:can|could) you|please|let'?s|here is|here's|do you think|take a look|i (?:want|wonder))\b", -2),
        (r"\b(?:(?:can|could|should) we|we should|need to)\b", -1),
        (r"^(?:\W*)(?:add|make|check|run|update|commit|fix|look|review|create|use|remove|keep|do not|don'?t)\b", -2),
    )
)
_LEAST_WEIGHT = 2
_OPENS_WITH_REASON = re.compile(
    r"(?i)\W{0,5}(?:because|bc|cuz|otherwise|the reason (?:is|being)|that way|it['’]s because)\b,? \S++ \S++ \S"
)


class Spans(msgspec.Struct, frozen=True):
    """Offsets into the turn's text."""

    decision: Span | None = None
    reason: Span | None = None


def own_sentences(turn: Turn) -> list[Span]:
    """The first sentences of the user's own words."""
    return list(islice(_all_sentences(turn), MAX_SENTENCES))


def _all_sentences(turn: Turn) -> Iterator[Span]:
    for start, end in turn.own_spans:
        text = _WRAPPED.sub(" ", turn.text[start : min(end, start + _LONGEST_SCAN)])
        for first, last in sentence_spans(text, 0, len(text)):
            yield start + first, start + last


def mark_spans(turn: Turn) -> Spans:
    """The clauses that best state the decision and the reason, guessed from their words."""
    found = [clause for sentence in own_sentences(turn) for clause in clauses(turn.text, sentence)]
    if not found:
        return Spans()
    said = {span: turn.text[span[0] : min(span[1], span[0] + _LONGEST_CLAUSE)] for span in found}
    weights = {span: reason_weight(said[span]) for span in found}
    for before, after in pairwise(found):
        weights[before] += 2 * bool(said[after].lower().startswith("so ") and DECIDING.search(said[after]))
    reason = max(found, key=weights.__getitem__)
    if weights[reason] < _LEAST_WEIGHT:
        return Spans(_without_link(turn.text, max(found, key=lambda span: len(DECIDING.findall(said[span])))))
    nearest_first = sorted((span for span in found if span != reason), key=lambda span: abs(span[0] - reason[0]))
    decision = max(nearest_first, key=lambda span: bool(DECIDING.search(said[span])), default=reason)
    return Spans(_without_link(turn.text, decision), _without_link(turn.text, reason))


def gives_a_reason(turn: Turn) -> bool:
    """Whether the turn opens by explaining the one before it."""
    return bool(_OPENS_WITH_REASON.match(turn.own_words))


def reason_weight(clause: str) -> int:
    """How much a clause reads like a reason. It is negative for an errand."""
    return sum(weight for sign, weight in _SIGNS if sign.search(clause))


def clauses(text: str, sentence: Span) -> Iterator[Span]:
    """The sentence, cut before each word that links a reason and at each comma that joins two statements."""
    start, end = sentence
    for link in islice(_BREAK.finditer(text, start, end), MAX_SENTENCES):
        before = text[start : link.start()][:_LONGEST_CLAUSE]
        if len(before.split()) > 2 and not _SUPPOSES.match(before):  # a condition stays with what it governs
            yield start, link.start()
            start = link.end()
    if end - start > 5:
        yield start, end


def _without_link(text: str, span: Span) -> Span:
    link = _LEADS_IN.match(text, *span)
    return (link.end(), span[1]) if link and link.end() < span[1] else span
