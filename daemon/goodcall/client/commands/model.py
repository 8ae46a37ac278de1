"""Show, choose or test the language model, and see what it is sent.

With no action, shows the choice, what it is sent, and today's use.
"""

import argparse

from goodcall.client.parser import add_json_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def action(name: str, help: str) -> argparse.ArgumentParser:
        subparser = actions.add_parser(name, help=help, description=help)
        subparser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON for scripts")
        return subparser

    use = action("use", "choose the model; with no back end, pick from what is installed")
    use.add_argument("backend", nargs="?", choices=("claude", "codex", "openai", "none"))
    use.add_argument("--name", help="the model's name")
    use.add_argument("--program", metavar="PATH", help="where claude or codex is")
    use.add_argument("--url", help="the server's base address, such as http://127.0.0.1:11434/v1")
    use.add_argument("--api-key-file", metavar="PATH", help="a file that holds the key, which only you can read")
    use.add_argument("--api-key-variable", metavar="NAME", help="a variable that holds the key")
    use.add_argument("--hosts", nargs="+", metavar="HOST", help="the agents whose turns may go to this model")
    use.add_argument("--review-first", action="store_true", help="its finds wait for your review; for a small model")

    hosts = action("hosts", "show or set the agents whose turns may go to this model")
    hosts.add_argument(
        "hosts", nargs="*", metavar="HOST", help="claude-code, codex, gemini-cli, antigravity, all, none"
    )

    action("test", "send two made-up turns and check the answer; if one comes, queued work is tried again")

    preview = action("preview", "print the next request, without sending it")
    preview.add_argument("id", nargs="?", metavar="ID", help="show the request for this moment instead")

    sent = action("sent", "list the calls that were made")
    sent.add_argument("--last", type=_positive, default=50, metavar="N", help="how many (default: 50)")

    history = action("history", "have the model judge older turns, after an estimate")
    history.add_argument("--days", type=_positive, metavar="N", help="only the last N days")
    history.add_argument("--limit", type=_positive, metavar="N", help="only the N likeliest turns")
    decision = history.add_mutually_exclusive_group()
    decision.add_argument("--yes", "-y", action="store_true", help="send without asking")
    decision.add_argument("--cancel", action="store_true", help="send no more of what was queued")


def run(args: argparse.Namespace) -> int:
    from goodcall.client.model import actions

    status: int = getattr(actions, args.action or "show")(args)
    return status


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("should be a whole number above 0")
    return int(text)
