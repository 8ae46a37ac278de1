"""Searching by meaning."""

import argparse

from msgspec.structs import asdict

from goodcall.client.evidence_query import READ_TIMEOUT_SECONDS, add_filter_arguments, filter_params, report_damage
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import print_json, warn
from goodcall.errors import UsageError
from goodcall.protocol.calls import call
from goodcall.protocol.search import MOST_HITS, SEARCH, Hit, SearchParams

_LONGEST_EXCERPT = 190  # two lines


def _search_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser, words_help="what to look for, in any words")
    parser.add_argument("-n", "--limit", type=int, default=10, metavar="N", help="the best N (default: 10)")
    add_json_flag(parser)


@command("search", _search_arguments)
def search_command(args: argparse.Namespace) -> int:
    """Find what you said or settled, by meaning.

      goodcall search why we dropped the cache
      goodcall search double charging --repo . --since 2026-Q1

    It looks through kept entries, suggestions and every indexed turn, in your own words and not in what you pasted.
    `goodcall show ID` opens a hit. Exits with 3 if a store has damaged lines.
    """
    if not 1 <= args.limit <= MOST_HITS:
        raise UsageError(f"--limit should be from 1 to {MOST_HITS}")
    found = call(SEARCH, SearchParams(**asdict(filter_params(args)), limit=args.limit), timeout=READ_TIMEOUT_SECONDS)
    if args.json:
        for hit in found.hits:
            print_json(hit)
    else:
        _list_hits(found.hits)
    for note in found.notes:
        warn(note)
    return report_damage(found.damage)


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
