"""How wide a block outline may be."""

import os
import re
from collections.abc import Iterator

from goodcall.user_text import read_if_possible

DEFAULT_WIDTH = 64
SURFACES = {
    "terminal": r"terminals?|tty|cli",
    "file": r"files?|docs?|committed",
    "issue": r"issues?|github",
    "pr": r"prs?|pull requests?|github",
    "comment": r"comments?|github",
}
_MARGIN, _NARROWEST, _WIDEST = 8, 32, 120
_MOST_BYTES = 1 << 20
_PIN = r"(?i)(?<![a-z_-])width\b[\s`*:=]{1,6}(?:(?:is|of|to) `?)?(\d{1,6}|auto)\b"
_ABOUT_OUTLINES = r"(?i)\b(?:gist|outlines?|sg)\b"


def parse_width(value: str) -> int | None:
    """The width that `N` or `auto` stands for. None if `value` is neither."""
    value = value.strip()
    if value.lower() == "auto":
        return _auto_width()
    return (int(value) or None) if re.fullmatch(r"[0-9]{1,9}", value) else None


def lint_width(requested: str | None = None) -> int:
    """The request, else STRUCTURED_GIST_WIDTH. The format has a junk value mean the default."""
    return parse_width(os.environ.get("STRUCTURED_GIST_WIDTH", "") if requested is None else requested) or DEFAULT_WIDTH


def render_width(requested: int | None, surface: str, folder: str) -> int:
    """The request, else the width pinned for `surface` in `folder`, else the terminal's if it is one, else 64."""
    return requested or pinned_width(surface, folder) or (_auto_width() if surface == "terminal" else DEFAULT_WIDTH)


def pinned_width(surface: str, folder: str) -> int | None:
    """Returns the width in the nearest AGENTS.md that pins one. A pin for this surface beats a general one."""
    for path in _agents_files(folder):
        pins = list(_pins(read_if_possible(path, _MOST_BYTES)))
        named = [width for surfaces, width in pins if surface in surfaces]
        if widths := named or [width for surfaces, width in pins if not surfaces]:
            return widths[0]
    return None


def _agents_files(folder: str) -> list[str]:
    try:
        folders = [os.path.abspath(folder)]
    except OSError:  # the current folder has been deleted
        return []
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        if (parent := os.path.dirname(folders[-1])) == folders[-1]:
            del folders[1:]  # outside a repository, other folders' instructions do not apply
            break
        folders.append(parent)
    paths = (os.path.join(each, "AGENTS.md") for each in folders)
    return [path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)]


def _pins(text: str) -> Iterator[tuple[set[str], int]]:
    in_section = False
    for line in text.splitlines():
        about_outlines = bool(re.search(_ABOUT_OUTLINES, line))
        if line.startswith("#"):
            in_section = about_outlines
        if not (in_section or about_outlines):
            continue
        for clause in re.split(r"[;.]\s" if len(re.findall(_PIN, line)) < 2 else r"[;.,]\s", line):
            if (pin := re.search(_PIN, clause)) and (width := parse_width(pin[1])):
                yield {name for name, words in SURFACES.items() if re.search(rf"(?i)\b(?:{words})\b", clause)}, width


def _auto_width() -> int:
    columns = _terminal_columns()
    return max(_NARROWEST, min(columns - _MARGIN, _WIDEST)) if columns else DEFAULT_WIDTH


def _terminal_columns() -> int:
    if re.fullmatch(r"[1-9][0-9]{0,8}", columns := os.environ.get("COLUMNS", "")):
        return int(columns)
    return next((os.get_terminal_size(stream).columns for stream in (1, 2, 0) if os.isatty(stream)), 0)
