"""The filters that `log`, `export` and `forget` share, and fetching the entries that meet them."""

import argparse
import calendar
import re
from datetime import date, timedelta

from msgspec.structs import replace

from goodcall import clock
from goodcall.client.folders import absolute
from goodcall.console.output import warn
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK, UsageError
from goodcall.protocol.calls import call
from goodcall.protocol.evidence import Entries, Entry, Query, Totals
from goodcall.protocol.method import Method, P
from goodcall.terminal import counted
from goodcall.transcripts.records import Damage

READ_TIMEOUT_SECONDS = 600
_DAMAGE_SHOWN = 10
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d)|-?([qh])(\d))?")
_DAYS_AGO = re.compile(r"(\d{1,4})([dw])")
_MONTHS_IN = {"q": 3, "h": 6}


def period(text: str) -> tuple[date, date]:
    """The first and last day of what was typed."""
    typed = {"today": "0d", "yesterday": "1d"}.get(text.lower(), text.lower())
    try:
        if ago := _DAYS_AGO.fullmatch(typed):
            day = clock.now().date() - timedelta(days=int(ago[1]) * (7 if ago[2] == "w" else 1))
            return day, day
        if not (match := _PERIOD.fullmatch(typed)):
            return date.fromisoformat(typed), date.fromisoformat(typed)
        year, months = int(match[1]), 1 if match[2] else _MONTHS_IN.get(match[3], 12)
        last = months * int(match[2] or match[4] or 1)
        return date(year, last - months + 1, 1), date(year, last, calendar.monthrange(year, last)[1])
    except ValueError:
        raise argparse.ArgumentTypeError(
            "write a date such as 2026-03-01, 2026-03, 2026-Q1, 2026, 30d or today"
        ) from None


def _whole_period(text: str) -> tuple[date, date]:
    """Returns the days that --during covers: 30d is the last 30 days, not just the first of them."""
    first, last = period(text)
    return first, clock.now().date() if _DAYS_AGO.fullmatch(text.lower()) else last


def add_date_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--since", type=period, metavar="DATE", help="from this UTC date: 2026-03-01, 2026-03, 2026-Q1, 30d"
    )
    parser.add_argument("--until", type=period, metavar="DATE", help="up to and including this date")
    parser.add_argument("--during", type=_whole_period, metavar="DATE", help="in this day, month, quarter or year")


def add_scope_arguments(parser: argparse.ArgumentParser) -> None:
    add_date_arguments(parser)
    parser.add_argument("--repo", help="owner/repo, a project's name, or a folder such as .")


def add_filter_arguments(
    parser: argparse.ArgumentParser, words_help: str = "only entries that hold all of these words"
) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help=words_help)
    add_scope_arguments(parser)
    parser.add_argument("--category", action="append", default=[], help="such as bug-catch; may be repeated")


def chosen_days(args: argparse.Namespace) -> tuple[date | None, date | None]:
    """Returns the first and the last day that the date flags allow."""
    if args.during and (args.since or args.until):
        raise UsageError("give either --during, or --since and --until")
    since, until = args.during or args.since, args.during or args.until
    return since and since[0], until and until[1]


def scope_params(args: argparse.Namespace) -> Query:
    (since, until), repo = chosen_days(args), args.repo
    if repo and (repo in (".", "..") or repo.startswith(("./", "../", "~"))):
        repo = absolute(repo)
    return Query(since=since, until=until, repo=repo)


def filter_params(args: argparse.Namespace) -> Query:
    return replace(scope_params(args), categories=args.category, words=args.words)


def fetch_entries(method: Method[P, Totals, Entries], params: P) -> tuple[list[Entry], Totals]:
    """The entries and the reply. All are taken before any is printed, so a pager cannot stall the daemon."""
    entries: list[Entry] = []
    reply = call(method, params, timeout=READ_TIMEOUT_SECONDS, on_event=lambda event: entries.extend(event.entries))
    return entries, reply


def report_damage(damage: list[Damage]) -> int:
    """Names the lines that could not be read, and returns the exit status."""
    for place in damage[:_DAMAGE_SHOWN]:
        warn(str(place))
    if len(damage) > _DAMAGE_SHOWN:
        warn(f"and {counted(len(damage) - _DAMAGE_SHOWN, 'more damaged line')}")
    return EXIT_DAMAGED_INPUT if damage else EXIT_OK
