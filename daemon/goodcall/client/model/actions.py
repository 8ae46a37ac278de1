"""The actions of `goodcall model`."""

import argparse
import os

from goodcall.admin.model.checking import describe_trial, try_model, warn_of_variables
from goodcall.admin.model.choosing import agreed_hosts, completed, disclosure, save_choice, save_hosts
from goodcall.admin.model.results import describe_plan, judge_history
from goodcall.admin.setup.integrate_step import offer_integration
from goodcall.admin.setup.model_step import choose_model, report_trial
from goodcall.client.folders import absolute
from goodcall.config import load_config
from goodcall.console.output import print_json, report, say, warn
from goodcall.console.prompts import confirm, has_terminal
from goodcall.errors import EXIT_OK, UsageError
from goodcall.locations import locate
from goodcall.models.language.choice import describe_model, model_name, recipient
from goodcall.models.language.usage import Usage
from goodcall.paths import is_utf8
from goodcall.protocol.calls import call
from goodcall.protocol.method import Params
from goodcall.protocol.model import (
    MODEL_CANCEL_HISTORY,
    MODEL_HISTORY,
    MODEL_PREVIEW,
    HistoryParams,
    PreviewParams,
)
from goodcall.store.consent import has_consent
from goodcall.terminal import counted

_OPTIONS = ("name", "program", "url", "api_key_file", "api_key_variable", "hosts", "review_first")
_ONLY_FOR = {
    "program": ("claude", "codex"),
    "url": ("openai",),
    "api_key_file": ("openai",),
    "api_key_variable": ("openai",),
}


def show(args: argparse.Namespace) -> int:
    locations = locate()
    model, usage = load_config(locations).settings.model, Usage(locations)
    day, failure = usage.today(), usage.failure(model)
    result = {
        "backend": model.backend,
        "name": model_name(model),
        "description": describe_model(model),
        "recipient": recipient(model),
        "hosts": agreed_hosts(model),
        "review_first": model.review_first,
        "budget": usage.budget(model),
        "budget_note": day.note,
        "last_failure": failure and failure.message,
    }
    lines = [disclosure(model)]
    if model.backend == "none":
        lines.append("Choose one with: goodcall model use")
    else:
        lines.append(f"Used today: {counted(day.calls, 'call')} and {counted(day.tokens, 'token')}.")
    if day.note:
        lines.append(f"{day.note}.")
    if failure:
        lines.append(f"The last call failed: {failure.message}")
    return report(result, "\n".join(lines), as_json=args.json)


def use(args: argparse.Namespace) -> int:
    locations = locate()
    choice = {key: value for key in _OPTIONS if (value := getattr(args, key))}
    if args.backend is None:
        if choice or args.json or not has_terminal():
            raise UsageError("name the back end: claude, codex, openai or none")
        if choose_model(locations):
            report_trial(locations)
        else:
            say("No model is called in the background.")
            offer_integration(locations, interactive=has_consent(locations))
        return EXIT_OK
    for key, backends in _ONLY_FOR.items():
        if key in choice and args.backend not in backends:
            raise UsageError(f"--{key.replace('_', '-')} is only for {' and '.join(backends)}")
    if garbled := next((key for key, value in choice.items() if isinstance(value, str) and not is_utf8(value)), None):
        raise UsageError(f"--{garbled.replace('_', '-')} must be UTF-8 text")
    for key in choice.keys() & {"program", "api_key_file"}:
        choice[key] = absolute(choice[key])
    save_choice(locations, completed(locations, {"backend": args.backend} | choice))
    if any(name.upper().startswith("GOODCALL_MODEL__") for name in os.environ):
        warn("GOODCALL_MODEL__* variables are set here, and override what was saved")
    model = load_config(locations).settings.model
    warn_of_variables(model)
    status = show(args)
    if model.backend != "none" and not args.json:
        say("Try it with: goodcall model test")
    elif not args.json:
        offer_integration(locations, interactive=False)
    return status


def hosts(args: argparse.Namespace) -> int:
    locations = locate()
    if args.hosts:
        save_hosts(locations, args.hosts)
    model = load_config(locations).settings.model
    agreed = agreed_hosts(model)
    text = f"Turns from {', '.join(agreed)} may go to {recipient(model)}." if agreed else "No turns go to a model."
    return report({"hosts": agreed}, text, as_json=args.json)


def test(args: argparse.Namespace) -> int:
    locations = locate()
    warn_of_variables(load_config(locations).settings.model)
    trial = try_model(locations)
    return report(trial, describe_trial(trial), as_json=args.json)


def preview(args: argparse.Namespace) -> int:
    request = call(MODEL_PREVIEW, PreviewParams(args.id))
    if request.prompt is None:
        return report(request, "There is no turn that would be sent.", as_json=args.json)
    heading = "These turns wait to be sent" if request.queued else "Nothing here is queued; this is how it would look"
    text = f"--- Instructions ---\n{request.system}\n--- {heading} ---\n{request.prompt}"
    return report(request, text, as_json=args.json)


def sent(args: argparse.Namespace) -> int:
    calls = Usage(locate()).sent()[-args.last :]
    if not calls and not args.json:
        say("Nothing has been sent to a model.")
    for item in calls:
        if args.json:
            print_json(item)
            continue
        size = f"{counted(len(item['turns']), 'turn')}, {counted(item['characters'], 'character')}"
        when = item["ts"][:19].replace("T", " ")
        say(f"{when} UTC  {item['purpose']:8} {size}  to {item['model']}: {item['outcome']}")
        if item["turns"]:
            say(f"    {' '.join(id[:8] for id in item['turns'])}")
    return EXIT_OK


def history(args: argparse.Namespace) -> int:
    if args.cancel:
        result = call(MODEL_CANCEL_HISTORY, Params())
        return report(result, f"{counted(result.cancelled, 'turn')} will not be sent.", as_json=args.json)
    if args.json:
        print_json(call(MODEL_HISTORY, HistoryParams(args.yes, args.days, args.limit, bool(args.wait)), timeout=None))
        return EXIT_OK
    plan = call(MODEL_HISTORY, HistoryParams(days=args.days, limit=args.limit), timeout=None)
    say(describe_plan(plan, "turn"))
    if not plan.turns:
        return EXIT_OK
    to = describe_model(load_config(locate()).settings.model)
    if not (args.yes or (has_terminal() and confirm(f"Send them to {to}?"))):
        say("Nothing was sent. To send them: goodcall model history --yes")
    elif args.wait is False:
        call(MODEL_HISTORY, HistoryParams(send=True, days=args.days, limit=plan.turns), timeout=None)
        say("Queued. `goodcall status` shows the progress, and what is found waits in `goodcall review`.")
    else:
        judge_history(days=args.days, limit=plan.turns)
    return EXIT_OK
