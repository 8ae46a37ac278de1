"""What the grammar builds: phrases that are already in the words of a report."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from goodcall.judgment.wording.word_classes import TROUBLE
from goodcall.privacy.vocabulary.inflection import gerund, participle, past

# With one of these, leaving out a circumstance would claim more: "not in tests" is not "never".
NARROWS = re.compile(
    r"(?i)\b(?:no|not|none|nobody|nothing|never|only|too|rejected|against|questioned|doubted|instead|over|than"
    r"|(?:leav|skipp|avoid|dropp|disabl|remov|delet)ing|every|all|any|same|different|case where|if|when|unless"
    r"|replacing)\b"
)

Role = Literal[
    "",
    "noun",
    "verb",
    "quality",
    "pronoun",  # points at something outside the phrase
    "pointer",  # "the change": clear to the reader, but it names nothing
    "vague",  # stands for a name, and says little
    "gap",  # a name was left out here; has no text
    "lost",  # a phrase such as "for Acme" was left out here
    "spare",  # the phrase is as true without it
    "unsayable",  # understood, but a report has no true word for it
]


class Piece(NamedTuple):
    text: str
    role: Role = ""
    lemma: str = ""
    adjunct: int = 0  # on the first piece of a phrase of place, time or means: how many pieces the phrase has


Phrase = tuple[Piece, ...]
Form = Literal["base", "gerund", "past", "participle"]
_INFLECT: dict[Form, Callable[[str], str]] = {"base": str, "gerund": gerund, "past": past, "participle": participle}


def say(*words: str) -> Phrase:
    return tuple(Piece(word) for word in words if word)


def plain(phrase: Phrase) -> str:
    return " ".join(piece.text for piece in phrase if piece.text)


def lemmas(phrase: Phrase, *roles: Role) -> set[str]:
    return {piece.lemma or piece.text for piece in phrase if not roles or piece.role in roles}


def count(phrase: Phrase, *roles: Role) -> int:
    return sum(piece.role in roles for piece in phrase)


def is_troubling(phrase: Phrase) -> bool:
    return bool(lemmas(phrase) & TROUBLE)


class Noun(NamedTuple):
    """A noun phrase."""

    words: Phrase
    plural: bool = False
    pronoun: str = ""  # as typed, if that is all there is to it


class Action(NamedTuple):
    """A verb and what follows it, in no tense."""

    verb: str
    object: Noun | None = None
    rest: Phrase = ()
    adverbs: Phrase = ()  # before the verb
    then: "tuple[str, Action] | None" = None  # "and" or "or", and the next action

    @property
    def after_verb(self) -> Phrase:
        return (*(self.object.words if self.object else ()), *self.rest)

    def words(self, form: Form) -> Phrase:
        verb = "been" if (self.verb, form) == ("be", "participle") else _INFLECT[form](self.verb)
        more = (*say(self.then[0]), *self.then[1].words(form)) if self.then else ()
        return (*self.adverbs, Piece(verb, "verb", self.verb), *self.after_verb, *more)


class Predicate(NamedTuple):
    action: Action
    auxiliary: str = ""  # a modal verb or "have", as typed
    negated: bool = False
    adverbs: Phrase = ()  # those before any "not"
    is_past: bool = False


class Clause(NamedTuple):
    subject: Noun
    predicate: Predicate
    more: tuple[tuple[str, Predicate], ...] = ()  # further predicates, each after its conjunction
    setting: Phrase = ()  # what came before the subject: "on weekdays"
