"""What is remembered about a transcript between two reads.

A cursor is stored even for skipped repos and paused time, so it holds no transcript text: only offsets, hashes, ids,
folders and flags. Text that a later turn needs is remembered by its place, and read back then.
"""

import hashlib
from typing import Any

import msgspec

CURSOR_VERSION = 1

RecordPlace = tuple[int, int, int]
"""Where a record lies: its offset and length in bytes, and its line number."""


class Move(msgspec.Struct, omit_defaults=True):
    """The agent's latest records that hold prose, and those that hold tool calls."""

    words: list[RecordPlace] = []
    actions: list[RecordPlace] = []
    is_ours: bool = False  # the agent has turned to goodcall, so the rest of the move is not kept
    answered: bool = False  # the user has spoken since, so the agent's next record starts a new move


class Queued(msgspec.Struct, omit_defaults=True):
    """A prompt that was typed while the agent worked, and has not come back in a record of its own."""

    place: RecordPlace
    digest: str
    move: Move
    removed_at: str | None = None  # when the host took it off the queue to hand it over mid-turn
    dequeued: bool = False
    turn_ended: bool = False
    counted: bool = False


class Context(msgspec.Struct, omit_defaults=True):
    """What a host's reader has learnt from the lines so far."""

    host: str | None = None
    session: str | None = None
    cwd: str | None = None
    branch: str | None = None
    remote: str | None = None
    provider: str | None = None
    automated: bool = False  # a subagent's or a headless run: no person types here
    replaying: bool = False  # what comes next may repeat what came before
    exchange: str | None = None  # the host's id for the prompt and replies in progress
    question: RecordPlace | None = None  # the latest tool call that waits for the user's answer
    unanswered: tuple[str, str | None] | None = None  # the id and replay key of the turn that awaits its reply
    move: Move = msgspec.field(default_factory=Move)
    queued: list[Queued] = []
    scheduled: list[str] = []  # hashes of the prompts that a schedule sends
    fired: str | None = None  # the id of the latest record that announced such a prompt
    driven: bool | None = None  # whether a program opened this session through an SDK; None until its first prompt
    open_questions: list[RecordPlace] = []  # the latest tool calls that the user may answer at any time
    prompted: bool = False  # a prompt has been found, typed or not
    starting: bool = False  # it is not known yet whether a person started this run
    held: RecordPlace | None = None  # a prompt that waits until that is known
    started: str | None = None  # the session's time, where its records have none


class Cursor(msgspec.Struct):
    v: int = CURSOR_VERSION
    offset: int = 0  # in the uncompressed bytes
    line: int = 1  # the line that `offset` lies in
    check: str = ""  # a hash of bytes before `offset`, to notice truncation and replacement
    fingerprint: str | None = None
    in_long_line: bool = False  # `offset` is inside a line that was refused for its size
    messages: int = 0  # how many were read, where the transcript is one JSON document
    unexplained: int = 0  # the latest records, while none of them is understood: a sign that the format has drifted
    own: Any = None  # the place that a `Storage` keeps, in a shape of its own
    context: Context = msgspec.field(default_factory=Context)


def digest(*parts: str | bytes) -> str:
    """A short hash. Turn ids are made with it, so it must never change."""
    joined = b"\0".join(part.encode(errors="replace") if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:20]
