"""Finding the decision in a turn, and the clause that gives its reason."""

from goodcall.moments.wording.pairing.decisions import reasons_for_decision
from goodcall.moments.wording.pairing.findings import cases, reasons_for_finding
from goodcall.moments.wording.pairing.pointers import resolved
from goodcall.moments.wording.pairing.surroundings import Pair, Surroundings
from goodcall.moments.wording.reading.discourse import Clause
from goodcall.moments.wording.word_classes import words

# Steps of the conversation, not decisions about the work.
_CHORES = words(
    """
    commit push review check look tell explain summarize spawn confirm investigate analyze read see think let give
    help ask continue proceed go research dig figure find discuss brainstorm understand show describe list try say
    know imagine note talk wait start hang consider
    """
)
_SURE = 0.8


def find_pairs(clauses: list[Clause], *, is_long: bool) -> list[Pair]:
    """Every reading that the links between the clauses bear out, the likeliest first."""
    found: list[Pair] = []
    for at, clause in enumerate(clauses):
        move = clause.move
        if move and not (move.kind == "act" and move.node.lemma in _CHORES and not move.refuses):
            around = Surroundings(clauses, at, move)
            found += reasons_for_decision(around) if move.is_directive else reasons_for_finding(around)
            found += cases(around)
    trusted = (pair for pair in found if not is_long or _is_beyond_doubt(pair))
    return [resolved(pair) for pair in sorted(trusted, key=lambda pair: -pair.rank)]


def _is_beyond_doubt(pair: Pair) -> bool:
    """A long turn offers so many readings that a wrong one would often get through."""
    sureness = min(word.sureness for move in (pair.decision, pair.reason) for word in move.node.walk())
    return pair.is_stated and (pair.opens_turn or (pair.tie != "benefit" and sureness >= _SURE))
