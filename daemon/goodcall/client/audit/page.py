"""Long text for a terminal: wrapped and lightly styled there, and one line an item in a pipe."""

import os
import shutil
import sys
import textwrap

from goodcall.terminal import one_line

_WIDEST = 110
_STYLES = {"bold": "1", "dim": "2", "heading": "1;36"}


def write(text: str, lead: str = "", style: str | None = None) -> None:
    """`text` as one paragraph, hanging under `lead`."""
    text = one_line(text)
    if not sys.stdout.isatty():
        print(lead + text)
        return
    width = max(min(shutil.get_terminal_size().columns, _WIDEST), len(lead) + 20)
    text = textwrap.fill(
        text,
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
    is_plain = not style or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    print(text if is_plain else f"\x1b[{_STYLES[str(style)]}m{text}\x1b[0m")


def heading(text: str) -> None:
    print()
    write(text, style="heading")
