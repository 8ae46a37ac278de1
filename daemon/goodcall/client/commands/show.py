"""Show one entry with its private context: your words, the agent's move and the transcript."""

import argparse

from goodcall.client.evidence_query import PATIENCE_SECONDS, report_damage
from goodcall.client.parser import add_json_flag
from goodcall.console.output import print_json
from goodcall.protocol.calls import call
from goodcall.protocol.evidence import SHOW, ShowParams


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id from `goodcall log`, or its first few characters")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    return show(args.id, as_json=args.json)


def show(id: str, *, as_json: bool) -> int:
    from goodcall.client.evidence_view import Page, show_entry

    reply = call(SHOW, ShowParams(id), timeout=PATIENCE_SECONDS)
    if as_json:
        print_json(reply.entry)
    else:
        show_entry(Page(), reply.entry)
    return report_damage(reply.damage)
