"""Searching by meaning."""

import argparse

from msgspec.structs import asdict

from goodcall.client.evidence_query import READ_TIMEOUT_SECONDS, add_filter_arguments, filter_params, report_damage
from goodcall.client.parser import add_json_flag, command, whole_number
from goodcall.console.output import print_json, warn
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError, connect
from goodcall.protocol.search import MOST_HITS, SEARCH, Hit, SearchParams

_LONGEST_EXCERPT = 190  # two lines


def _search_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser, words_help="what to look for, in any words")
    parser.add_argument(
        "-n", "--limit", type=whole_number(1, MOST_HITS), default=10, metavar="N", help="the best N (default: 10)"
    )
    add_json_flag(parser)


@command("search", _search_arguments)
def search_command(args: argparse.Namespace) -> int:
    """Find what you said or settled, by meaning.

      goodcall search why we dropped the cache
      goodcall search double charging --repo . --since 2026-Q1

    It looks through kept entries, suggestions and every indexed turn, in your own words and not in what you pasted.
    `goodcall show ID` opens a hit. Exits with 3 if a store has damaged lines.
    """
    found = call(SEARCH, SearchParams(**asdict(filter_params(args)), limit=args.limit), timeout=READ_TIMEOUT_SECONDS)
    if args.json:
        for hit in found.hits:
            print_json(hit)
    else:
        _list_hits(found.hits)
    for note in found.notes:
        warn(note)
    if not args.json and not _daemon_runs():
        warn("the daemon is stopped, so what it has not read was not searched. Start it with: goodcall start")
    return report_damage(found.damage)


def _daemon_runs() -> bool:
    try:
        connect(READ_TIMEOUT_SECONDS).close()
    except DaemonDownError:
        return False
    return True


def _list_hits(hits: list[Hit]) -> None:
    from goodcall.client.evidence_view import Page
    from goodcall.terminal import one_line

    page = Page()
    for hit in hits:
        page.heading(hit.id, hit.ts[:10], hit.category, hit.project, standing=hit.standing)
        page.write(hit.title, indent=2)
        if len(hit.words) > len(hit.title) and hit.title.strip("…")[:40] not in hit.words[:80]:
            page.write(one_line(hit.words, _LONGEST_EXCERPT), "dim", 2)
        page.write("")
    page.write("Best first. For the context of one: goodcall show ID" if hits else "Nothing matches.", "dim")
