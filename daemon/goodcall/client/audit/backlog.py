"""The steps of `goodcall rules`."""

import argparse

from goodcall.client.audit import Json
from goodcall.client.audit.outcomes import describe_outcomes
from goodcall.client.audit.page import heading, write
from goodcall.client.audit.questions import ask_wording
from goodcall.client.folders import absolute, working_folder
from goodcall.console.output import print_json, report, say
from goodcall.console.prompts import choose, confirm, has_terminal
from goodcall.errors import EXIT_OK
from goodcall.paths import shorten
from goodcall.protocol.connection import call
from goodcall.terminal import counted


def review(args: argparse.Namespace) -> int:
    rules = call("rules_list")
    pending = [rule for rule in rules if rule["state"] == "pending"]
    if args.json:
        for rule in rules:
            print_json(rule)
    elif pending and args.action is None and has_terminal():
        say(f"{counted(len(pending), 'rule')} in the backlog.")
        for rule in pending:
            if not _decide(rule):
                break
    else:
        _list(pending, [rule for rule in rules if rule["state"] == "promoted"])
    return EXIT_OK


def change(args: argparse.Namespace) -> int:
    params: Json = {"id": args.id, "rule": args.rule} if args.action == "edit" else {"ids": args.ids}
    if args.action == "promote":
        project = absolute(args.project) if args.project else None
        params |= {"target": args.target, "project": project, "cwd": working_folder()}
    outcomes = call(f"rules_{args.action}", params)
    return report({"rules": outcomes}, describe_outcomes(outcomes), as_json=args.json)


def export(args: argparse.Namespace) -> int:
    params = {"file": absolute(args.file) if args.file else None, "with_backlog": args.with_backlog}
    result = call("rules_export", params)
    file = shorten(result["file"])
    if not result["diff"]:
        return report(result, f"{file} is up to date.", as_json=args.json)
    if not args.json:
        say(result["diff"] + "\n")
    can_ask = has_terminal() and not args.json
    if not (args.yes or (can_ask and confirm(f"Write this to {file}?"))):
        return report(result, "Nothing was written." + " To write it, add --yes." * (not can_ask), as_json=args.json)
    result = call("rules_export", params | {"confirm": result["token"]})
    done = f"Wrote {counted(result['rules'], 'rule')} to {file}. Agents read it when a session starts."
    return report(result, "\n".join([done, *result["notes"]]), as_json=args.json)


def _list(pending: list[Json], promoted: list[Json]) -> None:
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
        write(rule["rule"], f"  {rule['id']}  ")
        for file in rule["files"]:
            write(shorten(file), " " * 12, "dim")


def _show(rule: Json) -> None:
    print()
    write(rule["rule"], f"  {rule['id']}  ", "bold")
    if facts := " · ".join(filter(None, (rule["date"], rule["project"]))):
        write(facts, " " * 12, "dim")
    for receipt in rule["receipts"]:
        write(receipt, " " * 12 + "- ")


def _decide(rule: Json) -> bool:
    """False once the user quits. Each answer is carried out at once."""
    _show(rule)
    choices = ("promote", "edit", "reject", "skip", "quit")
    while (answer := choose("promote / edit / reject (for good) / [skip] / quit:", choices, "skip")) == "edit":
        if wording := ask_wording("New wording:"):
            call("rules_edit", {"id": rule["id"], "rule": wording})
    if answer in ("promote", "reject"):
        where = {"cwd": working_folder()} if answer == "promote" else {}
        say(describe_outcomes(call(f"rules_{answer}", {"ids": [rule["id"]], **where})))
    return answer != "quit"
