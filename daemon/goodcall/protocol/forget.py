"""Forgetting, and its preview."""

import datetime
from typing import Annotated

import msgspec

from goodcall.protocol.method import Method, Params

_Text = Annotated[str, msgspec.Meta(pattern=r"\S")]


class ForgetParams(Params):
    ids: Annotated[list[_Text], msgspec.Meta(min_length=1)] | None = None
    session: _Text | None = None
    repo: _Text | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    confirm: bool = False


class ForgetCounts(msgspec.Struct, kw_only=True):
    entries: int
    turns: int
    sessions: int
    echoes: int  # later turns that hold the agent's answer to these
    audits: int


class ForgottenTurn(msgspec.Struct):
    id: str
    date: str
    excerpt: str | None


class ForgottenEntry(ForgottenTurn):
    category: str | None
    summary: str | None


class Forgetting(msgspec.Struct, kw_only=True):
    forgotten: bool  # false for a preview
    counts: ForgetCounts
    entries: list[ForgottenEntry]
    other_turns: list[ForgottenTurn]
    unread_files: int
    unfinished: bool
    still_quoted_in: list[str]
    unchecked: list[str]


FORGET = Method("forget", ForgetParams, Forgetting)
