"""Marking where a turn states its decision and its reason, whether or not it can be worded."""

import re
from collections.abc import Iterator
from itertools import islice

import msgspec

from goodcall.turn import Span, Turn

MAX_SENTENCES = 40
_LONGEST_SCAN = 20_000  # characters of each stretch of own words

_SENTENCE = re.compile(
    r"(?:[^\s.!?。！？]|[.!?]++(?=[^\s.!?])(?<!\.\.))(?:[^\n.!?。！？]|(?<=e\.g)\.|(?<=i\.e)\.|\.(?=\w|/)"
    r"|[!?](?=\w))*+[.!?。！？]*"
)
# A line break that only wraps a sentence: it comes before a lower-case word, and after a long line or before a link.
_WRAPPED = re.compile(r"\n(?<=[^\n]{60}\n)(?= {0,4}[a-z])|\n(?= {0,4}(?:unless|except|because|otherwise|if|when|but) )")
_REASON_LINK = re.compile(
    r"\b(?:because|since|given that|otherwise|so that|that way|this way|or else|to avoid|to prevent"
    r"|as (?:it|we|they))\b",
    re.IGNORECASE,
)
_RESULT_LINK = re.compile(r",? \b(?:so|therefore)\b(?= (?:we|i|let|no|do|just|it should|maybe|please))", re.IGNORECASE)
_DECIDING = re.compile(
    r"\b(?:don'?t|do not|never|instead|rather|should(?:n'?t)?|must|let'?s|no need|remove|revert|drop|keep|leave"
    r"|skip|use"
    r"|prefer|can we|could we|won'?t|wouldn'?t|what if|why)\b",
    re.IGNORECASE,
)
_EXPLAINING = re.compile(
    r"\b(?:already|only|never|nobody|no one|not|isn'?t|doesn'?t|can'?t|won'?t|would|will|might|means|too|break"
    r"|fail)s?\b|'d\b",
    re.IGNORECASE,
)


class Spans(msgspec.Struct, frozen=True):
    """Offsets into the turn's text."""

    decision: Span | None = None
    reason: Span | None = None


def sentences(turn: Turn) -> list[Span]:
    """The first sentences of the user's own words."""
    return list(islice(_all_sentences(turn), MAX_SENTENCES))


def _all_sentences(turn: Turn) -> Iterator[Span]:
    for start, end in turn.own_spans:
        text = _WRAPPED.sub(" ", turn.text[start : min(end, start + _LONGEST_SCAN)])
        for match in _SENTENCE.finditer(text):
            yield _trimmed(turn.text, start + match.start(), start + match.end())


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip(" \t\r\n,;"))
    return start, start + len(part.strip(" \t\r\n,;"))


def spans_from_cues(turn: Turn) -> Spans:
    """A best guess from linking words, for a turn that the grammar does not understand."""
    found = [span for span in sentences(turn) if span[1] - span[0] > 5]
    if not found:
        return Spans()
    for index, sentence in enumerate(found):
        if linked := _split_at_link(turn.text, sentence, found[index - 1] if index else None):
            return linked
    decision = max(found, key=lambda span: len(_DECIDING.findall(turn.text, *span)))
    comma = turn.text.find(", ", decision[0] + 12, decision[1])
    if (
        comma > 0
        and _EXPLAINING.search(turn.text, comma, decision[1])
        and _DECIDING.search(turn.text, decision[0], comma)
    ):
        return Spans((decision[0], comma), _trimmed(turn.text, comma, decision[1]))
    reasons = [span for span in found if span != decision and _EXPLAINING.search(turn.text, *span)]
    return Spans(decision, min(reasons, key=lambda span: abs(span[0] - decision[0]), default=None))


def _split_at_link(text: str, sentence: Span, previous: Span | None) -> Spans | None:
    start, end = sentence
    if link := _REASON_LINK.search(text, start, end):
        if link.start() - start > 8:
            return Spans(_trimmed(text, start, link.start()), (link.start(), end))
        comma = text.find(", ", link.end(), end)
        if comma > 0 and link[0].lower() in ("because", "since", "given that"):
            return Spans(_trimmed(text, comma, end), (link.start(), comma))
        if previous:
            return Spans(previous, sentence)
    if (link := _RESULT_LINK.search(text, start, end)) and link.start() - start > 12:
        return Spans(_trimmed(text, link.end(), end), _trimmed(text, start, link.start()))
    return None
