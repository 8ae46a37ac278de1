"""Where a quote may be cut: the sentences of a turn's own words, and their clauses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from goodcall.text import sentence_spans, trimmed
from goodcall.turn import Span, Turn

CUT = "[…]"
_LONGEST_WHOLE = 260

NEGATION = re.compile(
    r"(?i)\b(?:never|not|no|nor|neither|none|nothing|cannot|without|avoid\w{0,3}|stop|skip|refrain|forbidden"
    r"|instead of|rather than|(?:do|does|did|ca|wo|should|would|must|need|is|are|was|have|has)n['’]?t"
    r"|nicht|kein\w{0,2}|nie|niemals|nunca|jamais|pas|não|не|никогда)\b|[不别別勿禁]"
)
CONDITION = re.compile(
    r"(?i)\b(?:if|unless|when|whenever|until|only|except|before|after|once|provided|as long as|in case|but)\b"
)
_BULLET = re.compile(r"\s*+(?:(?:[-*•]|\d{1,2}[.)]|[a-z]\))\s++)?")
_CLAUSE_END = re.compile(r"[,;:](?=\s)|[，；]| [-–—+]{1,2} |—|(?= (?:and then|and|then|but|so|also|because) )", re.I)


class Sentence(NamedTuple):
    span: Span
    lead: Span | None = None  # the head of its list, if that holds a negation or a condition: "Do not:"


def sentences_of(turn: Turn) -> list[Sentence]:
    return [sentence for start, end in turn.own_spans for sentence in _with_leads(turn.text, start, end)]


def clauses_of(text: str) -> list[Span]:
    """The clauses of one sentence."""
    spans, start = [], 0
    for mark in _CLAUSE_END.finditer(text):
        spans.append(trimmed(text, start, mark.start()))
        start = mark.end()
    return [span for span in (*spans, trimmed(text, start, len(text))) if span[0] < span[1]]


def quote_around(text: str, sentences: list[Sentence], span: Span) -> str:
    """The whole sentences that `span` touches. A long one is cut, but keeps every negation and condition."""
    touched = [sentence for sentence in sentences if sentence.span[0] < span[1] and span[0] < sentence.span[1]]
    if not touched:
        return ""
    start, end = touched[0].span[0], touched[-1].span[1]
    parts = [touched[0].lead] if touched[0].lead else []
    if end - start <= _LONGEST_WHOLE:
        parts.append((start, end))
    else:
        parts += _needed_clauses(text, (start, end), span)
    return f" {CUT} ".join(" ".join(text[first:last].split()) for first, last in parts)


def _needed_clauses(text: str, whole: Span, wanted: Span) -> list[Span]:
    clauses = [(whole[0] + start, whole[0] + end) for start, end in clauses_of(text[whole[0] : whole[1]])]
    kept: list[Span] = []
    joined = governed = False
    for start, end in clauses:
        qualifies = bool(NEGATION.search(text, start, end) or CONDITION.search(text, start, end))
        # What stands between a "never" and the wanted words may be a list under it, so it stays.
        governed = (governed or qualifies) and start < wanted[1]
        keep = qualifies or governed or (start < wanted[1] and wanted[0] < end)
        if keep:
            kept.append((kept.pop()[0] if joined else start, end))
        joined = keep
    return kept


def _with_leads(text: str, start: int, end: int) -> Iterator[Sentence]:
    lead: Span | None = None
    in_item = False
    previous_end = start
    for first, last in sentence_spans(text, start, end):
        marker = _BULLET.match(text, first, last)
        words_start = marker.end() if marker else first
        gap = text[previous_end:first]
        bulleted = words_start > first
        if "\n" in gap and not bulleted and (in_item or gap.count("\n") > 1):
            lead = None
        in_item = bulleted or (in_item and "\n" not in gap)
        previous_end = last
        if words_start < last:
            yield Sentence((words_start, last), lead)
        if text[first:last].rstrip("*").endswith(":") or text[first] == "#":
            qualifies = NEGATION.search(text, first, last) or CONDITION.search(text, first, last)
            lead = (words_start, last) if qualifies else None
