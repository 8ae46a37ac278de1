"""What the daemon is doing. These are plain dicts, since `goodcall status` has no time to load msgspec."""

from typing import Literal, NotRequired, TypedDict

from goodcall.protocol.method import Method


class StatusParams(TypedDict, total=False):
    fresh_look: bool  # look at every transcript's size, rather than trust the watcher; true unless given


class BacklogCounts(TypedDict):
    unread_files: int
    unscreened_turns: int
    unwritten_captures: int


class WatchedRoot(TypedDict):
    host: str
    path: str
    unwatched: str | None  # why it is only scanned


class HostWithoutTurns(TypedDict):
    """Its files keep growing and yield no turns."""

    host: str
    file: str  # the latest of them


class Budget(TypedDict):
    calls: int
    tokens: int
    daily_calls: int
    daily_tokens: int


class ModelStatus(TypedDict):
    backend: str
    waiting: int
    # The rest is there when a model is chosen.
    description: NotRequired[str]
    waiting_by_task: NotRequired[dict[str, int]]
    budget: NotRequired[Budget | None]
    stuck: NotRequired[str | None]
    budget_note: NotRequired[str | None]
    retry_in_seconds: NotRequired[int | None]
    hosts_not_sent: NotRequired[list[str]]


class LastCapture(TypedDict):
    at: str
    seconds_ago: int


class Counts(TypedDict):
    transcripts: int
    sessions: int
    turns: int
    unsupported_language: int
    detector_failures: int
    # Null where the stores cannot be read, which must not look like an empty store.
    captures: int | None
    entries: int | None


class DamagedInput(TypedDict):
    file: str
    line: int | None  # null if the file cannot be read at all
    reason: str


class Problem(TypedDict):
    area: str
    message: str


class RedactedAgain(TypedDict):
    """What an upgrade changed, because an earlier release had kept secrets there."""

    at: str
    turns: int
    captures: int  # in the sidecar
    entries: int  # in the main store
    files: int  # saved audits, cards, the rules backlog and torn lines
    left_in: list[str]  # the user's own rule files that hold one of the secrets


class Status(TypedDict):
    pid: int
    version: str
    started: str
    caught_up: bool
    searchable: bool  # every indexed turn has its search vector, or there is no encoder
    lag_seconds: float
    backlog: BacklogCounts
    paused_since: str | None
    roots: list[WatchedRoot]
    waiting_hosts: list[str]  # found, and not read until the user agrees
    hosts_without_turns: list[HostWithoutTurns]
    detector: Literal["encoder", "lexical"]
    model: ModelStatus
    last_capture: LastCapture | None
    counts: Counts
    queue: dict[str, int]  # by state
    history_held_back: int
    damaged_files: int
    damage: list[DamagedInput]
    problems: list[Problem]
    warnings: list[str]
    redacted_again: NotRequired[RedactedAgain | None]
    store: str
    sidecar: str


STATUS = Method("status", StatusParams, Status)
