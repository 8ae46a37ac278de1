"""The style audit and its rules."""

import argparse

from goodcall.client.audit import PER_RULE
from goodcall.client.parser import add_json_flag, command

DISPOSITIONS = ("keep", "promote", "cancel")


def add_target_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        dest="target",
        choices=("memory", "user-rules", "project"),
        help="where promoted rules go (default: where your agents load them)",
    )


def _add_dry_run_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what promoting would change, and write nothing")


def _audit_arguments(parser: argparse.ArgumentParser) -> None:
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
        help="send the sessions to your language model (default: yes in a terminal, after the estimate; otherwise no)",
    )
    style.add_argument("--estimate", action="store_true", help="say what the model would cost, and mine nothing")
    style.add_argument("--again", action="store_true", help="also mine sessions that an earlier audit covered")
    style.add_argument("--allow-damaged", action="store_true", help="use what can be read of damaged transcripts")

    show = actions.add_parser("show", help="print a saved report")
    show.add_argument("run_id", nargs="?", default="last", metavar="RUN", help="a run's id (default: last)")

    card = actions.add_parser("card", help="draw a saved report's card again, without the rules that you rejected")
    card.add_argument("run_id", nargs="?", default="last", metavar="RUN", help="a run's id (default: last)")
    card.add_argument(
        "--model",
        action=argparse.BooleanOptionalAction,
        help="have your language model write the Reasoning Type, through-line and blind spots anew",
    )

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
    _add_dry_run_flag(dispose)
    for action in (style, dispose):
        add_target_flag(action)
    for action in (style, show, card, dispose):
        add_json_flag(action)


@command("audit", _audit_arguments)
def audit_command(args: argparse.Namespace) -> int:
    """Mine your working style into rules, with quotes as receipts.

      goodcall audit style                    this project's sessions that no audit has covered
      goodcall audit style all --all-projects
      goodcall audit style window 14          only the last 14 days
      goodcall audit show                     the last report again
      goodcall audit card                     its card again, without rejected rules
      goodcall audit dispose last keep        decide on a report that you have read
      goodcall audit dispose last keep --promote 1 --reject 4 --word 7 "Ask before adding a dependency."

    An audit runs only when you ask. Ctrl-C stops it, and its sessions stay eligible.
    With a model, the same command then goes on from the model's last answer.
    """
    from goodcall.client.audit import flow

    return {"style": flow.audit, "show": flow.show, "card": flow.card, "dispose": flow.dispose}[args.action](args)


def _rules_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="list the backlog and the promoted rules")
    promote = actions.add_parser("promote", help="move rules from the backlog to where your agents load them")
    _add_dry_run_flag(promote)
    add_target_flag(promote)
    promote.add_argument("--project", metavar="DIR", help="this project's memory (default: where the rule was said)")
    edit = actions.add_parser("edit", help="reword a rule in the backlog")
    edit.add_argument("id", metavar="ID")
    edit.add_argument("rule", metavar="RULE")
    reject = actions.add_parser("reject", help="take rules out of everywhere, and never propose them again")
    restore = actions.add_parser("restore", help="let audits propose rejected rules again")
    for action in (promote, reject, restore):
        action.add_argument("ids", nargs="+", metavar="ID")
    export = actions.add_parser("export", help="write promoted rules to a file that your agent loads")
    export.add_argument("file", nargs="?", metavar="FILE", help="default: ~/.claude/rules/goodcall.md")
    export.add_argument("--host", help="that agent's file of personal rules, such as codex, opencode or copilot-cli")
    export.add_argument("--with-backlog", action="store_true", help="include the rules that await review")
    export.add_argument("--yes", action="store_true", help="write without asking")
    for action in actions.choices.values():
        # With no default, a --json given before the action is not overwritten.
        action.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON for scripts")


@command("rules", _rules_arguments)
def rules_command(args: argparse.Namespace) -> int:
    """Review the rules from audits, and give them to your agent.

    goodcall rules                       go through the backlog (without a terminal, list it)
    goodcall rules list
    goodcall rules promote 3fa9c21b
    goodcall rules edit 3fa9c21b "Run the tests before you say it is done."
    goodcall rules reject 3fa9c21b       out of every file, and never proposed again
    goodcall rules export                promoted rules, to ~/.claude/rules/goodcall.md
    goodcall rules export --host codex   or to another agent's own file
    goodcall rules export AGENTS.md      or to a marked block in a file that you name
    """
    from goodcall.client.audit import backlog

    if args.action in (None, "list"):
        return backlog.review(args)
    return backlog.export(args) if args.action == "export" else backlog.change(args)
