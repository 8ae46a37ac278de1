"""Putting a clause into reported speech: past tense, and no "we", "you" or "I"."""

from goodcall.judgment.wording import word_classes as classes
from goodcall.judgment.wording.phrases import Action, Clause, Noun, Phrase, Piece, Predicate, count, lemmas, say
from goodcall.privacy.vocabulary.inflection import participle

_PAST_MODALS = {"can": "could", "will": "would", "may": "might"}
_PROJECT = Noun(say("the project"))
# After one of these, what follows belongs to the verb and not to its object, so the object can move to the front.
_FOLLOWS_VERB = classes.words("to from into before after through by as via instead out up down off back until")
_PLACING = classes.words(
    "put store keep place leave save cache log include hold run mock call use write hardcode embed replay"
)


def reported(clause: Clause, *, unreal: bool = False, anyone: bool = False) -> Phrase:
    """`unreal` is for what did not happen ("would have failed"); `anyone` reads "you" and "I" as any person."""
    clause = _impersonal(clause, anyone)
    words = [*clause.setting, *clause.subject.words, *predicate_words(clause.predicate, clause.subject.plural, unreal)]
    for conjunction, predicate in clause.more:
        words += (*say(conjunction), *predicate_words(predicate, clause.subject.plural, unreal))
    return tuple(words)


def predicate_words(predicate: Predicate, plural: bool, unreal: bool = False) -> Phrase:
    action, auxiliary, negated, adverbs, _ = predicate
    negation = say("not" * negated)
    if auxiliary == "have":
        return (*say("had"), *adverbs, *negation, *action.words("participle"))
    if auxiliary == "must" and not negated:
        return (*adverbs, *say("had to"), *action.words("base"))
    if auxiliary:
        modal = (Piece(_PAST_MODALS.get(auxiliary, auxiliary), lemma=auxiliary),)
        if unreal and action.verb != "have" and auxiliary != "should":
            return (*modal, *adverbs, *negation, *say("have"), *action.words("participle"))
        # "still can't" is not "could still not"
        return (
            (*adverbs, *modal, *negation, *action.words("base"))
            if negated
            else (*modal, *adverbs, *action.words("base"))
        )
    if action.verb == "be":
        return (Piece("were" if plural else "was", lemma="be"), *adverbs, *negation, *action.words("base")[1:])
    if negated:
        return (*adverbs, *say("did not"), *action.words("base"))
    return (*adverbs, *action.words("past"))


def in_its_time(clause: Clause) -> Clause:
    """What was already past when the user spoke "had happened"."""
    predicate = clause.predicate
    if predicate.is_past and not (predicate.auxiliary or clause.more or predicate.action.verb in ("be", "have")):
        return clause._replace(predicate=predicate._replace(auxiliary="have"))
    return clause


def in_simple_tense(clause: Clause) -> Clause | None:
    """Says "it is only testing the parser" as "it only tests the parser"."""
    predicate = clause.predicate
    rest = predicate.action.rest
    at = next((at for at, piece in enumerate(rest[:2]) if piece.role == "verb" and piece.text.endswith("ing")), None)
    if (
        predicate.action.verb != "be"
        or at is None
        or rest[at].lemma in ("go", "be", "miss")
        or count(rest[at + 1 :], "verb") > 2
    ):
        return None
    if clause.more or "and" in lemmas(rest) or "or" in lemmas(rest):
        return None
    action = Action(rest[at].lemma, None, rest[at + 1 :], rest[:at])
    return clause._replace(predicate=predicate._replace(action=action))


def passive(action: Action) -> tuple[Noun, Action] | None:
    """The object, and what is done to it, if the action can safely be said that way round."""
    noun = action.object
    if not noun or action.then or action.verb in classes.NO_PASSIVE or (action.adverbs and count(action.adverbs, "")):
        return None
    following = action.rest[0].text if action.rest else "to"
    is_placed = action.verb in _PLACING and following in ("in", "on", "inside", "against", "at", "under", "behind")
    is_placed = is_placed or [piece.text for piece in action.rest[1:3]] == ["the", "same"]
    if following not in _FOLLOWS_VERB and not following.endswith("ly") and not is_placed:
        return None
    if following == "to" and action.rest and noun.words[-1].lemma in ("change", "access", "link", "call", "reference"):
        return None
    if noun.pronoun or lemmas(noun.words[:1]) & {"any", "anything", "anyone", "no"} or len(noun.words) > 7:
        return None
    return noun, Action("be", None, (Piece(participle(action.verb), "verb", action.verb), *action.rest))


def _impersonal(clause: Clause, anyone: bool) -> Clause:
    person, predicate = clause.subject.pronoun, clause.predicate
    if person not in ("we", "you", "i"):
        return clause
    is_general = anyone or predicate.auxiliary in ("can", "could", "should", "must")
    if is_general and not clause.more and not count(predicate.adverbs, "") and (turned := passive(predicate.action)):
        return clause._replace(subject=turned[0], predicate=predicate._replace(action=turned[1]))
    if person == "we":
        return clause._replace(subject=_PROJECT)
    if anyone:
        return clause._replace(subject=Noun(say("someone")))
    # "You" may be the agent or anyone, and a report has no word for "I". The mark keeps the clause out of an entry.
    is_agent = person == "you" and (predicate.is_past or predicate.auxiliary == "have" or predicate.action.verb == "be")
    return clause._replace(subject=Noun(say("the agent") if is_agent else (Piece(person, "unsayable"),)))
