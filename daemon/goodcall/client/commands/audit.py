"""Mine your working style into rules, each with dated quotes as receipts.

  goodcall audit style                    this project's sessions that no audit has covered
  goodcall audit style all --all-projects
  goodcall audit style window 14          only the last 14 days
  goodcall audit show                     the last report again
  goodcall audit dispose last keep        decide on a report that you have read
  goodcall audit dispose last keep --promote 1 --reject 4 --word 7 "Ask before adding a dependency."

An audit runs only when you ask. Ctrl-C cancels it, and its sessions stay eligible.
"""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.protocol.audit_report import Decision

DISPOSITIONS = ("keep", "promote", "cancel")
PER_RULE: dict[Decision, str] = {
    "keep": "stage rule N in the backlog",
    "promote": "write rule N to your agent's memory",
    "reject": "never propose rule N again",
    "skip": "do nothing with rule N this time",
}


def add_target_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        dest="target",
        choices=("memory", "user-rules", "project"),
        help="where promoted rules go (default: where your agent loads them)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    style = actions.add_parser("style", help="run an audit")
    style.add_argument("sessions", nargs="*", metavar="recent|all|window D", help="which sessions, if over the cap")
    where = style.add_mutually_exclusive_group()
    where.add_argument("--project", metavar="DIR", help="this project instead of the current one")
    where.add_argument("--all-projects", action="store_true", help="every project")
    style.add_argument("--disposition", choices=DISPOSITIONS, help="decide on the passed rules without being asked")
    style.add_argument(
        "--model",
        action=argparse.BooleanOptionalAction,
        help="send the sessions to your language model (default: ask in a terminal, otherwise no)",
    )
    style.add_argument("--again", action="store_true", help="also mine sessions that an earlier audit covered")
    style.add_argument("--allow-damaged", action="store_true", help="use what can be read of damaged transcripts")

    show = actions.add_parser("show", help="print a saved report")
    show.add_argument("run_id", nargs="?", default="last", metavar="RUN", help="a run's id (default: last)")

    dispose = actions.add_parser("dispose", help="decide on a saved report")
    dispose.add_argument("run_id", metavar="RUN", help="a run's id, or `last`")
    dispose.add_argument("disposition", nargs="?", choices=DISPOSITIONS, help="for the rules not named by a flag")
    for name, meaning in PER_RULE.items():
        dispose.add_argument(f"--{name}", type=int, action="append", default=[], metavar="N", help=meaning)
    dispose.add_argument(
        "--word",
        nargs=2,
        action="append",
        default=[],
        metavar=("N", "RULE"),
        help="put rule or group N in your own words; it is kept, unless you promote it",
    )
    for action in (style, dispose):
        add_target_flag(action)
    for action in (style, show, dispose):
        add_json_flag(action)


def run(args: argparse.Namespace) -> int:
    from goodcall.client.audit import flow

    return {"style": flow.audit, "show": flow.show, "dispose": flow.dispose}[args.action](args)
