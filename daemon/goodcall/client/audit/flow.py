"""The steps of `goodcall audit`: scope, cost, report, disposition."""

import argparse
import contextlib
from collections.abc import Callable, Iterator

from msgspec.structs import asdict

from goodcall.client.audit import PER_RULE, questions
from goodcall.client.audit.card_view import show_card
from goodcall.client.audit.changes import before_promoting, offer_promotion, show_changes
from goodcall.client.audit.outcomes import describe_disposed
from goodcall.client.audit.report_view import how_to_decide, show_report
from goodcall.client.folders import absolute, working_folder
from goodcall.console.output import print_json, report, say, warn
from goodcall.console.prompts import has_terminal
from goodcall.console.status_line import status_line
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK, UsageError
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
    DisposeParams,
    OverCap,
    Report,
    RuleDecision,
    RunParams,
    ScopeParams,
)
from goodcall.protocol.audit_report import Decision, Target
from goodcall.protocol.calls import call, typed
from goodcall.protocol.connection import DaemonError, answers_as_model
from goodcall.terminal import counted


def audit(args: argparse.Namespace) -> int:
    scope, use_model = _scope(args), _wants_model(args)
    if args.estimate:
        return _estimate(scope, as_json=args.json)
    can_ask = has_terminal() and not args.json
    if can_ask:
        if (planned := _plan(scope)) is None:
            say("Cancelled. Nothing was scanned or written.")
            return EXIT_OK
        scope, plan = planned
        if plan.model and args.model is None and not use_model:
            use_model = questions.agrees_to_model(plan.model)
    params = AuditParams(**asdict(scope), use_model=use_model, disposition=args.disposition, target=args.target)
    with _progress() as on_event:
        run = call(AUDIT_STYLE, params, timeout=None, on_event=on_event)

    if args.json:
        print_json(run)
        for item in run.health.damage[:1]:
            warn(f"some transcripts are damaged, such as {item.file}:{item.line or 1}. See health.damage")
    else:
        show_report(run)
        _decide(run, args.target, can_ask)
    return EXIT_DAMAGED_INPUT if run.health.damage else EXIT_OK


def show(args: argparse.Namespace) -> int:
    run = call(AUDIT_LAST, RunParams(args.run_id))
    if args.json:
        print_json(run)
    else:
        show_report(run)
        _decide(run, None, can_ask=False)
    return EXIT_OK


def card(args: argparse.Namespace) -> int:
    run = call(AUDIT_CARD, CardParams(args.run_id, _wants_model(args)), timeout=None)
    if args.json:
        print_json(run)
    else:
        show_card(run)
    return EXIT_OK


def dispose(args: argparse.Namespace) -> int:
    rules = [RuleDecision(number, name) for name in PER_RULE for number in getattr(args, name)]
    for number, wording in args.word:
        if not number.isdecimal():
            raise UsageError('--word takes a number from the report, then the rule: --word 7 "Ask before pushing."')
        decided = next((it.decision for it in rules if it.rule == int(number)), None)
        decision: Decision = decided or ("promote" if args.disposition == "promote" else "keep")
        rules.append(RuleDecision(int(number), decision, wording))
    params = DisposeParams(args.run_id, args.disposition, rules, args.target)
    if not before_promoting(lambda: call(AUDIT_PREVIEW, params), args):
        return EXIT_OK
    disposed = call(AUDIT_DISPOSE, params)
    return report(disposed, describe_disposed(disposed), as_json=args.json)


def _wants_model(args: argparse.Namespace) -> bool:
    return answers_as_model() if args.model is None else bool(args.model)


def _estimate(scope: ScopeParams, *, as_json: bool) -> int:
    with _progress() as on_event:
        plan = call(AUDIT_PLAN, scope, timeout=None, on_event=on_event)
    cost = f"With {plan.model.name}: {plan.model.estimate}." if plan.model else "Nothing would be sent to a model."
    return report(plan, f"{counted(plan.sessions, 'session')} to audit. {cost}", as_json=as_json)


def _scope(args: argparse.Namespace) -> ScopeParams:
    scope = ScopeParams(again=args.again, allow_damaged=args.allow_damaged, all_projects=args.all_projects)
    if not args.all_projects:
        scope.project = absolute(args.project) if args.project else working_folder()
    words = iter(args.sessions)
    for word in words:
        if word in ("recent", "all") and not scope.choice:
            scope.choice = word
        elif word == "window" and (days := questions.as_days(next(words, ""))):
            scope.window_days = days
        else:
            raise UsageError("choose the sessions with `recent`, `all` or `window D`, where D is a number of days")
    return scope


def _plan(scope: ScopeParams) -> tuple[ScopeParams, AuditPlan] | None:
    """Narrows `scope` with the user until it fits the cap. None if they cancel."""
    while True:
        try:
            with _progress() as on_event:
                return scope, call(AUDIT_PLAN, scope, timeout=None, on_event=on_event)
        except DaemonError as error:
            if error.code != "over_cap":
                raise
            if not (narrowed := questions.over_cap(typed(error.details, OverCap), scope)):
                return None
            scope = narrowed


def _decide(run: Report, target: Target | None, can_ask: bool) -> None:
    if run.disposed:
        show_changes(run.disposed.changes, "Promoting made this change:")
        say("\n" + describe_disposed(run.disposed))
        return
    if run.covered or not run.health.sessions_scanned:
        return
    if run.passed:
        offer_promotion(lambda: call(AUDIT_PREVIEW, DisposeParams(run.run, "promote", target=target)))
    if can_ask:
        try:
            decision = questions.disposition(run, target)
        except KeyboardInterrupt:
            say("\n" + how_to_decide(run))
            raise
        say(describe_disposed(call(AUDIT_DISPOSE, decision)))
    else:
        say("\n" + how_to_decide(run))


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[AuditEvent], None]]:
    """One line on a terminal, which each step replaces. A script is told only what the model will cost."""

    def on_event(event: AuditEvent) -> None:
        draw(event.progress or "")
        if cost := event.model:
            warn(f"sending to {cost.name}: {cost.estimate}")

    with status_line() as draw:
        yield on_event
