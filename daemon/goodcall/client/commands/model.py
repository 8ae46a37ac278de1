"""The language model and its work."""

import argparse

from goodcall.admin.model.results import describe_plan, progress_line, say_where
from goodcall.client.parser import add_json_flag, command, whole_number
from goodcall.console.output import print_json, say
from goodcall.console.prompts import confirm, has_terminal
from goodcall.errors import EXIT_OK, GoodcallError
from goodcall.protocol.calls import call
from goodcall.protocol.model import WORD, WordParams

_OUTCOMES = {
    "no_reason": "left unworded: the model found no reason in your words",
    "refused": "left unworded: the gates refused the model's wording twice",
    "not_sent": "not sent: offline_repos, or an agent that `goodcall model hosts` omits",
    "unchanged": "left as it is: its wording is yours, or is past review",
    "waiting": "still waiting",
}


def _model_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def action(name: str, help: str) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=help, description=help)
        subparser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON for scripts")
        return subparser

    use = action("use", "choose the model; with no back end, pick from what is installed")
    use.add_argument(
        "backend",
        nargs="?",
        choices=("claude", "codex", "openai", "none"),
        help="calls through claude or codex draw on your plan, and the vendor's terms apply",
    )
    use.add_argument("--name", help="the model's name")
    use.add_argument("--program", metavar="PATH", help="where claude or codex is")
    use.add_argument("--url", help="the server's base address, such as http://127.0.0.1:11434/v1")
    use.add_argument("--api-key-file", metavar="PATH", help="a file that holds the key, which only you can read")
    use.add_argument("--api-key-variable", metavar="NAME", help="a variable that holds the key")
    use.add_argument("--hosts", nargs="+", metavar="HOST", help="the agents whose turns may go to this model")
    use.add_argument("--review-first", action="store_true", help="its finds wait for your review; for a small model")

    hosts = action("hosts", "show or set the agents whose turns may go to this model")
    hosts.add_argument("hosts", nargs="*", metavar="HOST", help="any that `goodcall hosts` lists, all, or none")

    action("test", "have the daemon send two made-up turns; if an answer comes, queued work is tried again")

    preview = action("preview", "print the next request, without sending it")
    preview.add_argument("id", nargs="?", metavar="ID", help="show the request for this moment instead")

    sent = action("sent", "list the calls that were made")
    sent.add_argument("--last", type=whole_number(1), default=50, metavar="N", help="how many (default: 50)")

    history = action("history", "have the model judge older turns, after an estimate")
    history.add_argument("--days", type=whole_number(1), metavar="N", help="only the last N days")
    history.add_argument("--limit", type=whole_number(1), metavar="N", help="only the N likeliest turns")
    history.add_argument(
        "--wait", action=argparse.BooleanOptionalAction, help="stay, and show what is found (default: unless --json)"
    )
    decision = history.add_mutually_exclusive_group()
    decision.add_argument("--yes", "-y", action="store_true", help="send without asking")
    decision.add_argument("--cancel", action="store_true", help="send no more of what was queued")


@command("model", _model_arguments)
def model_command(args: argparse.Namespace) -> int:
    """Choose or test the language model, and see what it is sent.

    With no action, shows the choice, what it is sent, and today's use.
    """
    from goodcall.client.model import actions

    status: int = getattr(actions, args.action or "show")(args)
    return status


def _word_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="a moment's id, or its start")
    parser.add_argument("--dry-run", action="store_true", help="only show the estimate")
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    add_json_flag(parser)


@command("word", _word_arguments)
def word_command(args: argparse.Namespace) -> int:
    """Have the language model word your unworded captures.

    With no ID, takes every unworded capture, even those past their review window. Exits with 1 if the model could not
    be asked; the work then stays queued.
    """
    if args.dry_run and args.json:
        print_json(call(WORD, WordParams(args.ids, dry_run=True)))
        return EXIT_OK
    if not args.json and (args.dry_run or not args.ids) and not _goes_ahead(args):
        return EXIT_OK
    with progress_line() as on_event:
        result = call(WORD, WordParams(args.ids), timeout=None, on_event=on_event)
    for item in result.results or ():
        if args.json:
            print_json(item)
        else:
            say(f"{item.id[:8]}  {_OUTCOMES.get(item.outcome) or item.summary}")
    if result.found and not args.json:
        say_where(result.found)
    if any(item.outcome == "waiting" for item in result.results or ()):
        raise GoodcallError(f"the work stays queued: {result.stuck or 'see goodcall status'}")
    return EXIT_OK


def _goes_ahead(args: argparse.Namespace) -> bool:
    plan = call(WORD, WordParams(args.ids, dry_run=True))
    say(describe_plan(plan, "unworded capture"))
    if args.dry_run or not plan.turns:
        return False
    return args.yes or not has_terminal() or confirm("Send them?", default=True)
