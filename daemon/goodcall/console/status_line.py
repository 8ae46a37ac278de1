"""One line on a terminal, which each step of a long job replaces."""

import contextlib
import shutil
import sys
from collections.abc import Callable, Iterator

from goodcall.terminal import one_line


@contextlib.contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields the function that draws the line, and clears the line at the end. A pipe gets nothing."""
    try:
        yield _draw
    finally:
        _draw("")


def _draw(text: str) -> None:
    if sys.stderr.isatty():
        fitting = one_line(text, shutil.get_terminal_size().columns - 1)
        print(f"\r\x1b[K{fitting}", end="", file=sys.stderr, flush=True)
