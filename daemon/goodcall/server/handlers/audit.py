"""The style audit. These requests are the only thing that ever starts one."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import msgspec

from goodcall.errors import GoodcallError, UsageError
from goodcall.server.app import App
from goodcall.server.caller import Caller, CallerGoneError
from goodcall.server.handlers import Params, method
from goodcall.style.run import LONGEST_WINDOW_DAYS, Choice, Decision, Disposition, Target

if TYPE_CHECKING:
    from goodcall.style.audit import Audit
    from goodcall.style.knowledge import Knowledge


_WINDING_DOWN_SECONDS = 3  # an audit whose client has just left needs a moment to notice

_auditing = threading.Lock()
deciding = threading.Lock()  # held while the backlog or memory is changed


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


class RuleParams(Params):
    rule: int
    decision: Decision = "keep"
    wording: str | None = None


class RunParams(Params):
    run: str = "last"


class DisposeParams(Params):
    run: str
    disposition: Disposition | None = None
    rules: list[RuleParams] = []  # noqa: RUF012
    target: Target | None = None


class BusyError(GoodcallError):
    code = "busy"


@method("audit_plan", ScopeParams)
def audit_plan(app: App, params: ScopeParams, caller: Caller) -> object:
    audit = _prepare(app, params, caller)
    return {"sessions": len(audit.scope.fresh), "model": audit.model_cost(app.model)}


@method("audit_style", AuditParams)
def audit_style(app: App, params: AuditParams, caller: Caller) -> object:
    from goodcall.style.disposition import dispose

    if params.use_model and not app.model.configured:
        raise UsageError("no language model is chosen. Choose one with `goodcall model use`, or leave out --model")
    with _one_at_a_time():
        audit = _prepare(app, params, caller)
        if params.use_model and (cost := audit.model_cost(app.model)):
            caller.send_event({"model": cost})
            if not cost.fits:
                raise GoodcallError(
                    f"this audit needs {cost.estimate}. Narrow it, raise the model's daily budget, or leave out --model"
                )

        def is_abandoned() -> bool:
            with contextlib.suppress(CallerGoneError):
                caller.check_present()
                return app.stop_requested.is_set()
            return True

        saved = audit.run(
            model=app.model if params.use_model else None,
            progress=lambda step: caller.send_event({"progress": step}),
            cancelled=is_abandoned,
        )
        disposed = None
        if params.disposition:
            caller.check_present()
            with deciding:
                disposed = dispose(app.space, audit.knowledge, saved, params.disposition, [], params.target)
    return msgspec.structs.asdict(saved.report) | {"disposed": disposed}


@method("audit_last", RunParams)
def audit_last(app: App, params: RunParams, caller: Caller) -> object:
    from goodcall.style.saved_runs import load_run

    return msgspec.structs.asdict(load_run(app.space, params.run).report) | {"disposed": None}


@method("audit_dispose", DisposeParams)
def audit_dispose(app: App, params: DisposeParams, caller: Caller) -> object:
    from goodcall.style.disposition import RuleDecision, dispose
    from goodcall.style.saved_runs import load_run

    per_rule = [RuleDecision(it.rule, it.decision, it.wording) for it in params.rules]
    with deciding:
        saved = load_run(app.space, params.run)
        return dispose(app.space, current_knowledge(app), saved, params.disposition, per_rule, params.target)


def current_knowledge(app: App) -> "Knowledge":
    from goodcall.style.knowledge import find_knowledge

    return find_knowledge(app.space.config.current(), app.space.locations)


@contextlib.contextmanager
def _one_at_a_time() -> Iterator[None]:
    if not _auditing.acquire(timeout=_WINDING_DOWN_SECONDS):
        raise BusyError("another audit is running. Try again when it has ended")
    try:
        yield
    finally:
        _auditing.release()


def _prepare(app: App, params: ScopeParams, caller: Caller) -> "Audit":
    from goodcall.style.audit import Audit
    from goodcall.style.scope import Request, find_scope

    if params.all_projects == bool(params.project):
        raise UsageError("give either `project` (a folder) or `all_projects`")
    last_told = time.monotonic()

    def while_waiting() -> None:
        nonlocal last_told
        caller.check_present()
        if time.monotonic() - last_told > 1:
            last_told = time.monotonic()
            unread, unscreened = app.pipeline.unread_files(fresh_look=False), app.space.turns.count_unscreened()
            caller.send_event({"progress": f"Catching up: {unread:,} files to read, {unscreened:,} turns to screen"})

    app.wait_until_caught_up(while_waiting)
    knowledge = current_knowledge(app)
    request = Request(
        params.project,
        params.choice,
        params.window_days,
        params.again,
        params.allow_damaged,
        caller.withheld_sessions(),
    )
    return Audit(
        app.space, knowledge, find_scope(app.space, knowledge, request, app.pipeline.backlog.unreadable.copy())
    )
