"""Running a style audit, and deciding on its report."""

from typing import Annotated, Literal

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.audit_report import LONGEST_WINDOW_DAYS, Choice, Decision, Disposition, Run, Target
from goodcall.protocol.method import Method, Params
from goodcall.protocol.rules import FileChange, RuleOutcome


class ScopeParams(Params):
    project: str | None = None
    all_projects: bool = False
    choice: Choice | None = None
    window_days: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_WINDOW_DAYS)] | None = None
    again: bool = False
    allow_damaged: bool = False


class AuditParams(ScopeParams):
    use_model: bool = False
    disposition: Disposition | None = None
    target: Target | None = None


class RuleDecision(Params):
    rule: int  # its number in the report
    decision: Decision = "keep"
    wording: str | None = None


class RunParams(Params):
    run: str = "last"


class CardParams(RunParams):
    use_model: bool = False


class DisposeParams(Params):
    run: str
    disposition: Disposition | None = None
    rules: list[RuleDecision] = msgspec.field(default_factory=list)
    target: Target | None = None


@agent_sees("sessions cap messages first last")
class OverCap(msgspec.Struct):
    """The details of an `over_cap` error."""

    sessions: int
    cap: int
    messages: int
    first: str
    last: str


@agent_sees("name calls tokens fits estimate")
class ModelCost(msgspec.Struct):
    name: str
    calls: int
    tokens: int
    fits: bool  # today's budget
    estimate: str


@agent_sees("sessions model")
class AuditPlan(msgspec.Struct):
    sessions: int
    model: ModelCost | None


@agent_sees("progress model")
class AuditEvent(msgspec.Struct, omit_defaults=True):
    progress: str | None = None
    model: ModelCost | None = None  # what is about to be sent


@agent_sees("run disposition rules undecided sessions_covered changes")
class Disposed(msgspec.Struct):
    run: str
    disposition: Disposition | Literal["specify"]
    rules: list[RuleOutcome]
    undecided: list[int]  # passed rules that still await a decision
    sessions_covered: int
    changes: list[FileChange] = []  # what promoting wrote


@agent_sees("disposed")
class Report(Run, kw_only=True):
    disposed: Disposed | None = None


AUDIT_PLAN = Method("audit_plan", ScopeParams, AuditPlan, AuditEvent)
AUDIT_STYLE = Method("audit_style", AuditParams, Report, AuditEvent)
AUDIT_LAST = Method("audit_last", RunParams, Report)
AUDIT_CARD = Method("audit_card", CardParams, Report)
AUDIT_PREVIEW = Method("audit_preview", DisposeParams, list[FileChange])
AUDIT_DISPOSE = Method("audit_dispose", DisposeParams, Disposed)
