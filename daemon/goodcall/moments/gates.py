"""The checks that every entry passes on its way to the main store, whoever worded it."""

import re
from dataclasses import dataclass

from goodcall.moments.judgment import Wording
from goodcall.privacy.leaks import Leak, LeakContext, find_leak
from goodcall.privacy.vocabulary import word_list
from goodcall.privacy.vocabulary.inflection import stems
from goodcall.turn import Span, Turn

FIELD_LIMITS = {"summary": 200, "why_it_was_good": 400, "user_signal": 400, "agent_context": 400}
_SHORTEST_EVIDENCE = 12  # characters
_FEWEST_EVIDENCE_WORDS = 3

# A field made of these words and function words alone says nothing about this decision.
_STOCK_WORDS = frozenset(
    """
    agent approach assistant avoid bad better best bug call case catch change choice choose code concern context
    correct correction course cut decide decision design direction discipline domain edge effort ensure error
    excellent feedback find fix give good great guidance help helpful identify idea important improve improvement
    insight issue judgment judgement keep knowledge lead make miss mistake n outcome overall plan point possible
    potential prevent proactive problem project proposal propose provide push back quality raise reason redirect
    reduce reject result right save scope sense share show smart solution sound spot steer suggest suggestion supply
    task tbd thing time track unknown useful user valuable way well work worse wrong s
    """.split()  # noqa: SIM905
)
_SAME_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True)
class Gated:
    wording: Wording | None  # None when the summary or the reason was refused
    refusals: dict[str, Leak]  # by field name


def gate_wording(wording: Wording, context: LeakContext) -> Gated:
    """`wording` without the fields that may not be shared."""
    kept: dict[str, str] = {}
    refusals: dict[str, Leak] = {}
    for name, limit in FIELD_LIMITS.items():
        text = re.sub(r"[ \t\r\n]+", " ", getattr(wording, name) or "").strip()
        if not text and name not in ("summary", "why_it_was_good"):
            continue
        if refusal := _refusal(text, limit, context):
            refusals[name] = refusal
        else:
            kept[name] = text
    is_whole = "summary" in kept and "why_it_was_good" in kept
    return Gated(Wording(**kept) if is_whole else None, refusals)


def _refusal(text: str, limit: int, context: LeakContext) -> Leak | None:
    if len(text) > limit:
        return Leak("too_long", str(limit))
    words = re.findall(r"\w+", text.lower())
    if not words:
        return Leak("empty", "")
    if leak := find_leak(text, context):
        return leak
    if all(word in word_list("function_words") or not _STOCK_WORDS.isdisjoint(stems(word)) for word in words):
        return Leak("filler", text)
    return None


def locate_evidence(evidence: str, turn: Turn) -> Span | None:
    """Where the user's own words hold `evidence`. White space and the style of quotation marks may differ."""
    wanted = evidence.translate(_SAME_MARKS).split()
    needle = "".join(wanted)
    is_spaced = needle.isascii()
    if len(needle) < (_SHORTEST_EVIDENCE if is_spaced else 8) or (is_spaced and len(wanted) < _FEWEST_EVIDENCE_WORDS):
        return None
    for start, end in turn.own_spans:
        chunks = list(re.finditer(r"\S+", turn.text[start:end].translate(_SAME_MARKS)))
        found = " ".join(chunk[0] for chunk in chunks).find(" ".join(wanted))
        if found >= 0:
            last = found + len(" ".join(wanted)) - 1
            return start + _offset(chunks, found), start + _offset(chunks, last) + 1
    return None


def _offset(chunks: list[re.Match[str]], position: int) -> int:
    """Where a position in the chunks, joined by single spaces, lies in the text that they came from."""
    for chunk in chunks:
        if position < len(chunk[0]):
            break
        position -= len(chunk[0]) + 1
    return chunk.start() + position
