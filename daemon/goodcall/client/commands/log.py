"""List and search your captured good calls, newest first.

  goodcall log --since 30d --category bug-catch
  goodcall log retry payment      entries that hold both words
  goodcall log show ID            one entry with its private context

It reads the private sidecar too; `goodcall export` gives what is fit to share.
Exits with 3 if a store has damaged lines, after naming each. For the daemon's own log, see `goodcall logs`.
"""

import argparse

from msgspec.structs import asdict

from goodcall.client.commands.show import show
from goodcall.client.evidence_query import add_filter_arguments, fetch_entries, filter_params, report_damage
from goodcall.client.parser import add_json_flag
from goodcall.console.output import print_json
from goodcall.errors import UsageError
from goodcall.protocol.evidence import LOG, LogParams, Query, Totals
from goodcall.terminal import counted

_SCREENFUL = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument(
        "-n",
        "--limit",
        type=int,
        metavar="N",
        help=f"the newest N; 0 for all (default: {_SCREENFUL}, or all with --json)",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.words[:1] == ["show"]:
        if len(args.words) != 2:
            raise UsageError("give one id: goodcall log show ID")
        return show(args.words[1], as_json=args.json)
    limit = _SCREENFUL if args.limit is None and not args.json else args.limit
    if limit and limit < 0:
        raise UsageError("--limit should be 0 or more")
    query = filter_params(args)
    entries, reply = fetch_entries(LOG, LogParams(**asdict(query), limit=limit or None))
    if args.json:
        for entry in entries:
            print_json(entry)
    else:
        from goodcall.client.evidence_view import Page, list_entries

        page = Page()
        list_entries(page, entries)
        page.write(_footer(len(entries), reply, is_filtered=query != Query()), "dim" if entries else "")
    return report_damage(reply.damage)


def _footer(shown: int, reply: Totals, *, is_filtered: bool) -> str:
    total = counted(reply.total, "entry", "entries")
    if shown:
        footer = f"The newest {shown} of {total}; -n 0 lists all." if shown < reply.total else f"{total}."
        footer += " For the context of one: goodcall show ID"
    elif reply.damage:
        footer = "No entry was found in the lines that could be read."
    else:
        footer = (
            "No entry matches." if is_filtered else "No entries yet. Moments from your history wait in: goodcall review"
        )
    if hidden := reply.hidden:
        footer += (
            f"\nHidden: {counted(len(hidden), 'entry', 'entries')} that you dropped or forgot, back after a merge."
            f" To erase: goodcall forget {' '.join(id[:8] for id in hidden[:_SCREENFUL])}"
        )
    return footer
