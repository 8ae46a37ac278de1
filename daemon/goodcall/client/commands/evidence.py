"""Reading the stores."""

import argparse
import shlex

from msgspec.structs import asdict

from goodcall.client.documents import DocumentOutput, add_document_arguments
from goodcall.client.evidence_query import (
    READ_TIMEOUT_SECONDS,
    add_filter_arguments,
    fetch_entries,
    filter_params,
    report_damage,
)
from goodcall.client.parser import add_json_flag, command, whole_number
from goodcall.console.output import print_json, warn
from goodcall.errors import UsageError
from goodcall.protocol.calls import call
from goodcall.protocol.evidence import EXPORT, LOG, SHOW, ExportParams, LogParams, Query, ShowParams, Totals
from goodcall.terminal import counted

_SCREENFUL = 20


def _log_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument(
        "-n",
        "--limit",
        type=whole_number(0),
        metavar="N",
        help=f"the newest N; 0 for all (default: {_SCREENFUL}, or all with --json)",
    )
    add_json_flag(parser)


@command("log", _log_arguments)
def log_command(args: argparse.Namespace) -> int:
    """List your captured good calls, newest first.

      goodcall log --since 30d --category bug-catch
      goodcall log retry payment      entries that hold both words
      goodcall log show ID            one entry with its private context

    It reads the private sidecar too; `goodcall export` gives what is fit to share.
    Exits with 3 if a store has damaged lines, after naming each. For the daemon's own log, see `goodcall logs`.
    """
    if args.words[:1] == ["show"]:
        if len(args.words) != 2:
            raise UsageError("give one id: goodcall log show ID")
        return _show_entry(args.words[1], as_json=args.json)
    limit = _SCREENFUL if args.limit is None and not args.json else args.limit
    query = filter_params(args)
    entries, reply = fetch_entries(LOG, LogParams(**asdict(query), limit=limit or None))
    if args.json:
        for entry in entries:
            print_json(entry)
        if reply.queued:
            warn(_queued_note(reply.queued, args.words))
    else:
        from goodcall.client.evidence_view import Page, list_entries

        page = Page()
        list_entries(page, entries)
        page.write(_footer(len(entries), reply, is_filtered=query != Query()), "dim" if entries else "")
        if reply.queued:
            page.write(_queued_note(reply.queued, args.words))
    return report_damage(reply.damage)


def _queued_note(count: int, words: list[str]) -> str:
    waiting = counted(count, "match waits", "matches wait")
    return f"{waiting} in the review queue, not yet kept. See: goodcall search {shlex.join(words)}"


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


def _show_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id from `log` or `search`, or its first few characters")
    add_json_flag(parser)


@command("show", _show_arguments)
def show_command(args: argparse.Namespace) -> int:
    """Show one entry or search hit with its private context.

    That is your words, the agent's move, and where the transcript is.
    """
    return _show_entry(args.id, as_json=args.json)


def _show_entry(id: str, *, as_json: bool) -> int:
    from goodcall.client.evidence_view import Page, show_entry

    reply = call(SHOW, ShowParams(id), timeout=READ_TIMEOUT_SECONDS)
    if as_json:
        print_json(reply.entry)
    else:
        show_entry(Page(), reply)
    return report_damage(reply.damage)


@command("export", add_document_arguments)
def export_command(args: argparse.Namespace) -> int:
    """Export your entries as Markdown, JSON or a web page.

      goodcall export --during 2026-Q1 -o q1.html    a page with a timeline, fit to share
      goodcall export --private -o review.md         your own version: by project, with quotes and branches

    Without --private, only the shareable main store is read. Exits with 3 if a store has damaged lines.
    """
    from goodcall.evidence.export import render

    destination = DocumentOutput(args)
    entries, reply = fetch_entries(EXPORT, ExportParams(**asdict(filter_params(args)), private=args.private))
    document = render(entries, destination.format, private=args.private)
    destination.write(document, counted(len(entries), "entry", "entries"))
    if reply.withheld:
        left_out = counted(reply.withheld, "entry", "entries")
        warn(f"left out {left_out} that never_mention or a repo rule now forbids sharing")
    if reply.unworded and not args.private:
        unworded = counted(reply.unworded, "unworded capture")
        warn(f"you also have {unworded}, which only --private includes. To word captures, see: goodcall word --help")
    if args.repo and not args.private:
        warn("--repo matches only plain entries here, so that anonymized ones stay anonymous; --private matches all")
    return report_damage(reply.damage)


def _brief_arguments(parser: argparse.ArgumentParser) -> None:
    add_document_arguments(parser)
    parser.add_argument("-n", "--limit", type=int, default=12, metavar="N", help="at most N stories (default: 12)")
    parser.add_argument("--no-model", action="store_true", help="send nothing to your language model")


@command("brief", _brief_arguments)
def brief_command(args: argparse.Namespace) -> int:
    """Write up your best calls of a period, by theme, as stories.

      goodcall brief --during 2026-Q1 -o q1.html     from the shareable store alone
      goodcall brief --private -o review.md          with real names, quotes, commits, and calls not yet reviewed

    Your language model picks the themes and writes. Without one, the calls are ranked and grouped as they stand.
    """
    from goodcall.evidence.brief.document import render
    from goodcall.protocol.brief import BRIEF, MOST_STORIES, BriefParams

    if not 1 <= args.limit <= MOST_STORIES:
        raise UsageError(f"--limit should be from 1 to {MOST_STORIES}. For every entry, see: goodcall export")
    destination = DocumentOutput(args)
    params = BriefParams(**asdict(filter_params(args)), private=args.private, limit=args.limit, model=not args.no_model)
    brief = call(BRIEF, params, timeout=None)
    stories = sum(len(theme.stories) for theme in brief.themes)
    destination.write(render(brief, destination.format), counted(stories, "story", "stories"))
    for note in brief.notes:
        warn(note)
    if not stories and not args.private:
        warn("no shareable entry matches. Calls that are unworded or not yet reviewed are in: goodcall brief --private")
    elif stories and not args.no_model and not brief.notes and not any(theme.by_model for theme in brief.themes):
        warn('for themes and stories, ask your agent for a "judgment brief", or see: goodcall model use')
    return report_damage(brief.damage)
