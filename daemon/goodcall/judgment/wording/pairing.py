"""Choosing which move is the decision, and which is its reason."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from goodcall.judgment.wording.discourse import Move
from goodcall.judgment.wording.moves import AGAINST, Claim
from goodcall.judgment.wording.phrases import Phrase, lemmas, say
from goodcall.judgment.wording.reporting import reported
from goodcall.judgment.wording.word_classes import words

Tie = Literal["cause", "result", "aim", "otherwise", "case", "defect"]

_SHORT_TURN, _LONG_TURN = 3, 6  # sentences
# The links by which a reason may go on, and the word for each in a report.
JOINERS = {
    "so": "so",
    "so that": "so",
    "then": "and then",
    "and": "and",
    "but": "but",
    "because": "because",
    "which": "and",
}
_QUESTIONS = ("asked", "leading")
_CHORES = words(
    """
    commit push check look review explain tell show investigate continue read spawn confirm see think try proceed go
    take let give find dig summarize help research verify do understand know figure discuss start open create write
    update run fix merge analyze rebase test search list
    """
)
TROUBLE = words(
    """
    break fail crash lose leak corrupt hang deadlock race overflow miss skip drop overwrite duplicate double twice
    wrong stale slow expensive costly risky risk unsafe fragile brittle flaky confuse confusing confusion
    complicated complicate complexity redundant unnecessary useless pointless overkill bloat noise noisy waste
    wasteful misleading invalid incorrect inconsistent broken bad worse hard harder too block expire exceed conflict
    collide pollute clutter hide swallow silently outdated obsolete unused dead dangerous insecure error bug forever
    timeout overhead regression ignore limit impossible ambiguous unclear unreliable missing expose slower verbose
    hack hacky dirty mess messy panic throw drift huge
    """
)
_GROUNDS = words("not no never nobody none nothing only already yet anyway still always enough default")
_GROUNDS |= {"no longer", "no one", "too much", "too many"}
_BENEFITS = words("simpler easier faster cheaper safer cleaner clearer better smaller save avoid allow prevent ensure")
_NO_GROUNDS = words("fine ok okay good great nice right correct perfect cool sure")


class Pair(NamedTuple):
    decision: Move
    reason: Move
    tie: Tie
    strength: int
    sequel: Move | None = None  # goes on from the reason: "…, so we'd charge twice"
    instead: Move | None = None  # what was chosen in place of a rejected action


def claim_words(claim: Claim) -> Phrase:
    return (*reported(claim.clause), *(claim.condition[1] if claim.condition else ()))


def move_words(move: Move) -> Phrase:
    if directive := move.directive:
        return directive.action.words("base") if directive.action else directive.thing
    return claim_words(move.claim) if move.claim else move.purpose


def is_troubling(phrase: Phrase) -> bool:
    return bool(lemmas(phrase) & TROUBLE)


def find_pairs(moves: list[Move]) -> list[Pair]:
    """The ways to read a decision and a reason from the moves, surest first."""
    found = [pair for index in range(len(moves)) for pair in _pairs_at(moves, index)]
    # In a long turn, two sentences that happen to fit together are seldom its point.
    length = moves[-1].sentence + 1 if moves else 0
    needed = 6 if length > _LONG_TURN else 3 if length > _SHORT_TURN else 1
    # What was not understood may have changed the sense of the rest of its sentence.
    unsure = {move.sentence for move in moves if not move.is_understood}
    sure = [pair for pair in found if unsure.isdisjoint((pair.decision.sentence, pair.reason.sentence))]
    return sorted((pair for pair in sure if pair.strength >= needed), key=lambda pair: -pair.strength)


def _pairs_at(moves: list[Move], index: int) -> Iterator[Pair]:
    move = moves[index]
    after = moves[index + 1 : index + 4]
    if move.claim and not _is_decision(move) and _is_a_case(move.claim):
        for pair in _with_sequel(Pair(move, move, "case", 3), after):
            outcome = (*reported(move.claim.clause), *(move_words(pair.sequel) if pair.sequel else ()))
            if is_troubling(outcome) or move.claim.clause.predicate.negated or move.claim.force in _QUESTIONS:
                yield pair
    if move.directive and move.directive.condition and move.directive.stance in ("doubt_need", "question"):
        yield Pair(move, move, "case", 4)
    if _is_a_defect(move) and not (after and after[0].link == "but" and after[0].sentence == move.sentence):
        yield from _with_sequel(Pair(move, move, "defect", 1), after)
    yield from _distant_pairs(moves, index)
    if not after:
        return
    instead = None
    if _is_alternative(move, after[0]) and len(after) > 1:
        instead, after = after[0], after[1:]
    if tie := _reason_follows(move, after[0]):
        yield from _with_sequel(Pair(move, after[0], *tie, instead=instead), after[1:])
    if not instead and (strength := _reason_leads(move, after[0])):
        second = after[1] if len(after) > 1 and _is_alternative(after[0], after[1]) else None
        yield Pair(after[0], move, "cause", strength, instead=second)
    is_chain = len(after) > 1 and after[0].link in ("so", "and", "which") and _is_fact(move) and _is_fact(after[0])
    if is_chain and not instead and (strength := _reason_leads(after[0], after[1])):
        yield Pair(after[1], move, "cause", strength + 1, sequel=after[0])


def _distant_pairs(moves: list[Move], index: int) -> Iterator[Pair]:
    """In a short turn, a decision and an argument about the same thing belong together wherever they stand."""
    decision = moves[index]
    if _is_decision(decision) and not _is_chore(decision):
        for at, reason in enumerate(moves):
            looks_back = reason.opens and reason.link == "so that" and reason.sentence == decision.sentence + 1
            is_nearest = decision.opens and not any(map(_is_decision, moves[index + 1 : at]))
            if looks_back and is_nearest and (tie := _reason_follows(decision, reason)):
                yield Pair(decision, reason, tie[0], 4)
            stands_free = reason.opens or reason.link in ("because", "but")
            if (
                reason != decision
                and stands_free
                and _is_fact(reason)
                and _argues(reason)
                and _shares_a_topic(decision, reason)
            ):
                yield from _with_sequel(Pair(decision, reason, "cause", 2), moves[at + 1 :])


def _is_a_defect(move: Move) -> bool:
    """A statement that a named thing goes wrong. The defect is its own reason."""
    if (
        not (move.claim and _is_fact(move))
        or move.claim.force != "asserted"
        or move.link in ("so that", "then", "because")
    ):
        return False
    subject, predicate = move.claim.clause[:2]
    said = predicate.action.words("base")
    fails_to = (
        predicate.negated
        and predicate.action.verb not in ("need", "want", "have", "know", "use", "care")
        and not predicate.auxiliary
    )
    goes_wrong = (
        (not predicate.negated)
        if is_troubling(said)
        else fails_to and bool(lemmas(said[1:], "verb") or predicate.action.object)
    )
    is_named = (
        subject.words[0].text == "the"
        and not subject.words[0].lemma
        and len(subject.words) < 5
        and not lemmas(subject.words) & {"follow", "risk"}
    )
    if "fail" in lemmas(said):  # a symptom, not a diagnosis
        return False
    return goes_wrong and is_named and len(lemmas((*subject.words, *said), "noun", "verb", "quality")) > 3


def _with_sequel(pair: Pair, after: list[Move]) -> Iterator[Pair]:
    following = after[0] if after else None
    goes_on = following and (following.sentence == pair.reason.sentence or following.link == "but")
    if following and goes_on and following.link in JOINERS and _is_fact(following):
        yield pair._replace(sequel=following, strength=pair.strength + 1)
    # What comes before a "but" is conceded, and is not the reason.
    if not (following and following.link == "but" and following.sentence == pair.reason.sentence):
        yield pair


def _is_alternative(first: Move, second: Move) -> bool:
    if not (first.directive and second.directive and second.directive.action) or second.link not in (
        "pause",
        "sentence",
    ):
        return False
    is_choice = second.directive.stance not in AGAINST and second.directive.action.verb not in _CHORES
    return first.directive.stance in AGAINST and is_choice and not second.claim


def _is_a_case(claim: Claim) -> bool:
    if claim.clause.predicate.action.verb == "mean":  # "if X, doesn't that mean Y?" draws a conclusion
        return False
    return bool(claim.condition and claim.condition[0] in ("if", "when", "whenever") and claim.force != "doubted")


def _is_fact(move: Move) -> bool:
    """A claim that could be a reason: no open question, and no request."""
    claim = move.claim
    if not claim or claim.force == "asked" or claim.clause.predicate.auxiliary == "should":
        return False
    states_a_need = move.directive and not move.directive.action and claim.clause.predicate.action.verb == "need"
    return not move.directive or move.directive.stance == "unneeded" or bool(states_a_need)


def _is_decision(move: Move) -> bool:
    claim = move.claim
    return bool(move.directive or (claim and is_requirement(claim)))


def is_requirement(claim: Claim) -> bool:
    predicate = claim.clause.predicate
    has_to = predicate.action.verb in ("need", "have") and predicate.action.after_verb[:1] == say("to")
    return predicate.auxiliary in ("should", "must") or (has_to and not predicate.auxiliary and not predicate.is_past)


def _is_chore(move: Move) -> bool:
    directive = move.directive
    return bool(directive and directive.action and directive.stance not in AGAINST and directive.action.verb in _CHORES)


def _shares_a_topic(first: Move, second: Move) -> bool:
    return bool(lemmas(move_words(first), "noun") & lemmas(move_words(second), "noun"))


def _argues(move: Move) -> bool:
    """Whether a statement with no "because" reads as an argument."""
    said = lemmas(move_words(move))
    return bool(said & (TROUBLE | _GROUNDS | _BENEFITS) or "did not" in said) and not _approves(move)


def _approves(move: Move) -> bool:
    """A "that is fine" answers the agent, and argues nothing."""
    claim = move.claim
    return bool(claim and claim.clause.subject.pronoun and lemmas(claim_words(claim)) & _NO_GROUNDS)


def _reason_follows(decision: Move, reason: Move) -> tuple[Tie, int] | None:
    if not _is_decision(decision):
        return _explains_claim(decision, reason)
    is_against = bool(decision.directive and decision.directive.stance in AGAINST)
    weak = 3 * _is_chore(decision)
    if reason.purpose:
        return None if is_against or reason.link != "pause" else ("aim", 5 - weak)
    if not reason.claim or reason.claim.clause.subject.pronoun == "i":
        return None
    if reason.link in ("so", "so that", "then") and reason.claim.force != "asked":
        auxiliary = reason.claim.clause.predicate.auxiliary
        looks_ahead = auxiliary in ("can", "could", "will", "would") or (
            not auxiliary and (reason.link == "so that" or (reason.link == "so" and not reason.opens))
        )
        wants = reason.directive and reason.directive.stance not in ("suggest", "unneeded")
        return ("aim", 6 - weak) if looks_ahead and not wants and not (is_against and reason.link == "then") else None
    if reason.link in ("because", "otherwise") and reason.claim.force != "asked":
        is_premise_of_next = reason.opens and reason.link == "because"
        return None if is_premise_of_next else ("cause" if reason.link == "because" else "otherwise", 7 - weak)
    return None if weak or not _is_fact(reason) else _unmarked_reason(decision, reason)


def _unmarked_reason(decision: Move, reason: Move) -> tuple[Tie, int] | None:
    refers_back = bool(reason.claim and reason.claim.clause.subject.pronoun in ("it", "that", "this", "they"))
    is_related = refers_back or _shares_a_topic(decision, reason)
    if reason.link in ("pause", "which") and not _approves(reason):
        return "cause", 5 if _argues(reason) else 3
    is_against = decision.directive and decision.directive.stance in AGAINST
    if reason.link == "sentence" and (_argues(reason) or (is_against and not _approves(reason))):
        return "cause", 4 if is_related else 2
    return ("cause", 1) if reason.link == "sentence" and is_related and not _approves(reason) else None


def _explains_claim(first: Move, second: Move) -> tuple[Tie, int] | None:
    if not first.claim or not _is_fact(second) or (first.link == "because" and first.opens):
        return None
    if second.link == "because" and not second.opens and first.claim.force != "asked":
        return "cause", 4
    if second.link in ("so", "which") and _is_fact(first):
        return "result", 4
    is_finding = first.claim.force in _QUESTIONS or (_is_fact(first) and is_troubling(move_words(first)))
    if is_finding and second.link in ("pause", "sentence", "paragraph") and _argues(second):
        is_related = second.link == "pause" or first.claim.force == "leading" or _shares_a_topic(first, second)
        return ("cause", 2) if is_related else None
    return None


def _reason_leads(reason: Move, decision: Move) -> int:
    if not _is_fact(reason) or (reason.link in ("so that", "then", "otherwise") and not reason.opens):
        return 0
    if not _is_decision(decision):
        is_asked = decision.claim and decision.claim.force in ("asked", "leading", "hedged")
        is_premise = reason.link == "because" and reason.opens and decision.link == "pause" and decision.claim
        return (
            4
            if is_premise
            else 2 * bool(is_asked and decision.link == "sentence" and _shares_a_topic(reason, decision))
        )
    if _is_chore(decision):
        return 0
    if decision.link == "so" or (reason.link == "because" and reason.opens and decision.link == "pause"):
        return 6
    if decision.link in ("pause", "sentence") and _argues(reason):
        return 4 if decision.link == "pause" or _shares_a_topic(reason, decision) else 2
    return 2 if decision.link in ("pause", "sentence") and _shares_a_topic(reason, decision) else 0
