"""The summaries that a pair of moves could be given, best first."""

from collections.abc import Iterator

from goodcall.judgment.moment import Category
from goodcall.judgment.wording.moves import AGAINST, WHAT_HAPPENS, Claim, Condition, Directive, Force, Stance
from goodcall.judgment.wording.pairing import Pair, is_own_deed, is_requirement
from goodcall.judgment.wording.phrases import (
    Action,
    Noun,
    Phrase,
    Piece,
    lemmas,
    say,
)
from goodcall.judgment.wording.remarks import remark_summary
from goodcall.judgment.wording.reporting import in_its_time, in_simple_tense, passive, predicate_words, reported
from goodcall.judgment.wording.word_classes import PREPOSITIONS, REMOVING
from goodcall.privacy.vocabulary.inflection import gerund

_BEFORE_GERUND: dict[Stance, str] = {
    "order": "Called for", "propose": "Proposed", "suggest": "Suggested", "reject": "Rejected",
    "discourage": "Advised against", "unneeded": "Saw no need for", "doubt_need": "Doubted the need for",
    "question": "Questioned", "accept": "Accepted", "raise": "Raised the case of",
}  # fmt: skip
_BEFORE_INFINITIVE: dict[Stance, str] = {"unneeded": "Saw no need to", "doubt_need": "Doubted the need to"}
_BEFORE_PASSIVE: dict[Stance, str] = {
    "order": "Asked that", "propose": "Proposed that", "suggest": "Suggested that", "reject": "Asked that",
    "discourage": "Advised that",
}  # fmt: skip
_BEFORE_CLAIM: dict[Force, str] = {
    "asserted": "Pointed out that", "hedged": "Suspected that", "leading": "Suspected that", "doubted": "Doubted that",
    "disliked": "Objected that",
}  # fmt: skip
_TECHNIQUES = ("retry", "cache", "batch", "log", "poll", "mock")


def summaries(pair: Pair, category: Category) -> Iterator[Phrase]:
    directive, claim = pair.decision.directive, pair.decision.claim
    if claim and pair.tie == "remark":
        yield remark_summary(claim)
    elif directive:
        directive = directive._replace(condition=None) if pair.tie == "case" else _with_object(directive, pair)
        for words in _directive_summaries(directive):
            chosen = pair.instead.directive if pair.instead else None
            if chosen and chosen.action and chosen.action.verb not in REMOVING:
                yield (
                    *words,
                    *say("in favor of"),
                    *chosen.action.words("gerund"),
                    *condition_words(chosen.condition),
                )
            yield words
    elif claim and claim.condition and (pair.tie == "case" or claim.clause == WHAT_HAPPENS):
        yield (*say("Raised the case where"), *claim.condition[1])
    elif claim and is_own_deed(claim):
        yield claim.clause.predicate.action.words("past")
    elif claim:
        opening = f"Asked {claim.asks}" if claim.force == "asked" else _BEFORE_CLAIM[claim.force]
        if is_requirement(claim) and claim.force != "doubted":
            opening = {"asserted": "Held that", "asked": opening}.get(claim.force, "Suggested that")
        elif claim.force == "asserted" and category == "bug-catch":
            opening = "Noticed that"
        for clause in filter(None, (claim.clause, in_simple_tense(claim.clause))):
            said = (piece for piece in reported(in_its_time(clause)) if piece[:2] != ("there", "spare"))
            yield (*say(opening), *said, *condition_words(claim.condition))
        yield from _as_demand(claim)


def _as_demand(claim: Claim) -> Iterator[Phrase]:
    subject, predicate, more, setting = claim.clause
    if predicate.auxiliary != "should" or subject.pronoun or more or setting or predicate.adverbs:
        return
    doing = (*predicate.action.words("base"), *condition_words(claim.condition))
    if claim.force == "asserted" and predicate.negated:
        yield (*say("Rejected letting"), *subject.words, *doing)
    elif claim.force in ("asserted", "hedged", "leading") and not predicate.negated:
        yield (*say("Called for" if claim.force == "asserted" else "Argued for"), *subject.words, *say("to"), *doing)


def condition_words(condition: Condition | None) -> Phrase:
    return (*say(condition[0]), *condition[1]) if condition else ()


def is_objectless(pair: Pair) -> bool:
    """As in "don't retry there, the call isn't idempotent", where the reason says what "there" is."""
    directive, claim = pair.decision.directive, pair.reason.claim
    if not (directive and directive.action and claim and pair.sequel and directive.stance in AGAINST):
        return False
    action, clause = directive.action, claim.clause
    points = not action.object and lemmas(action.rest) <= {"there"} and action.verb in _TECHNIQUES
    describes = clause.predicate.action.verb == "be" and clause.subject.words[0].text == "the" and not clause.more
    return points and describes and claim.force == "asserted" and not claim.condition and pair.sequel.link == "so"


def _with_object(directive: Directive, pair: Pair) -> Directive:
    """Says what "it" is, where the reason shows that."""
    action, claim = directive.action, pair.reason.claim
    if not action or not claim or claim.clause.subject.pronoun:
        return directive
    subject, predicate = claim.clause.subject, claim.clause.predicate
    points = not action.object or action.object.pronoun in ("that", "this", "it")
    is_bare = points and action.verb in _TECHNIQUES and lemmas(action.rest) <= {"there"} and not action.then
    if is_bare and not is_objectless(pair):
        return directive._replace(action=None, thing=(Piece(gerund(action.verb), "noun"), *say("in one case")))
    if is_objectless(pair):
        noun = (
            *say("" if subject.plural else "a"),
            *subject.words[1:],
            *say("that"),
            *predicate_words(predicate, subject.plural),
        )
        return directive._replace(action=action._replace(object=Noun(noun), rest=()))
    return directive


def _directive_summaries(directive: Directive) -> Iterator[Phrase]:
    stance, action, thing, condition = directive
    when = condition_words(condition)
    if not action:
        thing = tuple(piece for piece in thing if piece.text != "there")
        yield (*say(_BEFORE_GERUND[stance]), *_any_such(thing, stance), *when)
        if stance == "unneeded" and not when:
            yield (*say("Rejected"), *_any_such(thing, stance), *say("as unnecessary"))
        return
    action = _tidied(action, stance)
    choices = [(*choice, *when) for choice in _choices(action, stance)]
    if action.verb == "use":
        yield from choices
    if stance in _BEFORE_INFINITIVE:
        yield (*say(_BEFORE_INFINITIVE[stance]), *action.words("base"), *when)
    if action.verb != "be":
        yield (*say(_BEFORE_GERUND[stance]), *action.words("gerund"), *when)
    yield from choices
    if action.then and action.then[0] == "and" and stance not in AGAINST and action.object:
        yield (*say(_BEFORE_GERUND[stance]), *action._replace(then=None).words("gerund"), *when)
    if stance in _BEFORE_PASSIVE and (turned := passive(action)):
        yield (
            *say(_BEFORE_PASSIVE[stance]),
            *turned[0].words,
            *say("not" * (stance in AGAINST)),
            *turned[1].words("base"),
            *when,
        )


def _choices(action: Action, stance: Stance) -> Iterator[Phrase]:
    """Ways to report "do A instead of B" as a choice between the two."""
    contrast = next((at for at, piece in enumerate(action.rest) if piece.text in ("instead of", "rather than")), None)
    if contrast is None or stance in AGAINST or action.then or not action.object:
        return
    chosen, refused = action.rest[:contrast], action.rest[contrast + 1 :]
    opening = say("Chose" if stance == "order" else "Favored")
    if refused[0].role == "verb":
        is_a_thing = action.verb == "use" and not chosen
        first = action.object.words if is_a_thing else action._replace(rest=chosen).words("gerund")
        yield (*(opening if is_a_thing else say("Favored")), *first, *say("over"), *refused)
    elif not chosen and action.verb == "use":
        first, second = action.object.words, _any_such(refused, stance)
        if first == second and first[0].lemma == "product":
            first, second = (Piece(f"one {first[0].text.removeprefix('a particular ')}", "noun"),), say("another")
        yield (*opening, *first, *say("over"), *second)
    elif chosen and chosen[0].text in ("in", "into", "as") and not PREPOSITIONS & lemmas((*chosen[1:], *refused)):
        yield (*opening, *chosen[1:], *say("over"), *refused, *say("for"), *action.object.words)


def _tidied(action: Action, stance: Stance) -> Action:
    rest = [piece for piece in action.rest if piece.text not in ("instead", "there")]
    if stance in AGAINST:
        rest = [Piece("for the time being") if piece.text == "yet" else piece for piece in rest]
    noun = action.object
    if noun and action.verb in ("use", "add", "introduce"):
        noun = noun._replace(words=_any_such(noun.words, stance))
    return action._replace(object=noun, rest=tuple(rest), adverbs=tuple(p for p in action.adverbs if p.role != "spare"))


def _any_such(phrase: Phrase, stance: Stance) -> Phrase:
    """A product that is being chosen is "a database", where one in use is "the database"."""
    article = "a particular " if stance in AGAINST else "a "
    return tuple(
        p._replace(text=article + p.text[4:]) if p.lemma == "product" and p.text[:4] == "the " else p for p in phrase
    )
