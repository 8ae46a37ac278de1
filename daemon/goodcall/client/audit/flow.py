"""The steps of `goodcall audit`: scope, cost, report, disposition."""

import argparse
import contextlib
import shutil
import sys
from collections.abc import Callable, Iterator

from goodcall.client.audit import Json, questions
from goodcall.client.audit.outcomes import describe_disposed
from goodcall.client.audit.report_view import how_to_decide, show_report
from goodcall.client.commands.audit import PER_RULE
from goodcall.client.folders import absolute, working_folder
from goodcall.console.output import print_json, report, say, warn
from goodcall.console.prompts import has_terminal
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK, UsageError
from goodcall.protocol.connection import DaemonError, call
from goodcall.terminal import one_line


def audit(args: argparse.Namespace) -> int:
    scope, use_model = _scope(args), bool(args.model)
    can_ask = has_terminal() and not args.json
    if can_ask:
        plan = _plan(scope)
        if plan is None:
            say("Cancelled. Nothing was scanned or written.")
            return EXIT_OK
        if plan["model"] and args.model is None:
            use_model = questions.agrees_to_model(plan["model"])
    params = scope | {"use_model": use_model, "disposition": args.disposition, "target": args.target}
    with _progress() as on_event:
        run = call("audit_style", params, timeout=None, on_event=on_event)

    if args.json:
        print_json(run)
        for item in run["health"]["damage"][:1]:
            warn(f"some transcripts are damaged, such as {item['file']}:{item['line'] or 1}. See health.damage")
    else:
        show_report(run)
        _decide(run, args.target, can_ask)
    return EXIT_DAMAGED_INPUT if run["health"]["damage"] else EXIT_OK


def show(args: argparse.Namespace) -> int:
    run = call("audit_last", {"run": args.run_id})
    if args.json:
        print_json(run)
    else:
        show_report(run)
        _decide(run, None, can_ask=False)
    return EXIT_OK


def dispose(args: argparse.Namespace) -> int:
    rules = [{"rule": number, "decision": name} for name in PER_RULE for number in getattr(args, name)]
    for number, wording in args.word:
        if not number.isdecimal():
            raise UsageError('--word takes a number from the report, then the rule: --word 7 "Ask before pushing."')
        decided = next((it["decision"] for it in rules if it["rule"] == int(number)), None)
        decision = decided or ("promote" if args.disposition == "promote" else "keep")
        rules.append({"rule": int(number), "decision": decision, "wording": wording})
    params = {"run": args.run_id, "disposition": args.disposition, "rules": rules, "target": args.target}
    disposed = call("audit_dispose", params)
    return report(disposed, describe_disposed(disposed), as_json=args.json)


def _scope(args: argparse.Namespace) -> Json:
    scope: Json = {"again": args.again, "allow_damaged": args.allow_damaged, "all_projects": args.all_projects}
    if not args.all_projects:
        scope["project"] = absolute(args.project) if args.project else working_folder()
    words = iter(args.sessions)
    for word in words:
        if word in ("recent", "all") and "choice" not in scope:
            scope["choice"] = word
        elif word == "window" and (days := questions.as_days(next(words, ""))):
            scope["window_days"] = days
        else:
            raise UsageError("choose the sessions with `recent`, `all` or `window D`, where D is a number of days")
    return scope


def _plan(scope: Json) -> Json | None:
    """Narrows `scope` with the user until it fits the cap. None if they cancel."""
    while True:
        try:
            with _progress() as on_event:
                plan: Json = call("audit_plan", scope, timeout=None, on_event=on_event)
                return plan
        except DaemonError as error:
            if error.code != "over_cap" or not isinstance(error.details, dict):
                raise
            if not (narrowed := questions.over_cap(error.details)):
                return None
            scope |= narrowed


def _decide(run: Json, target: str | None, can_ask: bool) -> None:
    if run["disposed"]:
        say("\n" + describe_disposed(run["disposed"]))
    elif run["covered"] or not run["health"]["sessions_scanned"]:
        return
    elif can_ask:
        try:
            decision = questions.disposition(run)
        except KeyboardInterrupt:
            say("\n" + how_to_decide(run))
            raise
        say(describe_disposed(call("audit_dispose", {"run": run["run"], "target": target} | decision)))
    else:
        say("\n" + how_to_decide(run))


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[Json], None]]:
    """One line on a terminal, which each step replaces. A script is told only what the model will cost."""

    def draw(text: str) -> None:
        if sys.stderr.isatty():
            print(
                f"\r\x1b[K{one_line(text, shutil.get_terminal_size().columns - 1)}", end="", file=sys.stderr, flush=True
            )

    def on_event(event: Json) -> None:
        draw(event.get("progress", ""))
        if cost := event.get("model"):
            warn(f"sending to {cost['name']}: {cost['estimate']}")

    try:
        yield on_event
    finally:
        draw("")
