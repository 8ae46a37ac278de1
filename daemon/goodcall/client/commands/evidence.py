"""Reading the stores."""

import argparse
import os
import stat
import sys
from pathlib import Path

from msgspec.structs import asdict

from goodcall.client.evidence_query import (
    PATIENCE_SECONDS,
    add_filter_arguments,
    fetch_entries,
    filter_params,
    report_damage,
)
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import print_json, say, warn
from goodcall.errors import UsageError
from goodcall.protocol.calls import call
from goodcall.protocol.evidence import EXPORT, LOG, SHOW, ExportParams, LogParams, Query, ShowParams, Totals
from goodcall.terminal import counted

_SCREENFUL = 20
_FORMAT_OF_ENDING = {".md": "markdown", ".markdown": "markdown", ".json": "json", ".html": "html", ".htm": "html"}


def _log_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument(
        "-n",
        "--limit",
        type=int,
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


def _show_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id from `goodcall log`, or its first few characters")
    add_json_flag(parser)


@command("show", _show_arguments)
def show_command(args: argparse.Namespace) -> int:
    """Show one entry with its private context.

    That is your words, the agent's move, and where the transcript is.
    """
    return _show_entry(args.id, as_json=args.json)


def _show_entry(id: str, *, as_json: bool) -> int:
    from goodcall.client.evidence_view import Page, show_entry

    reply = call(SHOW, ShowParams(id), timeout=PATIENCE_SECONDS)
    if as_json:
        print_json(reply.entry)
    else:
        show_entry(Page(), reply)
    return report_damage(reply.damage)


def _export_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output")
    format = parser.add_mutually_exclusive_group()
    format.add_argument(
        "--format", choices=("markdown", "md", "json", "html"), help="default: from FILE's ending, or markdown"
    )
    format.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    parser.add_argument("--private", action="store_true", help="add your own words; the file is for you alone")


@command("export", _export_arguments)
def export_command(args: argparse.Namespace) -> int:
    """Export your entries as Markdown, JSON or a web page.

      goodcall export --during 2026-Q1 -o q1.html    a page with a timeline, fit to share
      goodcall export --private -o review.md         your own version: by project, with quotes and branches

    Without --private, only the shareable main store is read. Exits with 3 if a store has damaged lines.
    """
    from goodcall.evidence.export import render

    output = None if args.output in (None, Path("-")) else Path(os.path.realpath(os.path.expanduser(args.output)))
    format = _format(args.format, args.output if output else None)
    if output:
        _check_destination(output, private=args.private)
    entries, reply = fetch_entries(EXPORT, ExportParams(**asdict(filter_params(args)), private=args.private))
    document = render(entries, format, private=args.private).encode(errors="replace")
    if output:
        _save(output, document, private=args.private)
        say(f"Wrote {counted(len(entries), 'entry', 'entries')} to {output}")
    else:
        if args.private and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)  # the shell made this file
        sys.stdout.buffer.write(document)
    if reply.withheld:
        left_out = counted(reply.withheld, "entry", "entries")
        warn(f"left out {left_out} that never_mention or a repo rule now forbids sharing")
    if reply.unworded and not args.private:
        unworded = counted(reply.unworded, "unworded capture")
        warn(f"you also have {unworded}, which only --private includes. To word captures, see: goodcall word --help")
    if args.repo and not args.private:
        warn("--repo matches only plain entries here, so that anonymized ones stay anonymous; --private matches all")
    return report_damage(reply.damage)


def _format(chosen: str | None, output: Path | None) -> str:
    if chosen or not output:
        return _FORMAT_OF_ENDING[f".{chosen or 'md'}"]
    if output.suffix.lower() not in _FORMAT_OF_ENDING:
        raise UsageError("cannot tell the format from the file's name: end it in .md, .json or .html, or give --format")
    return _FORMAT_OF_ENDING[output.suffix.lower()]


def _check_destination(output: Path, *, private: bool) -> None:
    from goodcall.locations import locate

    locations = locate()
    ours = (locations.store, locations.sidecar, locations.shared_config, locations.local_config, locations.state_dir)
    if any(output.is_relative_to(path.resolve()) for path in ours):
        raise UsageError(f"{output} is where goodcall keeps its own data; choose another place")
    if private and any(
        map(output.is_relative_to, (locations.store.parent.resolve(), locations.store.resolve().parent))
    ):
        raise UsageError(f"{output} is in the main store's folder, which may be shared; choose another place")
    if not os.path.isdir(output.parent):
        raise UsageError(f"no such folder: {output.parent}")
    if os.path.exists(output) and not os.path.isfile(output):
        raise UsageError(f"{output} is not a regular file")


def _save(output: Path, document: bytes, *, private: bool) -> None:
    from goodcall.store.files import explaining, rewrite

    with explaining("write", output):
        is_new = not output.exists()
        if private and not is_new:
            output.chmod(output.stat().st_mode & 0o600)  # first, since the new file takes the old one's mode
        rewrite(output, lambda _: document)
        if is_new and not private:
            umask = os.umask(0o077)
            output.chmod(0o666 & ~umask)
