"""Choosing which move is the decision, and which is its reason."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from goodcall.judgment.wording.discourse import Move
from goodcall.judgment.wording.moves import AGAINST, WHAT_HAPPENS, Claim
from goodcall.judgment.wording.phrases import Phrase, count, is_troubling, lemmas, plain, say
from goodcall.judgment.wording.remarks import remark_summary
from goodcall.judgment.wording.reporting import reported
from goodcall.judgment.wording.word_classes import LIGHT_VERBS, REMOVING, TROUBLE, words
from goodcall.turn import Span

Tie = Literal["cause", "result", "aim", "otherwise", "case", "remark", "contrast", "wish"]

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
_GROUNDS = words("not no never nobody none nothing only already yet anyway still always enough default same")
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


def find_pairs(moves: list[Move], likeliest: Span | None) -> list[Pair]:
    """The ways to read a decision and a reason from the moves, surest first.

    `likeliest` is the clause that looks most like the turn's reason, by its words alone.
    """
    found = [pair for index in range(len(moves)) for pair in _pairs_at(moves, index)]
    # In a long turn, two sentences that happen to fit together are seldom its point.
    length = moves[-1].sentence + 1 if moves else 0
    needed = 5 if length > _LONG_TURN else 3 if length > _SHORT_TURN else 1
    weighed = (pair._replace(strength=pair.strength + 2 * _overlap(pair.reason.span, likeliest)) for pair in found)
    return sorted((pair for pair in weighed if pair.strength >= needed), key=lambda pair: -pair.strength)


def _overlap(first: Span, second: Span | None) -> bool:
    return second is not None and first[0] < second[1] and second[0] < first[1]


def _pairs_at(moves: list[Move], index: int) -> Iterator[Pair]:
    move = moves[index]
    after = moves[index + 1 : index + 4]
    if (
        move.claim
        and _is_a_case(move.claim)
        and (not move.directive or move.directive.stance in ("reject", "discourage"))
    ):
        case = move._replace(directive=None)
        for pair in _with_sequel(Pair(case, case, "case", 3), after):
            outcome = (*reported(move.claim.clause), *(move_words(pair.sequel) if pair.sequel else ()))
            if is_troubling(outcome) or move.claim.clause.predicate.negated or move.claim.force in _QUESTIONS:
                yield pair
    if move.directive and move.directive.condition and move.directive.stance in ("doubt_need", "question"):
        yield Pair(move, move, "case", 4)
    if move.claim and _is_fact(move) and move.link not in ("so that", "then") and remark_summary(move.claim):
        yield from _with_sequel(Pair(move, move, "remark", 1), after)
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


def _with_sequel(pair: Pair, after: list[Move]) -> Iterator[Pair]:
    following = after[0] if after else None
    goes_on = following and (following.sentence == pair.reason.sentence or following.link == "but")
    if following and goes_on and following.link in JOINERS and _is_fact(following):
        yield pair._replace(sequel=following, strength=pair.strength + 1)
        if following.link in ("and", "but") and pair.tie == "cause" and _argues(following):
            yield pair._replace(reason=following)
    # What comes before a "but" is conceded, and is not the reason.
    concedes = following and following.link == "but" and following.sentence == pair.reason.sentence
    if not concedes or (following and not following.is_understood and _argues(pair.reason)):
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
    # "If X, doesn't that mean Y?" draws a conclusion, and "it only works if X" is about every other case.
    if claim.clause.predicate.action.verb == "mean" or lemmas(reported(claim.clause)) & {"only", "always"}:
        return False
    if claim.clause.subject.pronoun in ("these", "those"):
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


def is_own_deed(claim: Claim) -> bool:
    """As in "I removed the retry"."""
    subject, predicate = claim.clause[:2]
    is_done = predicate.is_past and not (
        predicate.negated or predicate.auxiliary or claim.condition or claim.clause.more
    )
    return subject.pronoun == "i" and is_done and claim.force == "asserted" and predicate.action.verb in REMOVING


def _is_chore(move: Move) -> bool:
    directive = move.directive
    return bool(directive and directive.action and directive.stance not in AGAINST and directive.action.verb in _CHORES)


def _shares_a_topic(first: Move, second: Move) -> bool:
    topics = lemmas(move_words(first), "noun", "verb") & lemmas(move_words(second), "noun", "verb")
    return bool(topics - LIGHT_VERBS - {"", "product"})


def _argues(move: Move) -> bool:
    """Whether a statement with no "because" reads as an argument."""
    said = lemmas(move_words(move)) | set(plain(move_words(move)).split())
    return bool(said & (TROUBLE | _GROUNDS | _BENEFITS)) and not _approves(move)


def _approves(move: Move) -> bool:
    """A "that is fine" answers the agent, and "this is the log" shows it something. Neither argues."""
    claim = move.claim
    if not claim or not claim.clause.subject.pronoun:
        return False
    shows = plain(claim_words(claim)).startswith(("that was the", "that was from", "that was what", "those were the"))
    return shows or bool(lemmas(claim_words(claim)) & _NO_GROUNDS)


def _reason_follows(decision: Move, reason: Move) -> tuple[Tie, int] | None:
    if not _is_decision(decision):
        return _explains_claim(decision, reason)
    is_against = bool(decision.directive and decision.directive.stance in AGAINST)
    weak = 3 * _is_chore(decision)
    if reason.purpose:
        is_idle = reason.purpose[1].lemma == "make" and not count(reason.purpose, "quality")  # "to make changes"
        return None if is_against or is_idle or reason.link != "pause" else ("aim", 5 - weak)
    if _is_a_wish(reason) and reason.link in ("because", "pause", "sentence") and not _is_a_wish(decision):
        return "wish", {"because": 7, "pause": 4, "sentence": 2}[reason.link] - weak
    if not reason.claim or reason.claim.clause.subject.pronoun == "i":
        return None
    if reason.link in ("so", "so that", "then") and reason.claim.force != "asked":
        auxiliary = reason.claim.clause.predicate.auxiliary
        looks_ahead = auxiliary in ("can", "could", "will", "would") or (
            not auxiliary and (reason.link == "so that" or (reason.link == "so" and not reason.opens))
        )
        wants = reason.directive and reason.directive.stance not in ("suggest", "unneeded")
        looks_ahead = looks_ahead and not reason.claim.clause.more
        return ("aim", 6 - weak) if looks_ahead and not wants and not (is_against and reason.link == "then") else None
    if reason.link in ("because", "otherwise") and reason.claim.force != "asked":
        is_premise_of_next = reason.opens and reason.link == "because"
        return None if is_premise_of_next else ("cause" if reason.link == "because" else "otherwise", 7 - weak)
    if reason.link == "but" and not reason.opens and not decision.directive and _is_fact(reason):
        return "cause", 4  # "it should not write anything, but it creates a folder"
    return None if weak or not _is_fact(reason) else _unmarked_reason(decision, reason)


def _is_a_wish(move: Move) -> bool:
    if not move.claim or move.claim.condition or move.claim.force != "asserted":
        return False
    subject, predicate = move.claim.clause[:2]
    wants = predicate.action.verb == "want" and not predicate.action.object and predicate.action.rest[:1] == say("to")
    return wants and subject.pronoun in ("i", "we") and (predicate.negated or move.link == "because")


def _unmarked_reason(decision: Move, reason: Move) -> tuple[Tie, int] | None:
    refers_back = bool(reason.claim and reason.claim.clause.subject.pronoun in ("it", "that", "this", "they"))
    is_related = refers_back or _shares_a_topic(decision, reason)
    if reason.link in ("pause", "which") and not _approves(reason):
        return "cause", 5 if _argues(reason) else 3
    is_against = decision.directive and decision.directive.stance in (*AGAINST, "raise")
    if reason.link == "sentence" and (_argues(reason) or (is_against and not _approves(reason))):
        return "cause", 4 if is_related else 2
    return ("cause", 1 + is_related) if reason.link == "sentence" and not _approves(reason) else None


def _explains_claim(first: Move, second: Move) -> tuple[Tie, int] | None:
    if not first.claim or not _is_fact(second) or (first.link == "because" and first.opens):
        return None
    if second.link == "because" and not second.opens and first.claim.force != "asked":
        return "cause", 4
    if _is_fact(first) and (second.link == "so" or (second.link == "which" and _is_an_outcome(second))):
        return "result", 4
    if second.link == "but" and not second.opens and _is_fact(first) and first.claim.force == "asserted":
        return None if lemmas(move_words(first)) & {*_NO_GROUNDS, "work"} else ("contrast", 1)
    if first.claim.clause == WHAT_HAPPENS:
        return ("cause", 3) if second.link in ("pause", "sentence") else None
    is_denial = first.claim.clause.predicate.negated or first.claim.force in ("doubted", "disliked")
    is_finding = first.claim.force == "leading" or (_is_fact(first) and (is_troubling(move_words(first)) or is_denial))
    if (is_finding or first.claim.force == "asked") and second.link in ("pause", "sentence") and not _approves(second):
        signs = (
            second.link == "pause",
            first.claim.force == "leading",
            _shares_a_topic(first, second),
            _argues(second),
        )
        return ("cause", 1 + sum(signs)) if sum(signs) > (not is_finding) else None
    if second.link == "sentence" and _is_fact(first) and _is_fact(second) and _is_an_outcome(second):
        return "result", 3
    return None


def _is_an_outcome(move: Move) -> bool:
    """As in "That is going to cause downtime"."""
    return bool(move.claim and move.claim.clause.subject.pronoun in ("that", "this") and is_troubling(move_words(move)))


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
    is_adjacent = decision.link in ("pause", "sentence") and not _approves(reason)
    return (2 if _shares_a_topic(reason, decision) else int(reason.is_first)) if is_adjacent else 0
