"""Where `export` and `brief` write their document, and in what format."""

import argparse
import os
import stat
import sys
from pathlib import Path

from goodcall.client.evidence_query import add_filter_arguments
from goodcall.console.output import say
from goodcall.errors import UsageError

_FORMAT_OF_ENDING = {".md": "markdown", ".markdown": "markdown", ".json": "json", ".html": "html", ".htm": "html"}


def add_document_arguments(parser: argparse.ArgumentParser) -> None:
    add_filter_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here, not to standard output")
    format = parser.add_mutually_exclusive_group()
    format.add_argument(
        "--format", choices=("markdown", "md", "json", "html"), help="default: from FILE's ending, or markdown"
    )
    format.add_argument("--json", dest="format", action="store_const", const="json", help="the same as --format json")
    parser.add_argument("--private", action="store_true", help="add your own words; the file is for you alone")


class DocumentOutput:
    """Made before the work starts, so that a bad path costs nothing."""

    def __init__(self, args: argparse.Namespace) -> None:
        is_file = args.output not in (None, Path("-"))
        self._file = Path(os.path.realpath(os.path.expanduser(args.output))) if is_file else None
        self._private: bool = args.private
        self.format = _format(args.format, args.output if is_file else None)
        if self._file:
            _check_destination(self._file, private=self._private)

    def write(self, text: str, contents: str) -> None:
        """`contents` names what the document holds, such as "3 entries"."""
        document = text.encode(errors="replace")
        if self._file:
            _save(self._file, document, private=self._private)
            say(f"Wrote {contents} to {self._file}")
            return
        if self._private and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)  # the shell made this file
        sys.stdout.buffer.write(document)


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
