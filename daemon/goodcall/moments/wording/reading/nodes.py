"""A parsed sentence as trees of words, which the writer takes apart without changing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from goodcall.moments.syntax import ROOT, Arc
from goodcall.moments.wording.reading.lexicon import look_up
from goodcall.moments.wording.reading.tokens import Token
from goodcall.moments.wording.word_classes import BE, NEGATIVES, TROUBLE
from goodcall.turn import Span

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_AUXILIARY_BASES = dict.fromkeys((*BE, "be", "been", "being"), "be")


@dataclass(frozen=True, eq=False)
class Node:
    at: int  # its place in the sentence
    token: Token
    tag: str
    label: str
    sureness: float = 1.0
    children: tuple[Node, ...] = ()
    after_comma: bool = False

    @property
    def word(self) -> str:
        return self.token.text

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_finite(self) -> bool:
        return (self.child("aux", "auxpass") or self).tag in ("MD", "VBZ", "VBP", "VBD")

    @property
    def is_past(self) -> bool:
        return (self.child("aux", "auxpass") or self).tag == "VBD"

    @property
    def opens_with_question_word(self) -> bool:
        return self.in_order()[0].tag.startswith("W")

    @property
    def is_name(self) -> bool:
        return self.token.kind == "name"

    @property
    def is_plural(self) -> bool:
        if self.is_name:
            return self.token.name.plural
        is_joined = bool(self.child("conj")) and any(part.word == "and" for part in self.every("cc"))
        return is_joined or self.token.readings.plural or self.word in ("they", "them", "these", "those", "people")

    @property
    def lemma(self) -> str:
        readings = self.token.readings
        return _AUXILIARY_BASES.get(self.word) or (readings.verb if self.is_verb else readings.noun) or self.word

    @property
    def subject(self) -> Node | None:
        return self.child(*SUBJECTS)

    @property
    def doer(self) -> str:
        """The subject's word, if it has a subject."""
        return self.subject.word if self.subject else ""

    @property
    def auxiliaries(self) -> list[str]:
        return [child.word for child in self.every("aux", "auxpass")]

    @property
    def is_negated(self) -> bool:
        return bool(self.child("neg"))

    @property
    def denies(self) -> bool:
        """Whether a negative word stands anywhere in it."""
        return not NEGATIVES.isdisjoint(self.words)

    @property
    def is_troubling(self) -> bool:
        """Whether it speaks of something going wrong."""
        has_excess = any(part.having("too") and part.tag in ("JJ", "RB") for part in self.walk())
        return has_excess or any(not TROUBLE.isdisjoint((part.lemma, part.word)) for part in self.walk())

    @property
    def words(self) -> list[str]:
        return [node.word for node in self.in_order()]

    @property
    def span(self) -> Span:
        said = [node for node in self.in_order() if node.token.kind != "mark"] or [self]
        return said[0].token.span[0], said[-1].token.span[1]

    def every(self, *labels: str) -> list[Node]:
        return [child for child in self.children if child.label in labels]

    def child(self, *labels: str) -> Node | None:
        return next(iter(self.every(*labels)), None)

    def having(self, *words: str) -> Node | None:
        return next((child for child in self.children if child.word in words), None)

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def in_order(self) -> list[Node]:
        return sorted(self.walk(), key=lambda node: node.at)

    def without(self, *gone: Node | None) -> Node:
        """The tree without these nodes, at any depth, and what hangs from them."""
        places = {node.at for node in gone if node}
        return replace(self, children=tuple(child.without(*gone) for child in self.children if child.at not in places))

    def plus(self, child: Node) -> Node:
        return replace(self, children=(*self.children, child))

    def supplied(self, word: str, tag: str, label: str, at: int) -> Node:
        """A word that the user left unsaid."""
        return Node(at, Token("word", word, self.token.span, look_up(word)), tag, label)

    def moved(self, by: int) -> Node:
        return replace(self, at=self.at + by, children=tuple(child.moved(by) for child in self.children))

    def swapping(self, old: Node, new: Node) -> Node:
        """The tree with `new` in the role of `old`."""
        if self.at == old.at:
            return replace(new.moved(old.at - new.at), label=old.label)
        return replace(self, children=tuple(child.swapping(old, new) for child in self.children))


def trees(tokens: list[Token], arcs: list[Arc]) -> list[Node]:
    """A tree for each clause that hangs from the root. Marks are left out: the parser does not place them."""

    def below(head: int) -> Iterator[Node]:
        for at, (token, arc) in enumerate(zip(tokens, arcs, strict=True)):
            if arc.head == head and token.kind == "mark":
                yield from below(at)
            elif arc.head == head:
                yield Node(
                    at, token, arc.tag, arc.label, arc.sureness, tuple(below(at)), at > 0 and tokens[at - 1].text == ","
                )

    return list(below(ROOT))
