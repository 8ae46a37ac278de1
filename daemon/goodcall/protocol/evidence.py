"""Reading the stores."""

import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, UnsetType

from goodcall.outcome import Outcome
from goodcall.protocol.method import Params, ReadingMethod
from goodcall.transcripts.records import Damage

Standing = Literal["kept", "suggested", "turn"]


class Query(Params, kw_only=True):
    """The entries that meet every condition. Dates are UTC, and both ends count."""

    since: datetime.date | None = None
    until: datetime.date | None = None
    categories: list[str] = msgspec.field(default_factory=list)
    repo: str | None = None
    words: list[str] = msgspec.field(default_factory=list)


class LogParams(Query):
    limit: Annotated[int, msgspec.Meta(ge=1)] | None = None


class ExportParams(Query):
    private: bool = False


class ShowParams(Params):
    id: str


class TranscriptLine(msgspec.Struct, gc=False):
    """A session, and where in its transcript a turn is."""

    id: str
    host: str
    file: str
    line: int


class PrivateContext(msgspec.Struct, kw_only=True):
    ts: datetime.datetime
    session: TranscriptLine
    cwd: str | None
    branch: str | None
    repo: str | None
    project: str | None
    user_verbatim: str
    agent_verbatim: str | None
    agent_actions: tuple[str, ...]
    source: str
    own_words: str
    title: str
    outcome: Outcome | UnsetType = UNSET
    transcript_gone: bool | UnsetType = UNSET  # only `show` looks


class Entry(msgspec.Struct, kw_only=True, omit_defaults=True):
    v: int
    id: str
    rev: int = 0
    date: datetime.date
    category: str
    summary: str | None  # null until it is worded
    user_signal: str | None = None
    agent_context: str | None = None
    why_it_was_good: str | None = None
    anonymized: bool | None = None
    repo: str | None = None
    episode: str | None = None  # with `private`: the id of the first moment about the same decision
    standing: Standing = "kept"  # `show` also opens what is in neither store; a mere turn's category is empty
    private: PrivateContext | UnsetType | None = UNSET  # null if this machine's sidecar has no line for it


class Entries(msgspec.Struct):
    entries: list[Entry]


class Totals(msgspec.Struct, kw_only=True):
    total: int
    withheld: int  # meet the query, but today's rules do not let them be shared
    unworded: int
    hidden: list[str]  # dropped or forgotten here, and brought back by a merge
    damage: list[Damage]
    queued: int = 0  # for `log` with words: the matches that wait in the review queue


class EpisodeTurn(msgspec.Struct):
    id: str
    title: str
    is_entry: bool  # or else it awaits review


class ShownEntry(msgspec.Struct):
    entry: Entry
    damage: list[Damage]
    episode: list[EpisodeTurn]  # the other moments about the same decision


LOG = ReadingMethod("log", LogParams, Totals, Entries)
EXPORT = ReadingMethod("export", ExportParams, Totals, Entries)
SHOW = ReadingMethod("show", ShowParams, ShownEntry)
