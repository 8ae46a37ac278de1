"""The style audit. These requests are the only thing that ever starts one."""

import contextlib
import dataclasses
import os
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import msgspec

from goodcall.errors import GoodcallError, UsageError
from goodcall.models.jobs.model import Model
from goodcall.protocol.audit import (
    AUDIT_CARD,
    AUDIT_DISPOSE,
    AUDIT_LAST,
    AUDIT_PLAN,
    AUDIT_PREVIEW,
    AUDIT_STYLE,
    AuditEvent,
    AuditParams,
    AuditPlan,
    CardParams,
    Disposed,
    DisposeParams,
    Report,
    RunParams,
    ScopeParams,
)
from goodcall.protocol.rules import FileChange
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.jobs import is_abandoned, model_for
from goodcall.server.relay import Relay
from goodcall.terminal import counted

if TYPE_CHECKING:
    from goodcall.style.audit import Audit
    from goodcall.style.knowledge import Knowledge
    from goodcall.style.scope import Begun


_WINDING_DOWN_SECONDS = 3  # an audit whose client has just left needs a moment to notice

_auditing = threading.Lock()
deciding = threading.Lock()  # held while the backlog or memory is changed


class BusyError(GoodcallError):
    code = "busy"


@handles(AUDIT_PLAN)
def audit_plan(app: App, params: ScopeParams, caller: Caller[AuditEvent]) -> AuditPlan:
    with model_for(app, caller) as model:
        audit = _prepare(app, params, caller, None)
        return AuditPlan(len(audit.scope.fresh), audit.model_cost(model) if model else None)


@handles(AUDIT_STYLE)
def audit_style(app: App, params: AuditParams, caller: Caller[AuditEvent]) -> Report:
    from goodcall.style.disposition import dispose

    _check_model(app, caller, wanted=params.use_model)
    with _one_at_a_time(), model_for(app, caller, wanted=params.use_model) as model:
        audit = _prepare(app, params, caller, model)
        if model and not model.is_resumed and (cost := audit.model_cost(model)):
            caller.send_event(AuditEvent(model=cost))
            if not cost.fits:
                raise GoodcallError(f"this audit needs {cost.estimate}").advising("audit_over_budget")
        saved = audit.run(
            model=model,
            progress=lambda step: caller.send_event(AuditEvent(step)),
            cancelled=lambda: is_abandoned(app, caller),
        )
        disposed = None
        if params.disposition:
            caller.check_present()
            with deciding:
                disposed = dispose(app.space, audit.knowledge, saved, params.disposition, [], params.target)
    return Report(**msgspec.structs.asdict(saved.report), disposed=disposed)


@handles(AUDIT_LAST)
def audit_last(app: App, params: RunParams, caller: Caller) -> Report:
    from goodcall.style.saved_runs import load_run

    return Report(**msgspec.structs.asdict(load_run(app.space, params.run).report))


@handles(AUDIT_CARD)
def audit_card(app: App, params: CardParams, caller: Caller) -> Report:
    from goodcall.style.card.drawing import draw_again
    from goodcall.style.saved_runs import load_run

    _check_model(app, caller, wanted=params.use_model)
    with _one_at_a_time(), model_for(app, caller, wanted=params.use_model) as model:
        saved = load_run(app.space, params.run)
        draw_again(app.space, current_knowledge(app), saved, model)
    return Report(**msgspec.structs.asdict(saved.report))


@handles(AUDIT_DISPOSE)
def audit_dispose(app: App, params: DisposeParams, caller: Caller) -> Disposed:
    from goodcall.style.disposition import dispose
    from goodcall.style.saved_runs import load_run

    with deciding:
        saved = load_run(app.space, params.run)
        return dispose(app.space, current_knowledge(app), saved, params.disposition, params.rules, params.target)


@handles(AUDIT_PREVIEW)
def audit_preview(app: App, params: DisposeParams, caller: Caller) -> list[FileChange]:
    from goodcall.style.disposition import preview_promotion
    from goodcall.style.saved_runs import load_run

    saved, knowledge = load_run(app.space, params.run), current_knowledge(app)
    return preview_promotion(app.space, knowledge, saved, params.disposition, params.rules, params.target)


@guards(AUDIT_PREVIEW)
def preview_for_an_agent(
    relay: Relay, params: DisposeParams, handle: Callable[[DisposeParams], list[FileChange]]
) -> list[FileChange]:
    return handle(msgspec.structs.replace(params, run=_checked_run(relay, params.run)))


@guards(AUDIT_PLAN)
def plan_for_an_agent(relay: Relay, params: ScopeParams, handle: Callable[[ScopeParams], AuditPlan]) -> AuditPlan:
    return handle(params)  # its scope already leaves out what the agent may not see


@guards(AUDIT_CARD)
def card_for_an_agent(relay: Relay, params: CardParams, handle: Callable[[CardParams], Report]) -> Report:
    return _without_folders(handle(msgspec.structs.replace(params, run=_checked_run(relay, params.run))))


@guards(AUDIT_STYLE)
def audit_for_an_agent(relay: Relay, params: AuditParams, handle: Callable[[AuditParams], Report]) -> Report:
    report = _without_folders(handle(params))
    _checked_run(relay, report.run)
    if withheld := relay.withheld():
        report.health.warnings.append(f"{counted(len(withheld), 'indexed session')} may not be shown to this agent")
    return report


@guards(AUDIT_LAST)
def report_for_an_agent(relay: Relay, params: RunParams, handle: Callable[[RunParams], Report]) -> Report:
    return _without_folders(handle(RunParams(_checked_run(relay, params.run))))


@guards(AUDIT_DISPOSE)
def dispose_for_an_agent(relay: Relay, params: DisposeParams, handle: Callable[[DisposeParams], Disposed]) -> Disposed:
    return handle(msgspec.structs.replace(params, run=_checked_run(relay, params.run)))


def _checked_run(relay: Relay, name: str) -> str:
    """Returns the whole id of a saved audit that the agent may see."""
    from goodcall.style.saved_runs import load_run

    saved = load_run(relay.space, name)
    relay.check_turns(saved.turn_ids, "that audit")
    return saved.report.run


def _without_folders(report: Report) -> Report:
    """Cuts the paths of damaged files down to their names, since a path may name a project."""
    health = report.health
    health.damage = [msgspec.structs.replace(item, file=os.path.basename(item.file)) for item in health.damage]
    return report


def current_knowledge(app: App) -> "Knowledge":
    from goodcall.style.knowledge import find_knowledge

    return find_knowledge(app.space.config.current(), app.space.locations)


def _check_model(app: App, caller: Caller, *, wanted: bool) -> None:
    if wanted and not (app.model.configured or caller.is_agent):
        raise UsageError("no language model is chosen").advising("choose_a_model")


@contextlib.contextmanager
def _one_at_a_time() -> Iterator[None]:
    if not _auditing.acquire(timeout=_WINDING_DOWN_SECONDS):
        raise BusyError("another audit is running. Try again when it has ended")
    try:
        yield
    finally:
        _auditing.release()


def _prepare(app: App, params: ScopeParams, caller: Caller[AuditEvent], model: Model | None) -> "Audit":
    from goodcall.style.audit import Audit, begin_or_resume
    from goodcall.style.scope import ScopeRequest, find_scope

    if params.all_projects == bool(params.project):
        raise UsageError("give either `project` (a folder) or `all_projects`")
    last_told = time.monotonic()

    def while_waiting() -> None:
        nonlocal last_told
        caller.check_present()
        if time.monotonic() - last_told > 1:
            last_told = time.monotonic()
            unread, unscreened = app.pipeline.unread_files(fresh_look=False), app.space.turns.count_unscreened()
            caller.send_event(AuditEvent(f"Catching up: {unread:,} files to read, {unscreened:,} turns to screen"))

    app.wait_until_caught_up(while_waiting)
    knowledge = current_knowledge(app)
    request = ScopeRequest(
        params.project,
        params.choice,
        params.window_days,
        params.again,
        params.allow_damaged,
        caller.withheld_sessions(),
    )
    unreadable = app.pipeline.backlog.unreadable.copy()

    def audit_of(begun: "Begun | None") -> Audit:
        scope = find_scope(app.space, knowledge, dataclasses.replace(request, begun=begun), unreadable)
        return Audit(app.space, knowledge, scope)

    return begin_or_resume(request, model, audit_of) if model else audit_of(None)
