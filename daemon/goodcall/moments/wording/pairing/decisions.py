"""The reasons for a clause that asks for something, refuses it or doubts the need for it."""

from collections.abc import Iterator

from goodcall.moments.wording.pairing.surroundings import (
    FEW_CLAUSES,
    TELLING,
    Pair,
    Surroundings,
    fact,
    ground,
    is_praise,
    weight,
)
from goodcall.moments.wording.reading.discourse import Clause
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.word_classes import POINTERS, words

# After "to", other verbs more often tell what a thing is for than why it was chosen.
_AIMS = words("avoid prevent ensure keep save reduce make allow protect minimize stop speed simplify improve guarantee")
_SURE_OF_AIM = 0.9


def reasons_for_decision(around: Surroundings) -> Iterator[Pair]:
    after, plain = around.near(1), around.move.plain
    is_weighed = after and not after.opens and (after.link == "but" or (after.link == "or" and not fact(after)))
    is_ability = plain and plain.doer == "you" and "can" in plain.auxiliaries
    if not (is_weighed or is_ability or around.is_dependent):
        yield from _following(around)
        yield from _preceding(around)
        yield from _inner(around)


def _following(around: Surroundings) -> Iterator[Pair]:
    after = around.near(1)
    if not (after and after.move) or after.link == "paragraph" or around.next_belongs_further_on:
        return
    reason = ground(after)
    if after.link == "because" and after.move.plain:
        yield around.pair(1, "aim" if after.move.is_wish else "ground", 6)
    elif not reason:
        return
    elif after.link in ("otherwise", "or"):
        if after.link == "otherwise" or (not after.opens and {"will", "would"} & set(reason.node.auxiliaries)):
            yield around.pair(1, "otherwise", 6)
    elif _is_benefit(around.move, after, reason):
        yield around.pair(1, "benefit", 5.5)
    elif after.link in ("pause", "sentence") and (found := _loose_weight(around, after, reason)) >= TELLING:
        yield around.pair(1, "aim" if reason.is_wish else "ground", 3 + found / 4)


def _is_benefit(move: Move, after: Clause, reason: Move) -> bool:
    if move.kind in ("why", "spare") or reason.is_wish:
        return False
    if after.link == "so that":
        return True
    said, outcome = move.plain or move.node, reason.plain
    if "need" in said.words[:4] or said.lemma == "have":  # after "we have to", "so" may bring a mere result
        return False
    if after.link == "then":  # which may also bring the next step
        return bool(outcome and (outcome.lemma == "be" or {"can", "not"} & set(outcome.words)))
    return after.link == "so" and not after.opens


def _loose_weight(around: Surroundings, after: Clause, reason: Move) -> int:
    later, move = around.near(2), around.move
    leads_on = later and later.link == "so" and later.move and later.move.kind == "act" and not ground(later)
    is_far = after.opens and (_has_many_clauses(around) or reason.force == "tentative")
    if leads_on or is_far or after.is_asked or around.next_is_conceded:
        return 0
    points_back = (reason.plain or reason.node).doer in POINTERS
    objects = move.refuses or move.kind in ("spare", "why")
    return around.next_weight + points_back + objects + 2 * (after.link == "pause") + around.brevity


def _has_many_clauses(around: Surroundings) -> bool:
    return len(around.clauses) > 2 * FEW_CLAUSES


def _preceding(around: Surroundings) -> Iterator[Pair]:
    before, opening = around.near(-1), around.near(-2)
    reason = ground(before)
    if not (before and reason and (rank := _rank_of_preceding(around, before, reason))):
        return
    is_continued = not before.opens and before.link in ("and", "pause", "so", "but")
    if is_continued and opening and opening.link == "because" and not opening.opens:
        return  # both belong to an earlier decision
    if is_continued and fact(opening):
        yield around.pair(-2, "ground", rank + 0.1)
    if not is_continued or (weight(reason) >= TELLING and before.link != "so"):
        yield around.pair(-1, "aim" if reason.is_wish else "ground", rank)


def _rank_of_preceding(around: Surroundings, before: Clause, reason: Move) -> float:
    clause = around.clause
    if clause.link == "so" or (before.link == "because" and before.opens and not clause.opens):
        return 5
    if clause.link not in ("pause", "sentence") or (clause.opens and _has_many_clauses(around)):
        return 0
    if not fact(before) or before.link in ("because", "so that") or before.is_asked or is_praise(reason):
        return 0
    found = weight(reason) + around.brevity + (clause.link == "pause") + (before.link == "but")
    return 2 + found / 4 if found >= TELLING else 0


def _inner(around: Surroundings) -> Iterator[Pair]:
    """A reason that ends the decision's own clause: "to avoid a request", "why keep it if nobody reads it"."""
    move = around.move
    ending = move.node.in_order()[-1]
    for part in (part for part in move.node.walk() if part.label == "advcl" and ending in part.walk()):
        decision = move._replace(node=move.node.without(part))
        spans, rank = (decision.node.span, part.span), 4.5 - around.at / 100
        is_aim = part.words[0] == "to" and part.lemma in _AIMS and part.sureness > _SURE_OF_AIM
        if is_aim and move.kind in ("act", "require") and not move.refuses and not decision.node.denies:
            yield Pair(decision, Move("act", part.without(part.child("aux"))), "aim", spans, rank)
        elif part.words[0] == "if" and part.subject and move.force == "asked" and move.kind in ("why", "spare"):
            yield Pair(decision, Move("claim", part.without(part.child("mark"))), "ground", spans, rank)
