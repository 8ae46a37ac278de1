"""The steps of `goodcall rules`."""

import argparse

from msgspec.structs import replace

from goodcall.client.audit.changes import before_promoting, offer_promotion
from goodcall.client.audit.outcomes import describe_outcomes
from goodcall.client.audit.page import heading, write
from goodcall.client.audit.questions import ask_wording
from goodcall.client.folders import absolute, working_folder
from goodcall.console.output import print_json, report, say
from goodcall.console.prompts import choose, confirm, has_terminal
from goodcall.errors import EXIT_OK
from goodcall.paths import shorten
from goodcall.protocol.calls import call
from goodcall.protocol.method import Params
from goodcall.protocol.rules import (
    RULES_EDIT,
    RULES_EXPORT,
    RULES_LIST,
    RULES_PREVIEW,
    RULES_PROMOTE,
    RULES_REJECT,
    RULES_RESTORE,
    EditParams,
    ExportRulesParams,
    IdsParams,
    ListedRule,
    PromoteParams,
)
from goodcall.terminal import counted


def review(args: argparse.Namespace) -> int:
    rules = call(RULES_LIST, Params())
    pending = [rule for rule in rules if rule.state == "pending"]
    if args.json:
        for rule in rules:
            print_json(rule)
    elif pending and args.action is None and has_terminal():
        say(f"{counted(len(pending), 'rule')} in the backlog.")
        for rule in pending:
            if not _decide(rule):
                break
    else:
        _list(pending, [rule for rule in rules if rule.state == "promoted"])
    return EXIT_OK


def change(args: argparse.Namespace) -> int:
    if args.action == "edit":
        outcomes = call(RULES_EDIT, EditParams(args.id, args.rule))
    elif args.action == "promote":
        project = absolute(args.project) if args.project else None
        params = PromoteParams(args.ids, args.target, project, working_folder())
        if not before_promoting(lambda: call(RULES_PREVIEW, params), args):
            return EXIT_OK
        outcomes = call(RULES_PROMOTE, params)
    else:
        outcomes = call(RULES_REJECT if args.action == "reject" else RULES_RESTORE, IdsParams(args.ids))
    return report({"rules": outcomes}, describe_outcomes(outcomes), as_json=args.json)


def export(args: argparse.Namespace) -> int:
    params = ExportRulesParams(absolute(args.file) if args.file else None, args.with_backlog, host=args.host)
    result = call(RULES_EXPORT, params)
    file = shorten(result.file)
    if not result.diff:
        return report(result, f"{file} is up to date.", as_json=args.json)
    if not args.json:
        say("\n".join([result.diff, *result.notes, ""]))
    can_ask = has_terminal() and not args.json
    if not (args.yes or (can_ask and confirm(f"Write this to {file}?"))):
        return report(result, "Nothing was written." + " To write it, add --yes." * (not can_ask), as_json=args.json)
    result = call(RULES_EXPORT, replace(params, confirm=result.token))
    done = f"Wrote {counted(result.rules, 'rule')} to {file}. Agents read it when a session starts."
    return report(result, done, as_json=args.json)


def _list(pending: list[ListedRule], promoted: list[ListedRule]) -> None:
    if not pending:
        say("The backlog is empty. An audit fills it: goodcall audit style")
    else:
        write(f"In the backlog ({len(pending)})", style="heading")
        for rule in pending:
            _show(rule)
        say("\nDecide with: goodcall rules promote|reject ID, or goodcall rules edit ID RULE")
    if promoted:
        heading(f"Promoted ({len(promoted)})")
    for rule in promoted:
        write(rule.rule, f"  {rule.id}  ")
        for file in rule.files:
            write(shorten(file), " " * 12, "dim")


def _show(rule: ListedRule) -> None:
    print()
    write(rule.rule, f"  {rule.id}  ", "bold")
    if facts := " · ".join(filter(None, (rule.date, rule.project or None))):
        write(facts, " " * 12, "dim")
    for receipt in rule.receipts or ():
        write(receipt, " " * 12 + "- ")


def _decide(rule: ListedRule) -> bool:
    """Asks about a rule and carries out the answer at once. Returns False once the user quits."""
    _show(rule)
    promoting = PromoteParams([rule.id], cwd=working_folder())
    offer_promotion(lambda: call(RULES_PREVIEW, promoting))
    choices = ("promote", "edit", "reject", "skip", "quit")
    while (answer := choose("promote / edit / reject (for good) / [skip] / quit:", choices, "skip")) == "edit":
        if wording := ask_wording("New wording:"):
            call(RULES_EDIT, EditParams(rule.id, wording))
    if answer == "promote":
        say(describe_outcomes(call(RULES_PROMOTE, promoting)))
    elif answer == "reject":
        say(describe_outcomes(call(RULES_REJECT, IdsParams([rule.id]))))
    return answer != "quit"
