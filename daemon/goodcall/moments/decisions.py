"""The review's events in the ledger, and what they add up to. None holds any text."""

from dataclasses import dataclass, field

from goodcall.errors import GoodcallError
from goodcall.moments.forgotten import Forgotten
from goodcall.moments.judgment import Category
from goodcall.store.ledger import Ledger, LedgerEvent
from goodcall.turn import Turn


class RefusedError(GoodcallError):
    """A well-formed action that the review does not allow."""

    code = "refused"


class Keep(LedgerEvent, tag="keep"):
    """A promotion is a keep with a confirmed category."""

    ids: list[str]
    categories: dict[str, Category]


class Edit(LedgerEvent, tag="edit"):
    """The user has worded these. It takes effect with the keep that follows."""

    ids: list[str]


class Plain(LedgerEvent, tag="plain"):
    """These need not be anonymized. It takes effect with the keep that follows."""

    ids: list[str]


class Drop(LedgerEvent, tag="drop"):
    ids: list[str]
    undecided: bool = False  # they were only left over when a review was finished


class Finish(LedgerEvent, tag="finish"):
    """Closes the review window of these moments."""

    ids: list[str]
    sessions: list[str]  # empty after a finished capture was worded by hand
    unnamed_in: str | None = None  # a hash of the user's folder, if they left the choice of session to us


class Settle(LedgerEvent, tag="settle"):
    """The stores and the database agree with every event before this one."""


ReviewEvent = Keep | Edit | Plain | Drop | Finish | Settle


@dataclass
class Unsettled:
    """The decisions that are recorded, but may not have been carried out."""

    kept: dict[str, Category] = field(default_factory=dict)
    edited: set[str] = field(default_factory=set)
    plain: set[str] = field(default_factory=set)
    dropped: set[str] = field(default_factory=set)
    finished: set[str] = field(default_factory=set)
    has_events: bool = False

    def __bool__(self) -> bool:
        return self.has_events


class Decisions:
    """Where each moment stands with the user. Record an event here, holding the stores' lock, and nowhere else."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.kept: dict[str, Category] = {}
        self.dropped: set[str] = set()  # and not kept since, which only `mark` can do
        self.dropped_on_purpose: set[str] = set()  # one that was only left over keeps another machine's line
        self.closed: set[str] = set()
        self.edited: set[str] = set()
        self.plain: set[str] = set()
        self.finishes: list[Finish] = []
        self.latest: Keep | Drop | None = None  # unless a review has been finished since
        self.unsettled = Unsettled()
        events: list[ReviewEvent] = ledger.read(Keep, Edit, Plain, Drop, Finish, Settle)
        for event in events:
            self._fold(event)

    def record(self, event: ReviewEvent) -> None:
        """Returns once the decision is on disk."""
        self._fold(self._ledger.append(event))

    def record_carried_out(self, event: ReviewEvent) -> None:
        """Records a decision from another machine, whose lines come with it. A drop or a finish is still to do."""
        self.record(event)
        self.unsettled = Unsettled(dropped=self.unsettled.dropped, finished=self.unsettled.finished, has_events=True)

    def is_turned_down(self, id: str, forgotten: Forgotten) -> bool:
        """Whether the user has dropped or forgotten this moment."""
        return id in self.dropped or id in forgotten.ids

    def finished_at(self, session: str) -> str | None:
        """When the session's review was last finished."""
        return max((finish.ts for finish in self.finishes if session in finish.sessions), default=None)

    def has_reviewed(self, turn: Turn) -> bool:
        """Whether the review of the turn's session was finished after the turn was typed."""
        return turn.ts <= (self.finished_at(turn.session) or "")

    def _fold(self, event: ReviewEvent) -> None:
        unsettled = self.unsettled
        unsettled.has_events = True
        match event:
            case Keep(ids, categories):
                self.kept |= categories
                unsettled.kept |= categories
                for undone in (self.dropped, self.dropped_on_purpose, self.closed, unsettled.dropped):
                    undone.difference_update(ids)
                self.latest = event
            case Drop(ids, undecided):
                self.dropped.update(ids)
                self.dropped_on_purpose.update(() if undecided else ids)
                unsettled.dropped.update(ids)
                for id in ids:
                    self.kept.pop(id, None)
                    unsettled.kept.pop(id, None)
                self.latest = event
            case Edit(ids):
                self.edited.update(ids)
                unsettled.edited.update(ids)
            case Plain(ids):
                self.plain.update(ids)
                unsettled.plain.update(ids)
            case Finish(ids, sessions):
                self.closed.update(ids)
                unsettled.finished.update(ids)
                self.finishes.append(event)
                self.latest = None if sessions else self.latest
            case Settle():
                self.unsettled = Unsettled()
