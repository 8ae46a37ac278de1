"""The built-in writer. It words a capture only when its grammar understands the clauses that it reports.

tokens -> noun, verb and clause grammar -> moves -> discourse -> pairing -> pronouns -> summaries and reasons
-> finish and recasting -> the gates
"""

from collections.abc import Callable, Iterable
from functools import partial

from goodcall.judgment.gates import gate_wording
from goodcall.judgment.moment import Category, Wording
from goodcall.judgment.wording.discourse import read_moves
from goodcall.judgment.wording.finish import (
    adds_to_remark,
    is_specific_reason,
    is_specific_summary,
    owning_up_to_gaps,
    texts,
)
from goodcall.judgment.wording.pairing import Pair, find_pairs
from goodcall.judgment.wording.phrases import Phrase
from goodcall.judgment.wording.pronouns import resolved
from goodcall.judgment.wording.reasons import reasons
from goodcall.judgment.wording.spans import Spans, spans_from_cues
from goodcall.judgment.wording.summaries import summaries
from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.turn import Turn

__all__ = ["Spans", "mark_spans", "write_entry"]

_MOST_PAIRS = 12


def write_entry(turn: Turn, category: Category, context: LeakContext) -> Wording | None:
    """The gated prose of the turn's entry, or None if it cannot be worded faithfully."""
    pairs = filter(None, map(resolved, _pairs(turn, context)))
    return next(filter(None, (_worded(pair, category, context) for pair in pairs)), None)


def _pairs(turn: Turn, context: LeakContext) -> list[Pair]:
    return find_pairs(read_moves(turn, context), spans_from_cues(turn).reason)[:_MOST_PAIRS]


def _worded(pair: Pair, category: Category, context: LeakContext) -> Wording | None:
    summary = _first_shareable(texts(map(owning_up_to_gaps, summaries(pair, category)), is_specific_summary), context)
    if not summary:
        return None
    phrases = (owning_up_to_gaps(phrase, even_products=False) for phrase in reasons(pair))
    is_specific: Callable[[Phrase], bool] = partial(is_specific_reason, after_object=bool(pair.decision.directive))
    if pair.tie == "remark":
        is_specific = adds_to_remark
    reason = _first_shareable(texts(phrases, is_specific), context)
    return gate_wording(Wording(summary, reason), context).wording if reason else None


def _first_shareable(candidates: Iterable[str], context: LeakContext) -> str | None:
    return next((text for text in candidates if not find_leak(text, context)), None)


def mark_spans(turn: Turn) -> Spans:
    """Where the turn states its decision and its reason."""
    pairs = _pairs(turn, LeakContext(anonymized=False))
    pair = next((pair for pair in pairs if pair.decision != pair.reason), None)
    if not pair:
        return spans_from_cues(turn)
    return Spans(pair.decision.span, (pair.reason.span[0], (pair.sequel or pair.reason).span[1]))
