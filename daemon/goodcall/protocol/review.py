"""Showing what awaits review, and deciding on it."""

import datetime
from typing import Annotated, Literal

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.method import Method, Params
from goodcall.protocol.outcomes import Outcome

_Time = Annotated[datetime.datetime, msgspec.Meta(tz=True)]
ItemState = Literal["live", "swept", "candidate"]
RepoAnswer = Literal["plain", "anonymize", "skip", "leave"]


class FolderParams(Params):
    folder: str | None = None  # the user's; its sessions come first


class Period(Params):
    """What was typed from `since` to `until`, in any session. With nothing given, all that waits."""

    since: _Time | None = None
    until: _Time | None = None
    new: bool = False  # only what was found after a review was last finished


class ReviewParams(FolderParams):
    # What is under review. Without these, the sessions of the ids below, or else the first in `review_sessions`.
    session: str | None = None
    top: Annotated[int, msgspec.Meta(ge=1)] | None = None
    period: Period | None = None
    only: list[str] | None = None  # the whole ids of the items that the user has seen

    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    promote: tuple[str, ...] = ()
    edit: dict[str, dict[str, str]] = msgspec.field(default_factory=dict)
    keep_confirmed: bool = False
    drop_candidates: bool = False
    repos: dict[str, RepoAnswer] = msgspec.field(default_factory=dict)
    keep_best: Annotated[int, msgspec.Meta(ge=1)] | None = None
    finish: bool = False

    @property
    def is_across_sessions(self) -> bool:
        return self.top is not None or self.period is not None

    @property
    def named_ids(self) -> list[str]:
        return [*self.keep, *self.drop, *self.promote, *self.edit]

    @property
    def acts_on_the_list(self) -> bool:
        return bool(self.keep_best or self.keep_confirmed or self.drop_candidates or self.repos or self.finish)

    @property
    def has_actions(self) -> bool:
        return bool(self.named_ids) or self.acts_on_the_list


@agent_sees("""
    id session ts state category promotes_to kept summary why_it_was_good user_signal agent_context anonymized repo
    branch user_words later_reason agent_words agent_actions follows episode outcome title
""")
class Item(msgspec.Struct, kw_only=True):
    id: str
    session: str
    ts: str
    state: ItemState
    category: str
    promotes_to: str | None  # for a candidate
    kept: bool
    summary: str | None
    why_it_was_good: str | None
    user_signal: str | None
    agent_context: str | None
    anonymized: bool
    repo: str | None  # or the folder, outside a repository with a remote
    branch: str | None
    user_words: str
    later_reason: str | None  # the next turn, if it explains this one
    agent_words: str
    agent_actions: tuple[str, ...]
    follows: str | None  # the item that says the same, better
    episode: str  # the id of the first moment about the same decision
    outcome: Outcome | None
    title: str


@agent_sees("session last_finished items unknown_repos")
class Listing(msgspec.Struct):
    session: str | None  # null unless just one is under review
    last_finished: str | None
    items: list[Item]
    unknown_repos: dict[str, int]  # the captures from each repo that has no rule


@agent_sees("sessions entries discarded")
class Finished(msgspec.Struct):
    sessions: list[str]
    entries: list[str]  # in the stores, for good
    discarded: list[str]  # undecided, and never written


@agent_sees("kept dropped plain rules older_entries finished caught_up")
class Reviewed(Listing):
    kept: list[Item]
    dropped: list[str]
    plain: list[str]
    rules: dict[str, Literal["anonymize", "skip"]]
    older_entries: dict[str, int]  # still in the stores, from each repo that was just skipped
    finished: Finished | None
    caught_up: bool


@agent_sees("id field reason")
class RefusedEdit(msgspec.Struct):
    """The details of a `refused` error about an edit."""

    id: str
    field: str
    reason: str


class SessionSummary(msgspec.Struct):
    id: str
    repo: str | None
    ts: str  # of its latest moment
    here: bool
    undecided: int
    kept: int


class WaitingSessions(msgspec.Struct):
    sessions: list[SessionSummary]
    held_back: int
    caught_up: bool


class QueueItem(msgspec.Struct, kw_only=True):
    id: str
    session: str
    ts: str
    state: ItemState
    category: str
    summary: str | None
    excerpt: str
    episode: str
    title: str
    outcome: Outcome | None


class News(msgspec.Struct):
    """Counts are of episodes."""

    last_finished: str | None
    new: int  # found since then
    candidates: int  # among the new
    waiting: int  # new or not
    best: list[QueueItem]  # of the new


REVIEW_NEWS = Method("review_news", Params, News)
QUEUE = Method("queue", Params, list[QueueItem])
REVIEW_SESSIONS = Method("review_sessions", FolderParams, WaitingSessions)
REVIEW = Method("review", ReviewParams, Reviewed)
