"""Have the language model word your unworded captures.

With no ID, takes every unworded capture, even those past their review window. Exits with 1 if the model could not
be asked; the work then stays queued.
"""

import argparse
import sys

from goodcall.client.parser import add_json_flag
from goodcall.console.output import print_json, say
from goodcall.console.prompts import confirm, has_terminal
from goodcall.errors import EXIT_OK, GoodcallError
from goodcall.protocol.calls import call
from goodcall.protocol.model import WORD, WordEvent, WordParams

_OUTCOMES = {
    "no_reason": "left unworded: the model found no reason in your words",
    "refused": "left unworded: the gates refused the model's wording twice",
    "not_sent": "not sent: offline_repos, or an agent that `goodcall model hosts` omits",
    "unchanged": "left as it is: its wording is yours, or is past review",
    "waiting": "still waiting",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a moment's id, or its start")
    parser.add_argument("--dry-run", action="store_true", help="only show the estimate")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.dry_run and args.json:
        print_json(call(WORD, WordParams(args.ids, dry_run=True)))
        return EXIT_OK
    if not args.json and (args.dry_run or not args.ids) and not _goes_ahead(args):
        return EXIT_OK
    result = call(WORD, WordParams(args.ids), timeout=None, on_event=_show_progress)
    _show_progress(None)
    for item in result.results or ():
        if args.json:
            print_json(item)
        else:
            say(f"{item.id[:8]}  {_OUTCOMES.get(item.outcome) or item.summary}")
    if any(item.outcome == "waiting" for item in result.results or ()):
        raise GoodcallError(f"the work stays queued: {result.stuck or 'see goodcall status'}")
    return EXIT_OK


def _goes_ahead(args: argparse.Namespace) -> bool:
    from goodcall.client.model.spending import describe_plan

    plan = call(WORD, WordParams(args.ids, dry_run=True))
    say(describe_plan(plan, "unworded capture"))
    if args.dry_run or not plan.turns:
        return False
    return args.yes or not has_terminal() or confirm("Send them?", default=True)


def _show_progress(event: WordEvent | None) -> None:
    if sys.stderr.isatty():
        text = f"Asking the model: {event.progress.done} of {event.progress.total} done" if event else ""
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
