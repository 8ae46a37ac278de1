"""The gate itself. It trusts nothing in a candidate but which turn and which words are meant."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from goodcall.privacy.redaction import REDACTION, is_entangled, redact
from goodcall.protocol.audit_report import Layer, Origin, Receipt
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import DropCode, Dropped, Rule
from goodcall.style.receipts.claims import overclaim
from goodcall.style.receipts.repeats import Repeats
from goodcall.style.receipts.sentences import CUT, NEGATION, Sentence, clauses_of, quote_around, sentences_of
from goodcall.style.receipts.sources import Sources
from goodcall.turn import Span, Turn

FEWEST_SESSIONS = 2
_HIGH_CONFIDENCE_SESSIONS = 4
_SHORTEST_QUOTE, _LONGEST_QUOTE = 10, 700
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Citation(NamedTuple):
    turn_id: str
    words: str
    start: int = 0  # where in the turn to begin looking for them


@dataclass
class Candidate:
    key: str
    rule: str
    layer: Layer
    origin: Origin
    citations: list[Citation] = field(default_factory=list)  # the most telling first
    dont: str | None = None
    objection: str | None = None  # a check by meaning may refuse a rule, but never pass one


class Refusal(NamedTuple):
    code: DropCode
    reason: str


_NOT_FOUND = Refusal("no_verbatim_quote", "no verbatim quote (not found in your own words)")
_UNDATED = Refusal("no_verbatim_quote", "no verbatim quote (its record has no date)")
_UNFIT = Refusal("no_verbatim_quote", "no verbatim quote (too short to show anything, or too long to cut safely)")
_LOST_NEGATION = Refusal("no_verbatim_quote", "no verbatim quote (a negation was cut off)")
_UNREDACTABLE = Refusal("unredactable", "unredactable secret in a receipt")
_REPEATED = Refusal("repeated_text", "said once (the rest is a replay, a fork or the same long prompt again)")


class Gate:
    def __init__(self, turns: Iterable[IndexedTurn], known_texts: Iterable[str] = ()) -> None:
        self._turns: dict[str, IndexedTurn] = {}
        for item in sorted(turns, key=lambda item: item.turn.ts):
            self._turns.setdefault(item.turn.id, item)
        self._sources = Sources(known_texts)
        self._sentences: dict[str, list[Sentence]] = {}

    def judge(self, candidate: Candidate) -> Rule | Dropped:
        receipts, refusals = self.examine(candidate.citations)
        receipts = best_of_each_session(receipts)
        wording = redact(" ".join(candidate.rule.split()))
        if is_entangled(wording):
            return Dropped(
                "(a rule whose wording holds a secret)", _UNREDACTABLE.reason, "unredactable", candidate.layer
            )
        if len(receipts) < FEWEST_SESSIONS:
            refusal = _why_too_few(receipts, refusals)
            return Dropped(wording, refusal.reason, refusal.code, candidate.layer)
        if excess := candidate.objection or overclaim(wording, [receipt.quote for receipt in receipts]):
            return Dropped(wording, f"claims more than its quotes ({excess})", "overclaim", candidate.layer)
        return Rule(
            key=candidate.key,
            rule=wording,
            layer=candidate.layer,
            confidence="high" if len(receipts) >= _HIGH_CONFIDENCE_SESSIONS else "medium",
            why=_why_passed(receipts),
            receipts=receipts,
            origin=candidate.origin,
            dont=candidate.dont,
        )

    def examine(self, citations: Sequence[Citation]) -> tuple[list[Receipt], list[Refusal]]:
        """A receipt for each turn whose citation holds, in the order given, and why other sessions have none."""
        held: dict[str, Receipt] = {}
        refusals: list[tuple[str | None, Refusal]] = []
        for citation in citations:
            outcome = held.get(citation.turn_id) or self._receipt(citation)
            if isinstance(outcome, Refusal):
                item = self._turns.get(citation.turn_id)
                refusals.append((item.turn.session if item else None, outcome))
            else:
                held[citation.turn_id] = outcome
        repeats = Repeats()
        for turn in sorted((self._turns[id].turn for id in held), key=lambda turn: (turn.ts, turn.id)):
            if repeats.is_repeat(turn, held[turn.id].quote):
                del held[turn.id]
                refusals.append((turn.session, _REPEATED))
        counted = {receipt.session for receipt in held.values()}
        return list(held.values()), [refusal for session, refusal in refusals if session not in counted]

    def _receipt(self, citation: Citation) -> Receipt | Refusal:
        item = self._turns.get(citation.turn_id)
        span = item and _find(item.turn, citation)
        if not item or not span:
            return _NOT_FOUND
        turn = item.turn
        if not _DATE.fullmatch(turn.date):
            return _UNDATED
        if turn.id not in self._sentences:
            self._sentences[turn.id] = sentences_of(turn)
        if _cuts_off_negation(turn.text, self._sentences[turn.id], span):
            return _LOST_NEGATION
        quote = quote_around(turn.text, self._sentences[turn.id], span)
        if source := self._sources.source_of(turn, quote):
            return Refusal("source_rejected", f"source-rejected (its evidence traced to {source})")
        if is_entangled(quote):
            return _UNREDACTABLE
        pieces = REDACTION.sub(CUT, quote).split(CUT)
        if sum(len(piece.strip()) for piece in pieces) < _SHORTEST_QUOTE or len(quote) > _LONGEST_QUOTE:
            return _UNFIT
        project = item.place.repo or os.path.basename(item.place.project or "") or None
        return Receipt(turn.id, turn.session, turn.date, quote, turn.file, turn.line, project)


def best_of_each_session(receipts: Iterable[Receipt]) -> list[Receipt]:
    """The first receipt given for each session, oldest first."""
    best: dict[str, Receipt] = {}
    for receipt in receipts:
        best.setdefault(receipt.session, receipt)
    return sorted(best.values(), key=lambda receipt: (receipt.date, receipt.session))


def _find(turn: Turn, citation: Citation) -> Span | None:
    """Where the cited words lie within the user's own. Only white space may differ."""
    words = citation.words.split()
    if not words or len(citation.words) > 4 * _LONGEST_QUOTE:
        return None
    for start, end in turn.own_spans:
        start = max(start, citation.start)
        if turn.text.startswith(citation.words, start, end):
            return start, start + len(citation.words)
        if match := re.compile(r"\s++".join(map(re.escape, words))).search(turn.text, start, end):
            return match.span()
    return None


def _cuts_off_negation(text: str, sentences: list[Sentence], span: Span) -> bool:
    """Whether the cited words begin just after a "never" in their clause."""
    for (start, end), _ in sentences:
        if start < span[0] < end:
            first = max(first for first, _ in [(0, 0), *clauses_of(text[start:end])] if start + first <= span[0])
            return any(mark.start() < span[0] for mark in NEGATION.finditer(text, start + first, span[1]))
    return False


def _why_too_few(receipts: list[Receipt], refusals: list[Refusal]) -> Refusal:
    if refusals:
        refusal = Counter(refusals).most_common(1)[0][0]
        if receipts and refusal.code == "no_verbatim_quote":
            reason = f"only session {receipts[0].session[:8]} has a receipt; the others have {refusal.reason}"
            return Refusal(refusal.code, reason)
        return refusal
    if not receipts:
        return _NOT_FOUND
    return Refusal("single_session", f"single-session (only session {receipts[0].session[:8]})")


def _why_passed(receipts: list[Receipt]) -> str:
    first, last = receipts[0].date, receipts[-1].date
    when = f"on {first}" if first == last else f"between {first} and {last}"
    return f"You asked for this in {len(receipts)} separate sessions {when}."
