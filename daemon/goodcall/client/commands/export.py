"""Export your evidence for a self-review, a promotion case or an interview.

  goodcall export --during 2026-Q1 -o q1.html    a page with a timeline, fit to share
  goodcall export --private -o review.md         your own version: by project, with quotes and branches

Without --private, only the shareable main store is read. Exits with 3 if a store has damaged lines.
"""

import argparse
import os
import stat
import sys
from pathlib import Path

from msgspec.structs import asdict

from goodcall.client.evidence_query import add_filter_arguments, fetch_entries, filter_params, report_damage
from goodcall.console.output import say, warn
from goodcall.errors import UsageError
from goodcall.protocol.evidence import EXPORT, ExportParams
from goodcall.terminal import counted

_FORMAT_OF_ENDING = {".md": "markdown", ".markdown": "markdown", ".json": "json", ".html": "html", ".htm": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output")
    format = parser.add_mutually_exclusive_group()
    format.add_argument(
        "--format", choices=("markdown", "md", "json", "html"), help="default: from FILE's ending, or markdown"
    )
    format.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    parser.add_argument("--private", action="store_true", help="add your own words; the file is for you alone")


def run(args: argparse.Namespace) -> int:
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
