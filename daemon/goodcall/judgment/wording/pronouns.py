"""Saying what "it" and "that" stand for, where the turn leaves only one candidate."""

from goodcall.judgment.wording.discourse import Move
from goodcall.judgment.wording.moves import AGAINST, Claim
from goodcall.judgment.wording.pairing import Pair, claim_words
from goodcall.judgment.wording.phrases import Noun, Piece, count, is_troubling, lemmas
from goodcall.judgment.wording.remarks import said_again
from goodcall.judgment.wording.word_classes import INTRANSITIVE, LIGHT_VERBS, LINKING, REMOVING, words

_THE_CHANGE = Noun((Piece("the change", "pointer"),))
_DONE_TO_CHANGES = words("split put keep move revert merge ship land hide gate document")
_POINTING = ("this", "that")


def resolved(pair: Pair) -> Pair | None:
    """None if a reader would take a pronoun of the reason for the wrong thing."""
    decision = _with_object(_about_the_change(pair.decision), pair.reason)
    reason = decision if pair.reason == pair.decision else _about_the_change(pair.reason)
    pronoun = reason.claim.clause.subject.pronoun if reason.claim else ""
    if reason != decision and reason.claim and pronoun in (*_POINTING, "it", "they") and not _is_a_dummy(reason.claim):
        if reason.span < decision.span:
            return None
        if decision.directive and pair.tie == "cause" and _blames_what_is_chosen(pair):
            return None
    if reason.claim and pronoun == "they" and _lacks_object(reason.claim):
        return None
    action = decision.directive.action if decision.directive else None
    if reason.claim and action and action.object == reason.claim.clause.subject and not action.object.pronoun:
        reason = reason._replace(claim=said_again(reason.claim))
    return pair._replace(decision=decision, reason=reason)


def _lacks_object(claim: Claim) -> bool:
    """As in "they can generate manually", where neither who nor what is said."""
    action = claim.clause.predicate.action
    is_complete = action.verb in {"be", *INTRANSITIVE, *LINKING, *LIGHT_VERBS}
    return not action.object and not is_complete


def _is_a_dummy(claim: Claim) -> bool:
    """The "it" of "it is hard to tell" stands for nothing."""
    action = claim.clause.predicate.action
    return claim.clause.subject.pronoun == "it" and action.verb == "be" and "to" in lemmas(action.rest[1:3])


def _blames_what_is_chosen(pair: Pair) -> bool:
    """In "use integers, that will overflow", it is not the integers that overflow."""
    directive, claim = pair.decision.directive, pair.reason.claim
    if not directive or not claim or directive.stance in AGAINST:
        return False
    action, predicate = directive.action, claim.clause.predicate
    takes_away = action and action.verb in REMOVING
    if predicate.negated:  # "it won't work"
        return not takes_away and bool(predicate.auxiliary) and not is_troubling(claim_words(claim))
    return not takes_away and is_troubling(claim_words(claim)) and predicate.action.verb not in ("avoid", "prevent")


def _about_the_change(move: Move) -> Move:
    """A turn that opens with "that" speaks of what the agent has just done or proposed."""
    claim = move.claim
    if not claim or claim.clause.subject.pronoun not in _POINTING:
        return move
    action = claim.clause.predicate.action
    if action.verb == "be" and count(action.rest, "noun") and not count(action.rest[:2], "verb"):
        it = Noun((Piece("it", "pronoun"),), pronoun="it")  # "this is a library"
        is_named = claim.clause.subject.pronoun == "this" and action.rest[0].text in ("a", "an")
        return move._replace(claim=claim._replace(clause=claim.clause._replace(subject=it))) if is_named else move
    if not move.is_first:
        return move
    return move._replace(claim=claim._replace(clause=claim.clause._replace(subject=_THE_CHANGE)))


def _with_object(decision: Move, reason: Move) -> Move:
    directive = decision.directive
    if not (directive and directive.action and directive.action.object):
        return decision
    action, pronoun = directive.action, directive.action.object.pronoun
    is_about_code = action.verb in _DONE_TO_CHANGES and count(action.rest, "noun")
    meant = _THE_CHANGE if decision.is_first and pronoun in _POINTING and is_about_code else None
    if reason.claim and reason.span < decision.span and pronoun in ("it", "them"):
        subject, rest = reason.claim.clause.subject, reason.claim.clause.predicate.action.after_verb
        is_plural = pronoun == "them"
        has_rival = any(piece.role == "noun" and (piece.text != piece.lemma) == is_plural for piece in rest)
        if not subject.pronoun and subject.plural == is_plural and not has_rival and not count(subject.words, "verb"):
            meant = subject
    return decision._replace(directive=directive._replace(action=action._replace(object=meant))) if meant else decision
