"""Review the rules that audits have staged, and give them to your agent.

goodcall rules                       go through the backlog (without a terminal, list it)
goodcall rules list
goodcall rules promote 3fa9c21b
goodcall rules edit 3fa9c21b "Run the tests before you say it is done."
goodcall rules reject 3fa9c21b       and never propose it again
goodcall rules export                promoted rules, to ~/.claude/rules/goodcall.md
goodcall rules export AGENTS.md      or to a marked block in a file that you name
"""

import argparse

from goodcall.client.commands.audit import add_target_flag
from goodcall.client.parser import add_json_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="list the backlog and the promoted rules")
    promote = actions.add_parser("promote", help="move rules from the backlog to your agent's memory")
    add_target_flag(promote)
    promote.add_argument("--project", metavar="DIR", help="this project's memory (default: where the rule was said)")
    edit = actions.add_parser("edit", help="reword a rule in the backlog")
    edit.add_argument("id", metavar="ID")
    edit.add_argument("rule", metavar="RULE")
    reject = actions.add_parser("reject", help="remove rules from the backlog, and never propose them again")
    restore = actions.add_parser("restore", help="let audits propose rejected rules again")
    for action in (promote, reject, restore):
        action.add_argument("ids", nargs="+", metavar="ID")
    export = actions.add_parser("export", help="write promoted rules to a file that your agent loads")
    export.add_argument("file", nargs="?", metavar="FILE", help="default: ~/.claude/rules/goodcall.md")
    export.add_argument("--with-backlog", action="store_true", help="include the rules that await review")
    export.add_argument("--yes", action="store_true", help="write without asking")
    for action in actions.choices.values():
        # With no default, a --json given before the action is not overwritten.
        action.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON for scripts")


def run(args: argparse.Namespace) -> int:
    from goodcall.client.audit import backlog

    if args.action in (None, "list"):
        return backlog.review(args)
    return backlog.export(args) if args.action == "export" else backlog.change(args)
