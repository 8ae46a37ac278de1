"""A verb and its auxiliaries, moved one step into the past as reported speech moves them."""

from itertools import pairwise
from typing import Literal, NamedTuple, Self

from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.saying.telling import insist
from goodcall.moments.wording.word_classes import BE, MODALS
from goodcall.privacy.vocabulary.inflection import gerund, participle, past

Form = Literal["base", "gerund", "participle", "past"]

_PAST_MODALS = {"will": "would", "can": "could", "may": "might"}
_LEMMAS = {"does": "do", "did": "do", "has": "have", "had": "have"} | dict.fromkeys(
    ("is", "are", "am", "was", "were", "been", "being"), "be"
)
# The forms that may follow each auxiliary.
_FOLLOWS = {"be": {"gerund", "participle"}, "get": {"participle"}, "have": {"participle"}}


class Verbs(NamedTuple):
    first: str  # a modal, or the base form of the verb that takes the tense
    rest: tuple[str, ...] = ()
    is_auxiliary: bool = True

    @property
    def joined_form(self) -> Form:
        """The form of a second verb after "and"."""
        if not self.rest:
            return "past"
        if self.first in MODALS and len(self.rest) == 1:
            return "base"
        return "gerund" if self.rest[-1].endswith("ing") else "participle"

    def passive(self, done: str) -> Self:
        if not self.rest:
            return self._replace(first="be", rest=(done,), is_auxiliary=True)
        being = {"base": "be", "gerund": "being", "participle": "been"}[self.joined_form]
        return self._replace(rest=(*self.rest[:-1], being, done))

    def perfect(self, node: Node) -> Self | None:
        """One more step back, where that means the same: "would have broken", or "had broken" for "broke"."""
        if (
            self.first in ("would", "might")
            and self.rest[0] != "have"
            and ("will" not in node.auxiliaries or node.is_troubling)
        ):
            return self._replace(rest=("have", _participle(self.rest[0]), *self.rest[1:]))
        if (
            node.is_past
            and self.first != "have"
            and self.first not in MODALS
            and "gone" not in self.rest
            and (self.rest or self.first != "be")
        ):
            return self._replace(first="have", rest=(_participle(self.first), *self.rest), is_auxiliary=True)
        return None

    def spelt(self, *, is_plural: bool, negation: str, adverbs: list[str]) -> list[str]:
        first = self.first if self.first in MODALS else past(self.first)
        if self.first == "be":
            first = "were" if is_plural else "was"
        early = [word for word in adverbs if word in ("still", "probably", "apparently")] if negation else []
        between = [*negation.split(), *(word for word in adverbs if word not in early)]
        if self.is_auxiliary:
            return [first, *early, *between, *self.rest]
        return [*early, "did", *between, self.first] if negation == "not" else [*early, *between, first]


def _participle(verb: str) -> str:
    return "been" if verb == "be" else participle(verb)


def _lemma(node: Node) -> str:
    return _LEMMAS.get(node.word) or node.lemma


def _forms(node: Node) -> set[str]:
    irregular = {"be": {"base"}, "been": {"participle"}, "being": {"gerund"}}
    return irregular.get(node.word) or set(node.token.readings.forms)


def _chain(node: Node) -> list[Node]:
    """The auxiliaries and the verb, checked against each other."""
    chain = [*sorted(node.every("aux", "auxpass"), key=lambda part: part.at), node]
    insist(node.token.readings.verb or node.lemma == "be", "not a verb")
    for helper, verb in pairwise(chain):
        insist(_forms(verb) & _FOLLOWS.get(_lemma(helper), {"base"}), "verbs that do not match")
    return chain


def backshifted(node: Node, *, supposed: bool = False) -> Verbs:
    """`supposed`: it follows "otherwise", so even the present tense means "would"."""
    first, *rest = _chain(node)
    if _lemma(first) == "do" and rest:
        first, *rest = rest
    elif not rest:
        insist(first.word in BE or _forms(first) & {"base", "s", "past"}, "no tense")
    after = tuple(verb.word for verb in rest)
    if first.word in MODALS:
        insist(rest, "not a verb")
        return Verbs(_PAST_MODALS.get(first.word, first.word), after)
    insist(first.word != "to", "no tense")
    if _lemma(first) == "get" and rest:
        return Verbs("would", ("be", *after)) if supposed else Verbs("be", after)
    if supposed:
        return Verbs("would", (_lemma(first), *after))
    return Verbs(_lemma(first), after, is_auxiliary=bool(rest) or _lemma(first) == "be")


def in_form(node: Node, form: Form) -> str:
    insist(node.token.readings.verb or node.lemma == "be", "not a verb")
    verb = _lemma(node)
    if verb == "be":
        return {"base": "be", "gerund": "being", "participle": "been", "past": "was"}[form]
    return verb if form == "base" else {"gerund": gerund, "participle": participle, "past": past}[form](verb)


def as_infinitive(node: Node, form: Form) -> list[str]:
    """The verbs with no tense: "be cached" or "being cached", for "is cached" as for "be cached"."""
    first, *rest = _chain(node)
    insist(first.word not in MODALS and (not rest or _lemma(first) in ("be", "get")), "verbs that do not match")
    if rest and "gerund" in _forms(rest[0]):
        first, *rest = rest
    return [in_form(first, form), *(verb.word for verb in rest)]
