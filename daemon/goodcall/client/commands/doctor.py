"""Check the config, permissions, roots, service, model, hooks and stores, and say how to fix what is wrong.

Changes nothing without --repair, and calls no model. Exits with 1 if it finds a problem.
"""

import argparse

from goodcall.client.parser import add_json_flag
from goodcall.console.output import report
from goodcall.errors import EXIT_FAILED, EXIT_OK

_MARKS = {"ok": "✓", "note": "·", "problem": "✗"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--repair", action="store_true", help="set torn lines aside, write lost lines again, and restrict permissions"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.doctor.checkup import checkup

    status = EXIT_OK
    for check, finding in checkup(repair=args.repair):
        text = f"{_MARKS[finding.level]} {check:12}{finding.message}" + (
            f"\n{'':14}→ {finding.fix}" if finding.fix else ""
        )
        result = {"check": check, "level": finding.level, "message": finding.message, "fix": finding.fix}
        report(result, text, as_json=args.json)
        status = EXIT_FAILED if finding.level == "problem" else status
    return status
