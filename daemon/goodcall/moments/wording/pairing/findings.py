"""The cause or the harm of a defect, a doubt or a fact that the user brings with no order attached."""

from collections.abc import Iterator

from goodcall.moments.wording.pairing.surroundings import FEW_CLAUSES, TELLING, Pair, Surroundings, fact, is_praise
from goodcall.moments.wording.reading.discourse import Clause
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.word_classes import CONDITIONS


def reasons_for_finding(around: Surroundings) -> Iterator[Pair]:
    clause, move, after = around.clause, around.move, around.near(1)
    first = fact(around.near(-1))
    has_own_result = after and after.link == "so" and first and not first.node.child("advcl")
    is_second_half = clause.link == "and" and not clause.opens and not has_own_result
    if around.is_dependent or is_second_half or move.node.doer == "i" or move.node.lemma == "want":
        return
    if around.at >= FEW_CLAUSES and not (after and after.link == "because"):
        return  # so late in a turn, a bare fact is seldom the point
    if after and after.link != "paragraph" and fact(after) and not after.is_asked:
        yield from _following(around, after)
    if fact(clause) and (move.topic or _stands_by_itself(around)):
        yield Pair(move, move, "remark", (clause.span, clause.span), 3 if move.topic else 1, opens_turn=around.at == 0)


def _stands_by_itself(around: Surroundings) -> bool:
    move, after = around.move, around.near(1)
    if around.at or len(around.clauses) > 2 or around.clause.is_asked or not move.plain:
        return False
    said = move.node.without(move.node.subject)
    return not after or (after.link != "but" and (said.is_troubling or said.is_negated))


def _following(around: Surroundings, after: Clause) -> Iterator[Pair]:
    move, is_loose, is_close = around.move, after.link in ("pause", "sentence"), not after.opens
    is_telling = around.next_weight + around.brevity >= TELLING
    if move.kind == "case":
        if not move.node.child("advcl") and (is_loose or after.link == "then"):
            yield around.pair(1, "case", 2.4)
    elif move.force == "asked":
        if move.node.doer != "there" and is_loose and is_telling:
            yield around.pair(1, "ground", 2)
    elif after.link == "so" and (is_close or is_telling or around.brevity):
        yield around.pair(1, "result", 2.5)
    elif after.link == "because" and not around.next_belongs_further_on:
        yield around.pair(1, "ground", 2.5)
    elif after.link == "but" and is_close and is_telling and not is_praise(move):
        yield around.pair(1, "contrast", 1.5)
    elif is_loose and not around.next_is_conceded and _is_borne_out(around, after):
        yield around.pair(1, "ground", 1.4)


def _is_borne_out(around: Surroundings, after: Clause) -> bool:
    """Whether a fact that follows a finding, with no link, tells its cause or its harm."""
    move = around.move
    if after.move and after.move.node.doer in ("this", "that") and "would" in after.move.node.auxiliaries:
        return True
    is_understood = around.brevity and all(clause.move for clause in around.clauses)
    if not is_understood or move.node.lemma in ("seem", "sound") or is_praise(move):
        return False
    signs = not after.opens, move.force == "tentative", move.node.is_troubling, around.next_weight > TELLING
    return any(signs) and around.next_weight + sum(signs) + around.brevity > TELLING


def cases(around: Surroundings) -> Iterator[Pair]:
    """A condition that the user thought of, and what would go wrong or should be done under it."""
    move = around.move
    whole = move.plain or move.node
    conditions = [part for part in whole.every("advcl") if part.words[0] in CONDITIONS and part.subject]
    if len(conditions) != 1 or around.is_dependent or (move.is_directive and not move.plain):
        return
    condition, outcome = conditions[0], whole.without(conditions[0])
    if outcome.subject and outcome.doer != "i" and (move.kind == "case" or _is_at_stake(around, outcome)):
        case = Move("case", condition.without(condition.in_order()[0]))
        said = Move("case" if move.kind == "case" else "claim", outcome, "firm" if move.is_directive else move.force)
        spans, rank = (condition.span, outcome.span), 2.2 - around.at / 100
        yield Pair(case, said, "case", spans, rank, opens_turn=around.at == 0, is_stated=True)


def _is_at_stake(around: Surroundings, outcome: Node) -> bool:
    move = around.move
    if move.force == "asked" or outcome.having("only"):
        return False
    is_bad = outcome.is_troubling or (outcome.is_negated and move.kind != "spare" and outcome.lemma != "need")
    is_whole_turn = move.force == "firm" and len(around.clauses) == 1
    is_leading_question = not move.plain and len(around.clauses) <= 2
    return is_bad or (move.kind == "claim" and (is_whole_turn or is_leading_question))
