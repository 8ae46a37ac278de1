"""A moment, and every step that it can take.

    candidate ─ raised ─ suggested ─ raised at once ─ captured ⇄ rejected
        └──────────┴──────────────── kept ───────────────┴──────────┘
                                       └─ closed (from captured and rejected too)

A step returns a new moment and changes nothing else: `publish` writes it. A dropped moment is simply removed.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

from goodcall import clock
from goodcall.moments.judgment import Assessment, Category, Wording
from goodcall.moments.titles import given_title, title_of
from goodcall.privacy.places import Place
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

Phase = Literal[
    "candidate",  # doubtful; in neither store
    "suggested",  # confirmed, but it waits for the user; in neither store
    "captured",  # in the stores, and not reviewed yet
    "rejected",  # captured, and then a model found nothing in it; in the sidecar only
    "kept",  # by the user, who can still change it
    "closed",  # past its review window
]

Source = Literal["live", "swept"]
"""`live` if it was captured with no step of the user's."""

State = Literal["live", "swept", "candidate"]
"""How `queue` and the review list a moment."""

Writer = Literal["built-in", "model", "user"]


@dataclass(frozen=True, kw_only=True)
class Moment:
    turn: Turn
    place: Place
    phase: Phase
    category: Category  # for a candidate, only the nearest one
    score: float
    found_at: str
    source: Source = "swept"
    due: bool = False  # its lines have yet to be written
    wording: Wording | None = None
    writer: Writer | None = None  # None also for wording from another machine, or edited in the file
    model_title: str | None = None

    def __post_init__(self) -> None:
        if not self.is_captured and (self.due or self.source == "live"):
            raise ValueError(f"a {self.phase} moment is in neither store")
        if self.writer and not self.wording:
            raise ValueError("an unworded moment has no writer")

    @classmethod
    def found(cls, item: IndexedTurn, assessment: Assessment, *, at_once: bool = False) -> Self:
        """A new moment. If it is confirmed, it is captured `at_once` or else suggested."""
        new = cls(
            turn=item.turn,
            place=item.place,
            phase="candidate",
            category=assessment.category,
            score=assessment.score,
            found_at=clock.stamp(),
        )
        return new.raised(assessment.category, at_once=at_once) if assessment.verdict == "capture" else new

    @property
    def id(self) -> str:
        """A turn has at most one moment, so every machine derives the same id."""
        return self.turn.id

    @property
    def title(self) -> str:
        """One private line that says what it was: a model's, or else the user's own decisive words."""
        return self.model_title or title_of(self.turn)

    @property
    def is_captured(self) -> bool:
        """Whether it has a sidecar line, or is due to get one."""
        return self.phase not in ("candidate", "suggested")

    @property
    def is_open(self) -> bool:
        """Whether it still awaits the user's decision."""
        return self.phase not in ("kept", "closed")

    @property
    def state(self) -> State:
        if self.phase in ("candidate", "rejected"):
            return "candidate"
        return "candidate" if self.source == "swept" and self.category == "other" else self.source

    @property
    def rank(self) -> tuple[bool, float, str]:
        """Sorts the best first."""
        return self.state == "candidate", -self.score, self.id

    @property
    def category_if_kept(self) -> Category:
        """A candidate is filed under "other" unless it is promoted."""
        return "other" if self.state == "candidate" else self.category

    def may_be_reworded(self, *, on_request: bool) -> bool:
        """Whether a model may replace its wording. What the user has written, or has seen and kept, is theirs."""
        if self.wording is None:
            return True
        if on_request:
            return self.phase != "closed" and self.writer != "user"
        return self.is_open and self.writer == "built-in"

    def raised(self, category: Category, *, at_once: bool = False) -> Self:
        """Returns it as confirmed by the screen, a reply or a model, unless it is captured, rejected or decided."""
        if self.is_captured:
            return self
        if at_once:
            return replace(self, phase="captured", category=category, source="live", due=True)
        return replace(self, phase="suggested", category=category)

    def rescored(self, score: float) -> Self:
        """The screen has seen more, such as the reply. A capture keeps the score in its sidecar line."""
        return self if self.is_captured else replace(self, score=score)

    def ranked(self, score: float) -> Self:
        """A model has confirmed it, and said how strongly."""
        return replace(self, score=score)

    def doubted(self) -> Self:
        """What was only suggested turns out to repeat another capture."""
        return replace(self, phase="candidate") if self.phase == "suggested" else self

    def rejected(self) -> Self:
        """A model found nothing in this capture: it loses its wording and is listed as a candidate.

        It was announced, so its sidecar line stays until the user drops it. What the user has kept is not affected.
        """
        return replace(self.unworded(), phase="rejected") if self.phase == "captured" else self

    def reinstated(self) -> Self:
        """A model has confirmed it after all."""
        return replace(self, phase="captured") if self.phase == "rejected" else self

    def kept(self, category: Category | None = None) -> Self:
        """The user keeps it, which opens its review window even if that was closed."""
        return replace(
            self, phase="kept", category=category or self.category_if_kept, due=self.due or not self.is_captured
        )

    def closed(self) -> Self:
        """Returns it as kept for good, once its session's review is finished."""
        return replace(self if self.is_captured else self.kept(), phase="closed")

    def filed_under(self, category: Category) -> Self:
        return replace(self, category=category)

    def titled(self, title: str | None) -> Self:
        """Returns it with a model's title, redacted and cut. One that is missing or too short changes nothing."""
        return replace(self, model_title=given_title(title) or self.model_title)

    def untitled(self) -> Self:
        return replace(self, model_title=None)

    def worded(self, wording: Wording, writer: Writer | None) -> Self:
        return replace(self, wording=wording, writer=writer)

    def unworded(self) -> Self:
        return replace(self, wording=None, writer=None)

    def made_due(self) -> Self:
        """Returns it marked so that whichever of its lines is missing gets written."""
        return replace(self, due=self.is_captured)

    def written(self) -> Self:
        return replace(self, due=False)
