"""One attempt at a sentence: which recastings it takes, and what it turns out to say."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.word_classes import LIGHT_WORDS, words
from goodcall.turn import Span

Choice = tuple[str, Span]
CUT = "cut"  # the one kind of choice that loses a detail

# Getting these wrong changes who does what. The others only group words that keep their order anyway.
_SKELETON = frozenset(
    {"ROOT", "nsubj", "nsubjpass", "csubj", "ccomp", "advcl", "relcl", "xcomp", "dobj", "conj", "acl"}
)
_POINTED = words("error every each per")
_LIMITS = words("except unless excluding apart but only until")
_LEAST_SURE, _LEAST_SURE_OF_SKELETON = 0.25, 0.5


class UnsayableError(Exception):
    """The words cannot be reported faithfully. The message names the rule, and never holds the user's text."""

    remedy: Choice | None = None  # a cut that would leave those words out


def insist(condition: object, rule: str) -> None:
    if not condition:
        raise UnsayableError(rule)


def _may_be_the_point(part: Node) -> bool:
    is_exact = any(word.is_name or word.tag == "CD" or word.lemma in _POINTED for word in part.walk())
    return part.is_troubling or part.denies or is_exact or part.label in ("relcl", "acl")


@dataclass
class Telling:
    chosen: frozenset[Choice] = frozenset()
    may_cut: bool = True  # false under a refusal, where a lost detail would widen what was refused
    states_fact: bool = False  # then a detail is more likely to be the point
    denies: bool = False  # the clause in hand is negative, so its "yet" can stay
    was_averted: bool = False  # it tells what would have come of a thing that was refused
    known: frozenset[str] = frozenset()  # "it" or "they", if the reader has already met something for them to be
    offered: list[Choice] = field(default_factory=list)
    topics: set[str] = field(default_factory=set)  # the nouns that tell this decision from others
    content: set[str] = field(default_factory=set)  # those, and such verbs, adjectives and numbers
    stand_ins: list[str] = field(default_factory=list)
    blanks: int = 0  # names and pointers for which little could be said

    def takes(self, kind: str, node: Node) -> bool:
        """Offers another way to say `node`, and tells whether this attempt takes it."""
        self.offered.append((kind, node.token.span))
        return self.offered[-1] in self.chosen

    @contextmanager
    def exactly(self, *, when: bool = True) -> Iterator[None]:
        """Nothing may be cut inside a negation, a condition or a subject, where less detail would claim more."""
        before = self.may_cut
        self.may_cut = before and not when
        yield
        self.may_cut = before

    @contextmanager
    def dispensable(self, node: Node | None) -> Iterator[None]:
        """If the words inside cannot be said, the next attempt cuts `node`."""
        try:
            yield
        except UnsayableError as error:
            error.remedy = error.remedy or ((CUT, node.token.span) if node else None)
            raise

    def shortened(self, parts: list[Node], can_cut: Callable[[Node], bool]) -> tuple[list[Node], Node | None]:
        """The phrases that follow a word, less those at the end that this attempt cuts, and the next that could go."""
        is_limited = any(word in _LIMITS for part in parts for word in part.words)
        while parts and self.may_cut and not is_limited and can_cut(parts[-1]):
            if self.states_fact and _may_be_the_point(parts[-1]):
                break
            if not self.takes(CUT, parts[-1]):
                return parts, parts[-1]
            parts = parts[:-1]
            while parts and parts[-1].label == "cc":
                parts = parts[:-1]
        return parts, None

    def note(self, node: Node) -> None:
        """Records a word that is said."""
        insist(node.sureness >= (_LEAST_SURE_OF_SKELETON if node.label in _SKELETON else _LEAST_SURE), "unsure parse")
        is_noun = node.tag.startswith("NN")
        if (is_noun or node.tag.startswith(("VB", "JJ", "CD"))) and node.lemma and node.lemma not in LIGHT_WORDS:
            self.content.add(node.lemma)
            self.topics.update([node.lemma] if is_noun else [])
        if node.word in ("already", "twice"):
            self.content.add(node.word)
        if is_noun and (node.is_name or node.token.readings.is_known):
            self.known |= {"they" if node.is_plural else "it"}
