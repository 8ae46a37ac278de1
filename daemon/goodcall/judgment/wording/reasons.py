"""The reasons that a pair of moves could be given, best first."""

from collections.abc import Iterator

from goodcall.judgment.wording.discourse import Move
from goodcall.judgment.wording.moves import AGAINST, Claim, Force
from goodcall.judgment.wording.pairing import JOINERS, Pair, claim_words
from goodcall.judgment.wording.phrases import (
    Action,
    Clause,
    Noun,
    Phrase,
    Predicate,
    count,
    is_troubling,
    lemmas,
    say,
)
from goodcall.judgment.wording.remarks import remark_reason
from goodcall.judgment.wording.reporting import in_its_time, in_simple_tense, passive, reported
from goodcall.judgment.wording.summaries import condition_words, is_objectless
from goodcall.judgment.wording.word_classes import LINKING
from goodcall.privacy.vocabulary.inflection import past

_BEFORE_REASON: dict[Force, str] = {
    "hedged": "It seemed that",
    "leading": "It seemed that",
    "doubted": "It seemed unlikely that",
}
_BEFORE_TIE = {"otherwise": "Otherwise", "aim": "That way,", "result": "As a result,", "contrast": "However,"}


def reasons(pair: Pair) -> Iterator[Phrase]:
    claim = pair.reason.claim
    if pair.tie == "case":
        yield from ((*words, *_sequel(pair)) for words in _case_reasons(pair.reason))
    elif claim and pair.tie == "remark":
        yield from ((*_stated(told, pair), *_sequel(pair)) for told in _tellings(remark_reason(claim)))
    elif pair.tie == "wish" and claim:
        wanted = claim.clause.predicate.action.rest
        if not claim.clause.predicate.negated:
            yield (*say("The aim was"), *wanted)
        elif pair.reason.directive and pair.reason.directive.action:
            yield (*say("The aim was to avoid"), *pair.reason.directive.action.words("gerund"))
    elif pair.reason.purpose:
        yield (*say("The aim was"), *pair.reason.purpose)
    elif is_objectless(pair) and pair.sequel and pair.sequel.claim:
        yield _stated(pair.sequel.claim, pair)
    elif claim:
        subject, predicate = claim.clause[:2]
        is_spared = (
            subject.pronoun in ("we", "you")
            and predicate.negated
            and predicate.action.verb not in ("have", "need", "be")
        )
        if pair.tie == "aim" and is_spared and predicate.auxiliary in ("", "will") and not claim.clause.more:
            yield (
                *say("The aim was to avoid"),
                *predicate.action.words("gerund"),
                *condition_words(claim.condition),
                *_sequel(pair),
            )
        opening = _BEFORE_TIE.get(pair.tie, "")
        if pair.tie == "result" and subject.pronoun in ("this", "that"):
            opening = ""
        yield from ((*say(opening), *_stated(told, pair), *_sequel(pair)) for told in _tellings(claim))
        if pair.tie == "cause" and not claim.condition and claim.force == "asserted":
            yield from ((*words, *_sequel(pair)) for words in _further_back(claim.clause))


def _tellings(claim: Claim) -> list[Claim]:
    """The claim as it was put, then in another tense or voice."""
    clauses = (claim.clause, in_simple_tense(claim.clause), _passive_clause(claim.clause))
    return [claim._replace(clause=clause) for clause in clauses if clause]


def _passive_clause(clause: Clause) -> Clause | None:
    subject, predicate = clause[:2]
    is_simple = subject.words[0].text == "the" and not (
        clause.more or predicate.adverbs or count(subject.words, "verb")
    )
    if not is_simple or not (turned := passive(predicate.action)) or count(turned[1].rest, "verb") > 1:
        return None
    action = turned[1]._replace(rest=(turned[1].rest[0], *say("by"), *subject.words, *turned[1].rest[1:]))
    return clause._replace(subject=turned[0], predicate=predicate._replace(action=action))


def _further_back(clause: Clause) -> Iterator[Phrase]:
    """The past of a clause whose verb looks the same in a report: "would create", "still read"."""
    predicates = [clause.predicate, *(predicate for _, predicate in clause.more)]
    action = clause.predicate.action
    if any(predicate.auxiliary in ("would", "could", "might") for predicate in predicates):
        yield reported(clause, unreal=True)
    elif past(action.verb) == action.verb and not clause.predicate.auxiliary and not clause.more:
        ongoing = Action("be", None, action.words("gerund"))
        yield reported(clause._replace(predicate=clause.predicate._replace(action=ongoing)))


def _sequel(pair: Pair) -> Phrase:
    if not (pair.sequel and pair.sequel.claim):
        return ()
    return (*say(",", JOINERS[pair.sequel.link]), *_stated(pair.sequel.claim, pair._replace(tie="cause")))


def _case_reasons(move: Move) -> Iterator[Phrase]:
    if move.directive and move.directive.condition:
        yield move.directive.condition[1]
    elif (claim := move.claim) and claim.condition:
        outcome = reported(claim.clause, anyone=True)
        if claim.force == "asserted":
            yield (*say("In that case,"), *outcome)
        elif claim.force == "hedged":
            yield (*say("In that case, it seemed that"), *outcome)
        else:
            yield (
                *say(f"The open question was {claim.asks}" if claim.force == "asked" else "The concern was that"),
                *outcome,
            )


def _seeming(clause: Clause) -> Clause | None:
    """For a hedged claim: "it seemed to have a limit" reads better than "it seemed that it had a limit"."""
    action, auxiliary, negated, adverbs, _ = clause.predicate
    is_plain = auxiliary in ("", "have") and not (negated or adverbs or clause.more or action.verb in LINKING)
    if not is_plain or clause.subject.pronoun in ("we", "you", "i") or clause.subject.words[0].text.startswith("no"):
        return None
    rest = (*say("to", auxiliary), *action.words("participle" if auxiliary else "base"))
    return clause._replace(predicate=Predicate(Action("seem", None, rest)))


def _stated(claim: Claim, pair: Pair) -> Phrase:
    clause, directive = claim.clause, pair.decision.directive
    predicate = clause.predicate
    if pair.tie in ("aim", "otherwise") and not predicate.auxiliary and not predicate.is_past and not clause.more:
        predicate = predicate._replace(auxiliary="would")
    predicate = in_its_time(clause._replace(predicate=predicate)).predicate
    refuses = directive and (
        directive.stance in AGAINST
        or (directive.action and lemmas(directive.action.rest) & {"instead of", "rather than"})
    )
    is_averted = bool(refuses and pair.tie == "cause" and is_troubling(claim_words(claim)))
    foresees = (
        predicate.auxiliary in ("will", "would", "could", "might", "may") and not clause.more and not claim.condition
    )
    unreal = foresees and (pair.tie == "otherwise" or (is_averted and not predicate.negated))
    if (
        unreal
        and is_averted
        and directive
        and directive.stance in AGAINST
        and clause.subject.pronoun in ("we", "you")
        and directive.action
    ):
        doing = directive.action.words("gerund")[:1] if is_objectless(pair) else say("doing so")
        clause = clause._replace(subject=Noun(doing))
    if pair.tie == "aim" and predicate.auxiliary in ("can", "could"):
        predicate = predicate._replace(adverbs=tuple(piece for piece in predicate.adverbs if piece.role != "spare"))
    if claim.force == "hedged" and pair.tie != "aim" and (seeming := _seeming(clause._replace(predicate=predicate))):
        return (*reported(seeming), *condition_words(claim.condition))
    words = reported(
        clause._replace(predicate=predicate),
        unreal=unreal,
        anyone=pair.tie in ("aim", "otherwise") and clause.subject.pronoun != "we",
    )
    hedge = "" if pair.tie == "aim" and claim.force == "hedged" else _BEFORE_REASON.get(claim.force, "")
    return (*say(hedge.lower()), *words, *condition_words(claim.condition))
