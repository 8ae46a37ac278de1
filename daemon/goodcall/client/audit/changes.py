"""Showing what a promotion would change, before it is chosen or made."""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from goodcall.client.audit.page import write
from goodcall.console.output import report
from goodcall.paths import shorten
from goodcall.protocol.connection import DaemonError
from goodcall.protocol.rules import FileChange
from goodcall.terminal import counted

_DETAILS = ("<!-- goodcall", "**Why:**", "- [")


def offer_promotion(preview: Callable[[], list[FileChange]]) -> None:
    """For beside a question, which the user can still answer in another way if promoting would fail."""
    try:
        show_changes(preview(), "Promoting would make this change:")
    except DaemonError as error:
        write(f"Promoting would fail: {error}")


def before_promoting(preview: Callable[[], list[FileChange]], args: argparse.Namespace) -> bool:
    """Shows the change of a command that was told to promote, and says whether to make it."""
    if not args.json:
        show_changes(preview())
    if args.dry_run:
        report({"changes": preview()} if args.json else None, "Nothing was written.", as_json=args.json)
    return not args.dry_run


def show_changes(changes: list[FileChange], title: str = "Promoting makes this change:") -> None:
    """Shows the lines that agents will load. An agent is given only the files, which hold other rules too."""
    if not changes:
        return
    print()
    write(title, style="bold")
    feedback = [it for it in changes if Path(it.file).name.startswith("feedback_")]
    for change in (it for it in changes if it not in feedback):
        write(shorten(change.file) + (":" if change.added or change.removed else ": a line for each rule"), "  ")
        for mark, lines in (("-", change.removed), ("+", change.added)):
            for line in filter(None, lines):
                if change.file.endswith("MEMORY.md") or not line.startswith(_DETAILS):
                    write(line, f"    {mark} ", "dim")
    for (folder, is_gone), count in Counter((Path(it.file).parent, bool(it.removed)) for it in feedback).items():
        files = f"{counted(count, 'feedback file')} with the quotes"
        write(f"{shorten(folder)}: {files}{', removed' * is_gone}", "  ")
