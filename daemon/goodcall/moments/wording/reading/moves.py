"""What a clause does: ask for something, refuse it, doubt it or state a fact."""

from typing import Literal, NamedTuple

from goodcall.moments.wording.reading.nodes import Node

Kind = Literal[
    "act",  # a verb phrase to be done: "drop the index"
    "require",  # a clause to be made true: "the key should include the locale"
    "want",  # a noun phrase
    "spare",  # a noun or verb phrase that is not needed
    "accept",  # a verb phrase that the user does not mind
    "verdict",  # a clause that calls an option good or bad
    "why",  # a clause whose sense is questioned
    "case",  # a question about what happens under a condition
    "claim",  # a clause that is said to be true
]
Force = Literal["firm", "advised", "tentative", "asked"]


class Move(NamedTuple):
    kind: Kind
    node: Node
    force: Force = "firm"
    refuses: bool = False  # the negation of an act, a want or a requirement, which `node` then lacks
    plain: Node | None = None  # the whole clause, if it was a statement
    topic: Node | None = None  # the X of "the problem with X is that"
    joint: str = "and"  # how it is tied to a reason that it continues

    @property
    def is_wish(self) -> bool:
        return bool(self.plain and self.plain.lemma == "want" and self.kind in ("act", "want", "require"))

    @property
    def is_directive(self) -> bool:
        return self.kind not in ("claim", "case")
