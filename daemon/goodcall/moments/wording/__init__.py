"""The built-in writer. It words a capture only when it is sure of the grammar of the clauses that it reports.

reading -> pairing -> saying -> the gates
"""

from goodcall.moments.judgment import Wording
from goodcall.moments.wording.pairing import find_pairs
from goodcall.moments.wording.reading.discourse import read_clauses
from goodcall.moments.wording.saying.composing import compose
from goodcall.moments.wording.saying.telling import UnsayableError
from goodcall.moments.wording.spans import Spans, mark_spans
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Turn

__all__ = ["Spans", "mark_spans", "write_entry"]

_MOST_PAIRS = 8
_SHORT_TURN = 55  # words


def write_entry(turn: Turn, context: LeakContext) -> Wording | None:
    """The gated prose of the turn's entry, or None if it cannot be worded faithfully."""
    is_long = len(turn.own_words.split(maxsplit=_SHORT_TURN)) > _SHORT_TURN
    for pair in find_pairs(read_clauses(turn, context), is_long=is_long)[:_MOST_PAIRS]:
        try:
            return compose(pair, context)
        except UnsayableError:
            continue
    return None
