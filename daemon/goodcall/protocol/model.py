"""Work for the language model that the user asks for, and a look at what it would be sent."""

from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.judging import JudgingSummary
from goodcall.protocol.method import Method, Params

Count = Annotated[int, msgspec.Meta(ge=1, le=100_000)]


class WordParams(Params):
    ids: tuple[str, ...] = ()  # or their starts; none means every unworded capture
    dry_run: bool = False


class HistoryParams(Params):
    send: bool = False  # without it, only the estimate
    days: Count | None = None
    limit: Count | None = None
    wait: bool = False  # for the answers, and then say what was found


class PreviewParams(Params):
    id: str | None = None


class Estimate(msgspec.Struct, frozen=True):
    calls: int
    tokens: int
    calls_left: int  # of today's budget
    tokens_left: int

    @property
    def fits(self) -> bool:
        return self.calls <= self.calls_left and self.tokens <= self.tokens_left

    def __str__(self) -> str:
        return (
            f"about {self.calls:,} call{'s' * (self.calls != 1)} and {self.tokens:,} tokens "
            f"(today's budget has {self.calls_left:,} calls and {self.tokens_left:,} tokens left)"
        )


class Spending(msgspec.Struct):
    turns: int
    estimate: Estimate
    withheld: int


class WordResult(msgspec.Struct):
    id: str
    outcome: str  # "waiting" if the work had to stay queued
    summary: str | None


class Worded(Spending):
    # A dry run has neither.
    results: list[WordResult] | UnsetType = UNSET
    stuck: str | UnsetType | None = UNSET  # why work is waiting
    found: JudgingSummary | UnsetType = UNSET


class Progress(msgspec.Struct):
    done: int
    total: int


class WordEvent(msgspec.Struct):
    progress: Progress


class HistoryPlan(Spending):
    queued: bool
    # Only after a wait.
    found: JudgingSummary | UnsetType = UNSET
    stuck: str | UnsetType | None = UNSET


@agent_sees("cause")
class ModelFailure(msgspec.Struct):
    """The details of a `model` error."""

    cause: str


class Cancelled(msgspec.Struct):
    cancelled: int


class Retried(msgspec.Struct):
    waiting: int


class Preview(msgspec.Struct):
    queued: bool
    turn_ids: list[str]
    system: str
    prompt: str | None


WORD = Method("word", WordParams, Worded, WordEvent)
MODEL_HISTORY = Method("model_history", HistoryParams, HistoryPlan, WordEvent)
MODEL_CANCEL_HISTORY = Method("model_cancel_history", Params, Cancelled)
MODEL_RETRY = Method("model_retry", Params, Retried)
MODEL_PREVIEW = Method("model_preview", PreviewParams, Preview)
