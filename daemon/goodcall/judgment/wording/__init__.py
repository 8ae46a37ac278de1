"""The built-in writer: it words a capture only when it understands the clauses that it reports."""

from goodcall.judgment.gates import gate_wording
from goodcall.judgment.moment import Category, Wording
from goodcall.judgment.wording.spans import Spans, spans_from_cues
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.vocabulary.inflection import gerund
from goodcall.turn import Turn

__all__ = ["Spans", "mark_spans", "write_entry"]


def write_entry(turn: Turn, category: Category, context: LeakContext) -> Wording | None:
    """The gated prose of the turn's entry, or None if it cannot be worded faithfully."""
    spans = mark_spans(turn)
    if not spans.decision or not spans.reason:
        return None
    decision, reason = (turn.text[slice(*span)].rstrip(".").split() for span in (spans.decision, spans.reason))
    if len(decision) < 2 or decision[0].lower() != "don't":
        return None
    summary = " ".join(["Rejected", gerund(decision[1]), *decision[2:]])
    recast = [{"is": "was", "isn't": "was not", "are": "were"}.get(word, word) for word in reason if word != "because"]
    why = " ".join(word for word in recast if not context.is_name(word.lower()))
    return gate_wording(Wording(summary, why[:1].upper() + why[1:]), context).wording


def mark_spans(turn: Turn) -> Spans:
    """Where the turn states its decision and its reason."""
    return spans_from_cues(turn)
