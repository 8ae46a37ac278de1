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
    """Where a document goes. It is checked before the work starts, so that a bad path costs nothing."""

    def __init__(self, args: argparse.Namespace) -> None:
        is_file = args.output not in (None, Path("-"))
        self._file = Path(os.path.realpath(os.path.expanduser(args.output))) if is_file else None
        self._private: bool = args.private
        self.format = _format(args.format, args.output if is_file else None)
        if self._file:
            from goodcall.evidence.destination import check_destination
            from goodcall.locations import locate

            check_destination(self._file, locate(), private=self._private)

    def write(self, text: str, contents: str) -> None:
        """Writes the document. `contents` names what the document holds, such as "3 entries"."""
        document = text.encode(errors="replace")
        if self._file:
            from goodcall.evidence.destination import save_document

            save_document(self._file, document, private=self._private)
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
