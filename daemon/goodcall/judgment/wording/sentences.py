"""The summaries and reasons that a pair of moves could be given, best first."""

from collections.abc import Iterator

from goodcall.judgment.moment import Category
from goodcall.judgment.wording.discourse import Move
from goodcall.judgment.wording.moves import AGAINST, Claim, Condition, Directive, Force, Stance
from goodcall.judgment.wording.pairing import JOINERS, Pair, claim_words, is_requirement, is_troubling
from goodcall.judgment.wording.phrases import Action, Clause, Noun, Phrase, Piece, lemmas, say
from goodcall.judgment.wording.reporting import passive, predicate_words, reported
from goodcall.judgment.wording.word_classes import PREPOSITIONS
from goodcall.privacy.vocabulary.inflection import gerund, past

_BEFORE_GERUND: dict[Stance, str] = {
    "order": "Called for", "propose": "Proposed", "suggest": "Suggested", "reject": "Rejected",
    "discourage": "Advised against", "unneeded": "Saw no need for", "doubt_need": "Doubted the need for",
    "question": "Questioned",
}  # fmt: skip
_BEFORE_INFINITIVE: dict[Stance, str] = {"unneeded": "Saw no need to", "doubt_need": "Doubted the need to"}
_BEFORE_PASSIVE: dict[Stance, str] = {
    "order": "Asked that", "propose": "Proposed that", "suggest": "Suggested that", "reject": "Asked that",
    "discourage": "Advised that",
}  # fmt: skip
_BEFORE_CLAIM: dict[Force, str] = {
    "asserted": "Pointed out that", "hedged": "Suspected that", "leading": "Suspected that", "doubted": "Doubted that",
}  # fmt: skip
_BEFORE_REASON: dict[Force, str] = {
    "hedged": "It seemed that",
    "leading": "It seemed that",
    "doubted": "It seemed unlikely that",
}
_TECHNIQUES = ("retry", "cache", "batch", "log", "poll", "mock")
_THE_CHANGE = Noun((Piece("the change", "noun"),))


def summaries(pair: Pair, category: Category) -> Iterator[Phrase]:
    directive, claim = pair.decision.directive, pair.decision.claim
    if claim and pair.tie == "defect":
        yield (*say("Flagged a problem with"), *claim.clause.subject.words)
    elif directive:
        directive = directive._replace(condition=None) if pair.tie == "case" else _with_object(directive, pair)
        for words in _directive_summaries(directive):
            if pair.instead and pair.instead.directive and pair.instead.directive.action:
                chosen = pair.instead.directive
                yield (
                    *words,
                    *say("in favor of"),
                    *pair.instead.directive.action.words("gerund"),
                    *_when(chosen.condition),
                )
            yield words
    elif claim and pair.tie == "case" and claim.condition:
        yield (*say("Raised the case where"), *claim.condition[1])
    elif claim:
        opening = f"Asked {claim.asks}" if claim.force == "asked" else _BEFORE_CLAIM[claim.force]
        if is_requirement(claim) and claim.force != "doubted":
            opening = {"asserted": "Held that", "asked": opening}.get(claim.force, "Suggested that")
        elif claim.force == "asserted" and category == "bug-catch":
            opening = "Noticed that"
        yield (
            *say(opening),
            *reported((_about_the_change(claim) if pair.decision.is_first else claim).clause),
            *_when(claim.condition),
        )


def _about_the_change(claim: Claim) -> Claim:
    """The "that" of "won't that fail?" is what the agent has just done or proposed."""
    is_change = claim.clause.subject.pronoun in ("that", "this") and claim.clause.predicate.action.verb != "be"
    return claim._replace(clause=claim.clause._replace(subject=_THE_CHANGE)) if is_change else claim


def _when(condition: Condition | None) -> Phrase:
    return (*say(condition[0]), *condition[1]) if condition else ()


def _is_objectless(pair: Pair) -> bool:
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
    if is_bare and not _is_objectless(pair):
        return directive._replace(action=None, thing=(Piece(gerund(action.verb), "noun"), *say("in one case")))
    if _is_objectless(pair):
        noun = (
            *say("" if subject.plural else "a"),
            *subject.words[1:],
            *say("that"),
            *predicate_words(predicate, subject.plural),
        )
        return directive._replace(action=action._replace(object=Noun(noun), rest=()))
    said_first = pair.reason.span < pair.decision.span and lemmas(claim_words(claim), "noun") == lemmas(
        subject.words, "noun"
    )
    if said_first and action.object and action.object.pronoun in (("them",) if subject.plural else ("it",)):
        return directive._replace(action=action._replace(object=subject))
    return directive


def _directive_summaries(directive: Directive) -> Iterator[Phrase]:
    stance, action, thing, condition = directive
    when = _when(condition)
    if not action:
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


def reasons(pair: Pair) -> Iterator[Phrase]:
    claim = pair.reason.claim
    if pair.tie == "case":
        yield from ((*words, *_sequel(pair)) for words in _case_reasons(pair.reason))
    elif pair.reason.purpose:
        yield (*say("The aim was"), *pair.reason.purpose)
    elif _is_objectless(pair) and pair.sequel and pair.sequel.claim:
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
                *_when(claim.condition),
                *_sequel(pair),
            )
        opening = {"otherwise": "Otherwise", "aim": "That way,", "result": "As a result,"}.get(pair.tie, "")
        yield (*say(opening), *_stated(claim, pair), *_sequel(pair))
        if pair.tie == "cause" and not claim.condition and claim.force == "asserted":
            yield from ((*words, *_sequel(pair)) for words in _further_back(claim.clause))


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
        outcome = reported(_about_the_change(claim).clause, anyone=True)
        if claim.force == "asserted":
            yield (*say("In that case,"), *outcome)
        elif claim.force == "hedged":
            yield (*say("In that case, it seemed that"), *outcome)
        else:
            yield (
                *say(f"The open question was {claim.asks}" if claim.force == "asked" else "The concern was that"),
                *outcome,
            )


def _stated(claim: Claim, pair: Pair) -> Phrase:
    clause, directive = claim.clause, pair.decision.directive
    predicate = clause.predicate
    if pair.tie in ("aim", "otherwise") and not predicate.auxiliary and not predicate.is_past and not clause.more:
        predicate = predicate._replace(auxiliary="would")
    if (
        predicate.is_past
        and not predicate.auxiliary
        and predicate.action.verb not in ("be", "have")
        and not clause.more
    ):
        predicate = predicate._replace(auxiliary="have")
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
        doing = directive.action.words("gerund")[:1] if _is_objectless(pair) else say("doing so")
        clause = clause._replace(subject=Noun(doing))
    if pair.tie == "aim" and predicate.auxiliary in ("can", "could"):
        predicate = predicate._replace(adverbs=tuple(piece for piece in predicate.adverbs if piece.role != "spare"))
    words = reported(
        clause._replace(predicate=predicate),
        unreal=unreal,
        anyone=pair.tie in ("aim", "otherwise") and clause.subject.pronoun != "we",
    )
    hedge = "" if pair.tie == "aim" and claim.force == "hedged" else _BEFORE_REASON.get(claim.force, "")
    return (*say(hedge.lower()), *words, *_when(claim.condition))
