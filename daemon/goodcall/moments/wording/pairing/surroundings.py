"""The clauses on each side of one that may be the decision, and the pairs that it forms with them."""

import re
from typing import Literal, NamedTuple

from goodcall.moments.wording.reading.discourse import Clause
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.word_classes import words
from goodcall.turn import Span

Tie = Literal["ground", "benefit", "aim", "otherwise", "result", "contrast", "case", "remark"]

TELLING = 2  # the weight at which a clause reads as a reason by itself
FEW_CLAUSES = 4
_EVIDENCE = re.compile(r"\b(?:already|anyway|anyways|only|never|nobody|anymore|yet|twice|always|still|every|same)\b")
_PRAISE = words("fine good great ok okay nice right correct perfect well")
_FORESEEING = words("would will might may could can")
_GIVES_REASON = ("because", "so that", "otherwise")


class Pair(NamedTuple):
    decision: Move
    reason: Move
    tie: Tie
    spans: tuple[Span, Span]
    rank: float  # the likelier to be the point of the turn, the higher
    sequel: Move | None = None  # what the reason leads to, or adds
    opens_turn: bool = False  # its first clause answers the agent, so "this" is the agent's work
    is_stated: bool = False  # a word such as "because" or "if" ties the two

    @property
    def reason_is_first(self) -> bool:
        return self.spans[1] < self.spans[0]

    @property
    def needs_sequel(self) -> bool:
        """What comes before a "but" is not the point, and a bland fact is a reason only with what it leads to."""
        is_bland = not self.is_stated and weight(self.reason) < TELLING
        return bool(self.sequel and (self.sequel.joint == "but" or is_bland))


def weight(move: Move) -> int:
    """How much a clause sounds like a reason, when no link says that it is one."""
    node = move.plain or move.node
    signs = node.is_troubling, bool(_EVIDENCE.search(" ".join(node.words))), node.denies
    return 2 * sum(signs) + bool(_FORESEEING.intersection(node.auxiliaries))


def is_praise(move: Move) -> bool:
    node = move.node
    return not node.is_negated and (bool(node.having(*_PRAISE)) or node.words[-1] in ("works", "worked"))


def fact(clause: Clause | None) -> Move | None:
    """What a clause states about the work. What it states about the speaker is no reason."""
    move = clause.move if clause else None
    is_stated = move and move.kind in ("claim", "verdict") and move.force != "asked"
    return move if move and is_stated and move.node.doer != "i" and move.node.lemma != "wonder" else None


def ground(clause: Clause | None) -> Move | None:
    """A fact, or a need, a possibility or a wish, which can be a reason too."""
    move = clause.move if clause else None
    if move and move.plain and (move.kind == "spare" or move.is_wish):
        return move
    if move and move.plain and ("can" in move.plain.auxiliaries or move.plain.lemma in ("need", "have")):
        return move if move.plain.doer != "i" and "should" not in move.plain.auxiliaries else None
    return fact(clause)


class Surroundings(NamedTuple):
    clauses: list[Clause]
    at: int
    move: Move

    @property
    def clause(self) -> Clause:
        return self.clauses[self.at]

    @property
    def brevity(self) -> int:
        """From 0 to 2. The shorter a turn, the likelier that two neighbours are about one thing."""
        if len(self.clauses) > FEW_CLAUSES:
            return 0
        return 1 + (sum(clause.opens for clause in self.clauses) <= 2 and all(clause.move for clause in self.clauses))

    @property
    def is_dependent(self) -> bool:
        """Whether the clause is itself the reason for another."""
        return self.clause.link in _GIVES_REASON

    def near(self, offset: int) -> Clause | None:
        at = self.at + offset
        return self.clauses[at] if 0 <= at < len(self.clauses) else None

    @property
    def next_belongs_further_on(self) -> bool:
        """In "Since A, B", A is the reason for B."""
        after, later = self.near(1), self.near(2)
        return bool(after and after.link == "because" and after.opens and later and not later.opens)

    @property
    def next_is_conceded(self) -> bool:
        """Whether a "but" follows the next clause, so that it may argue the other way."""
        later = self.near(2)
        return bool(later and later.link == "but" and not later.opens and not fact(later))

    @property
    def next_weight(self) -> int:
        """The weight of the next clause, or of the one that it leads into."""
        after, later = self.near(1), self.near(2)
        moves = [after and after.move, fact(later) if later and later.link in ("and", "so") else None]
        return max(weight(move) for move in moves if move)

    def pair(self, offset: int, tie: Tie, rank: float) -> Pair:
        """With the clause at `offset` as its reason."""
        reason, first = self.clauses[self.at + offset], self.at + min(0, offset)
        assert reason.move
        links = (reason.link, reason.link if offset > 0 else self.clause.link)
        return Pair(
            self.move,
            reason.move,
            tie,
            (self.clause.span, reason.span),
            rank - self.at / 100,
            self._sequel(offset),
            opens_turn=first == 0,
            is_stated=any(link in (*_GIVES_REASON, "so") for link in links),
        )

    def _sequel(self, offset: int) -> Move | None:
        after = self.near(offset + 1) if offset != -1 else None
        said = fact(after)
        if not (after and said) or after.opens or not (after.link in ("so", "and", "but") or offset == -2):
            return None
        return said._replace(joint=after.link if after.link in ("so", "but") else "and")
