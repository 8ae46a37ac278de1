"""The brief: the best calls of a period, by theme, as stories."""

import datetime
from typing import Annotated

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.evidence import Query
from goodcall.protocol.method import ReadingMethod
from goodcall.protocol.outcomes import OutcomeCommit, OutcomeRequest
from goodcall.transcripts.records import Damage

MOST_STORIES = 40


class BriefParams(Query):
    private: bool = False
    limit: Annotated[int, msgspec.Meta(ge=1, le=MOST_STORIES)] = 12
    model: bool = True  # if there is one


@agent_sees("title date entries situation call reason result reviewed project quote commits pull_requests")
class Story(msgspec.Struct, kw_only=True, omit_defaults=True):
    title: str
    date: datetime.date  # of its first entry
    entries: list[str]  # the ids that it rests on
    situation: str = ""
    call: str = ""
    reason: str = ""
    result: str = ""
    # The rest is only in a private brief.
    reviewed: bool | None = None
    project: str | None = None
    quote: str = ""
    commits: tuple[OutcomeCommit, ...] = ()
    pull_requests: tuple[OutcomeRequest, ...] = ()


@agent_sees("title stories by_model")
class Theme(msgspec.Struct):
    title: str
    stories: list[Story]
    by_model: bool = False


@agent_sees("private themes total notes")
class Brief(msgspec.Struct, kw_only=True):
    private: bool
    themes: list[Theme]
    total: int  # the calls that it was chosen from
    notes: list[str]  # what was left out, and why
    damage: list[Damage] = msgspec.field(default_factory=list)


BRIEF = ReadingMethod("brief", BriefParams, Brief)
