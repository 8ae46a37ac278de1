"""Judging by the agent in the conversation, and what any judging has found."""

from typing import Annotated

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.method import Method, Params

TOKENS_A_TURN = 450  # of a conversation, with its share of the answer


class JudgeParams(Params):
    limit: Annotated[int, msgspec.Meta(ge=1)] | None = None  # turns, over all the requests of this job


@agent_sees("judged waiting with_others withheld caught_up")
class StillWaiting(msgspec.Struct):
    judged: int  # by this agent, in this job
    waiting: int
    with_others: int  # another agent or the background model has them
    withheld: int
    caught_up: bool = True


class FoundEntry(msgspec.Struct):
    id: str
    date: str
    category: str
    repo: str | None
    title: str
    summary: str
    why_it_was_good: str


class JudgingSummary(msgspec.Struct):
    judged: int
    stored: int  # in the main store
    suggested: int  # confirmed, and waiting for review
    candidates: int
    best: list[FoundEntry]


JUDGE_WAITING = Method("judge_waiting", JudgeParams, StillWaiting)
