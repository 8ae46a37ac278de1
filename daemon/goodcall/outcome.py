"""What came of a turn. It is private: none of it reaches the main store."""

import msgspec


class OutcomeCommit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    hash: str | None = None  # where the transcript shows it
    subject: str


class OutcomeRequest(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    url: str
    title: str | None = None
    status: str | None = None  # the last that the transcript shows, such as "opened" or "merged"


class Outcome(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    reply: str | None = None
    commits: tuple[OutcomeCommit, ...]
    pull_requests: tuple[OutcomeRequest, ...]
